/** "What leaves this computer", and its words. The window, the PDF and `inspect` show the same ones. */
import { formatCount, plural } from './format';
import type { HostCounts } from './privacy';
import type { Section } from './receipt-wording';
import type { MetadataRow } from './service/requests';

export const OUTGOING_TITLE = 'What leaves this computer';

/** `recognisesHuman` is null where this computer has no such index. */
export type Protection = {
  codedNames: boolean;
  host: { name: string; recognisesHuman: boolean | null } | null;
};

/** One analysis, as the service will get it. */
export type Outgoing = Protection & {
  localName: string;
  name: string;
  files: { name: string; sample: string }[];
  metadata: MetadataRow[];
  /** Of the first read of this file. `text` is null where it cannot be read. */
  header: { file: string; text: string | null } | null;
};

/** Where there is no analysis yet, `rules` says what any would get. */
export type OutgoingReport = {
  subject: string;
  basis: string;
  warnings: string[];
  rules: Protection;
  analyses: Outgoing[];
};

type Fact = [label: string, value: string];

const ALSO_SENT =
  'The reads’ sequences and qualities, the files’ sizes, the options of the analysis, the lab, and who submitted it.';

const EMPTIED = 'A file with no reads left, and the metadata of a sample with none.';

function namesInWords({ codedNames }: Protection): string {
  return codedNames
    ? 'Coded. The analysis, samples and files go under codes, and every read gets a new header. Metadata goes as it is.'
    : 'Not coded. The names of the analysis, samples and files go, and so does whatever the headers of the reads and files hold.';
}

function hostInWords({ host }: Protection): string {
  if (!host) return 'Not removed. Every read is sent, including any of the patient’s own DNA.';
  if (host.recognisesHuman === null)
    return `To be removed with the index “${host.name}”, which this computer does not have. Nothing is sent until it is added.`;
  return host.recognisesHuman
    ? `Reads that match the index “${host.name}” stay on this computer. Some human reads can be missed, and are sent.`
    : `Not removed. Reads that match the index “${host.name}” stay on this computer, but it does not recognise human DNA.`;
}

export function protectionFacts(protection: Protection): Fact[] {
  return [
    ['Names', namesInWords(protection)],
    ['Human reads', hostInWords(protection)],
  ];
}

export function outgoingFacts(outgoing: Outgoing): Fact[] {
  const { name, header, metadata } = outgoing;
  const unread = `The first read of ${header?.file ?? ''} cannot be read now.`;
  return [
    ['Analysis name', name],
    ...protectionFacts(outgoing),
    ...(header
      ? [
          [
            outgoing.host ? 'A read’s header, if kept' : 'A read’s header',
            header.text ?? unread,
          ] satisfies Fact,
        ]
      : []),
    ['Metadata', metadata.length > 0 ? plural(metadata.length, 'row') : 'None'],
    ['Also sent', ALSO_SENT],
    ...(outgoing.host ? [['Not sent', EMPTIED] satisfies Fact] : []),
  ];
}

export function outgoingSections({ files, metadata, codedNames }: Outgoing): Section[] {
  const keys = [...new Set(metadata.flatMap((row) => Object.keys(row)))];
  const cells = (row: MetadataRow): string[] =>
    keys.map((key) => (Object.hasOwn(row, key) ? String(row[key]) : ''));
  const sections: Section[] = [
    {
      title: 'File names',
      columns: [
        ['Sent as', 3],
        [codedNames ? 'Your name for it, which stays here' : 'Sample', 2],
      ],
      rows: files.map(({ name, sample }) => [name, sample]),
    },
    { title: 'Metadata', columns: keys.map((key) => [key, 1]), rows: metadata.map(cells) },
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}

export const readsSentOf = ({ readsIn, readsRemoved }: HostCounts): number => readsIn - readsRemoved;

export function describeHostCounts(counts: HostCounts): string {
  return `${plural(counts.readsIn, 'read')} in, ${formatCount(counts.readsRemoved)} removed, ${formatCount(readsSentOf(counts))} sent`;
}
