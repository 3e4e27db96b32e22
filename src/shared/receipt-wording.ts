/** A receipt in words, the same on screen, on paper and in a spreadsheet. */
import { firstFew, formatCount, plural } from './format';
import { JOB_STATUS_LABELS, labelOf, type Labels } from './labels';
import { isUnsent, type Outcome } from './outcome';
import {
  notSentInWords,
  outcomeInWords,
  ROLE_LABELS,
  sampleInWords,
  whyInWords,
  yieldInWords,
} from './outcome-wording';
import type {
  AddedRun,
  PreparedSource,
  Receipt,
  ReceiptFile,
  ReceiptSource,
  ReceiptSummary,
  Relative,
  ResultsSaved,
  RunStanding,
} from './receipt';
import { SENT_ELSEWHERE } from './submission';

type Fact = [label: string, value: string];
/** A cell is one paragraph or several. Each column has its share of the width. */
export type Section = {
  title: string;
  columns: [title: string, share: number][];
  rows: (string | string[])[][];
};

export const SAVED_LABELS: Labels<ResultsSaved> = { all: 'All saved', some: 'Some saved', none: 'Not saved' };

const ORIGINS: Labels = {
  window: 'The window',
  'command-line': 'The command line',
  watch: 'A watched folder',
  interim: 'A watched folder, before the run had finished',
};

const FOUND_BY = {
  reply: 'The service answered with this id.',
  settling: 'The answer was lost. This was the one new analysis with this name, owner and inputs.',
  link: 'A person linked it. It is not proven to hold these bytes or to have these options.',
};

const TRANSFERS: Labels<ReceiptFile['transfer']> = {
  uploaded: 'Uploaded',
  reused: 'Reused from an earlier submission',
  linked: 'Uploaded, but the linked analysis may use another copy',
  'not-stored': 'Not stored',
};

export function statusInWords({ job, state, sentFrom }: ReceiptSummary): string {
  if (sentFrom) return SENT_ELSEWHERE;
  if (job) return job.status === null ? 'Submitted' : labelOf(JOB_STATUS_LABELS, job.status);
  return state === 'cancelled' ? 'Cancelled' : `No analysis yet (${state})`;
}

export function standingInWords({ complete, partial, samples, notSent, leftOut }: RunStanding): string {
  const analysed = samples.filter(({ progress }) => progress !== 'not-analysed').length;
  const saved = samples.filter(({ progress }) => progress === 'saved').length;
  return [
    notSent.length > 0 ? notSentInWords(notSent) : '',
    samples.length === 0
      ? ''
      : complete && notSent.length === 0
        ? `${plural(samples.length, 'sample')} chosen: all analysed, and all results saved.`
        : `${plural(samples.length, notSent.length > 0 ? 'other' : 'sample')} chosen: ${formatCount(analysed)} analysed, ${formatCount(saved)} with results saved.`,
    partial ? 'The run had not finished when it was read.' : '',
    leftOut.length > 0
      ? `Reads were left out: ${plural(leftOut.length, 'file or folder', 'files or folders')}.`
      : '',
  ]
    .filter(Boolean)
    .join(' ');
}

export function factsOf(receipt: Receipt): Fact[] {
  const { job, run } = receipt;
  const unsent = receipt.outcomes.filter(isUnsent);
  const facts: [string, string | null | undefined][] = [
    ['Name', receipt.name],
    ['Sent as', receipt.codedName],
    ['Submission', receipt.submissionId],
    ['Superseded by', relativeInWords(receipt.supersededBy)],
    ['Supersedes', relativeInWords(receipt.supersedes)],
    ['Follows', relativeInWords(receipt.repeats)],
    ['User', `${receipt.user.email} (${receipt.user.id})`],
    ['Lab', receipt.labName],
    ['Service', receipt.service],
    ['Workstation', receipt.workstation],
    ['System user', receipt.osUser],
    ['Readlift version', receipt.appVersion],
    ['Started from', labelOf(ORIGINS, receipt.origin)],
    ['Accepted', receipt.acceptedAt],
    ['Submitted', receipt.submittedAt],
    ['Run', run?.name],
    ['Run id', run?.id],
    ['Run folder', run?.folder],
    ['Instrument', run?.instrument],
    ['Flow cell', run?.flowCell],
    ...receipt.addedRuns.map((added): Fact => ['Reads added from', addedRunInWords(added)]),
    ...recipeFacts(receipt),
    ['Checksums', receipt.checksums && `Every file ${receipt.checksums}.`],
    ...receipt.sheets.map((path): Fact => ['Sample sheet', path]),
    ['Analysis', job?.id],
    ['How it is known', job && FOUND_BY[job.foundBy]],
    [job && !job.ended ? 'Last known status' : 'Status', statusInWords(receipt)],
    ['Not sent', unsent.length > 0 ? firstFew(unsent.map(sampleInWords), 5) : null],
    ['Ended', job?.endedAt],
    ['Pipeline version', job && (job.pipelineVersion ?? 'Not told by the service')],
    ['Results', job && SAVED_LABELS[receipt.resultsSaved]],
    ['Receipt issued', receipt.issuedAt],
  ];
  return facts.flatMap(([label, value]): Fact[] => (value ? [[label, value]] : []));
}

function recipeFacts({ recipe, files, job }: Receipt): Fact[] {
  if (!recipe) return [];
  const { rule, keyId, host } = recipe;
  const sources = files.flatMap((file) => file.sources);
  const prepared = sources.flatMap((source) => source.prepared ?? []);
  const sum = (key: 'readsIn' | 'readsRemoved' | 'readsSent'): string =>
    formatCount(prepared.reduce((total, counts) => total + (counts[key] ?? 0), 0));
  const soFar = prepared.length < sources.length ? ' (of the files prepared so far)' : '';
  return [
    ['Names', keyId === null ? 'Not coded' : `Coded (the key’s id is ${keyId})`],
    [
      'Host reads',
      host
        ? `Reduced with the index “${host.name}” (SHA-256 ${host.sha256}). Some may remain.`
        : 'Not removed',
    ],
    ['Preparing rule', `Version ${String(rule)}`],
    [
      'Reads',
      `${sum('readsIn')} in, ${sum('readsRemoved')} removed, ${sum('readsSent')} ${job ? 'sent' : 'left'}${soFar}`,
    ],
  ];
}

function preparedInWords({ originalSha256, readsRemoved, readsSent }: PreparedSource): string[] {
  return [
    `SHA-256 of the original ${originalSha256}`,
    ...(readsRemoved === null
      ? []
      : [`${plural(readsRemoved, 'read')} removed as host, ${formatCount(readsSent)} left`]),
  ];
}

/** In the service's own terms, so that nothing is lost in translation. */
export function optionsOf({ options, storageRegion }: Receipt): Fact[] {
  const all = { ...options.run_options, ...options, storage_region: storageRegion };
  return Object.entries(all).flatMap(([key, value]): Fact[] =>
    typeof value === 'string' || typeof value === 'boolean' ? [[key, String(value)]] : [],
  );
}

export function metadataInWords(metadata: Record<string, string | boolean>): string[] {
  return Object.entries(metadata).map(([key, value]) => `${key}: ${String(value)}`);
}

export function transferInWords({ transfer, md5Confirmed, sources }: ReceiptFile): string {
  if (transfer === 'not-stored' && sources.every(({ prepared }) => prepared?.readsSent === 0))
    return 'Not sent: no read was left';
  if (md5Confirmed === null) return TRANSFERS[transfer];
  return `${TRANSFERS[transfer]}; storage ${md5Confirmed ? 'confirmed' : 'did not confirm'} the MD5`;
}

export function checkInWords({ checked, reads, warnings }: ReceiptSource): string {
  const depth = { full: 'checked to its end', quick: 'quick check only', none: 'not checked' }[
    checked ?? 'none'
  ];
  return [reads === null ? depth : `${depth}, ${plural(reads, 'read')}`, ...warnings].join('; ');
}

export function sectionsOf(receipt: Receipt): Section[] {
  return [
    ...sampleSections(receipt),
    {
      title: receipt.optionsPosted
        ? 'Options as posted'
        : 'Options as chosen (no analysis is known to have been made from them)',
      columns: [
        ['Option', 1],
        ['Value', 3],
      ],
      rows: optionsOf(receipt),
    },
    {
      title: 'Files',
      columns: [
        ['Remote name', 1],
        ['Contents', 3],
      ],
      rows: receipt.files.map((file) => [
        file.remoteName,
        [
          `Sample ${file.sample}${file.barcode ? ` (${file.barcode})` : ''}, ${plural(file.size, 'byte')}`,
          ...(file.sha256 ? [`SHA-256 ${receipt.recipe ? 'as sent ' : ''}${file.sha256}`] : []),
          transferInWords(file),
          ...file.sources.flatMap((source, index) => [
            `${file.sources.length > 1 ? `${String(index + 1)}.` : 'From'} ${source.path} (${plural(source.size, 'byte')}, ${checkInWords(source)})`,
            ...(source.prepared ? preparedInWords(source.prepared) : []),
          ]),
        ],
      ]),
    },
    { title: 'Manual edits', columns: [['Edit', 1]], rows: receipt.edits.map((edit) => [edit]) },
    {
      title: 'Left out',
      columns: [
        ['File or folder', 3],
        ['Why', 2],
      ],
      rows: receipt.leftOut.map(({ path, reason }) => [path, reason]),
    },
    {
      title: 'Saved outputs',
      columns: [
        ['Output', 1],
        ['Copy', 3],
      ],
      rows: receipt.outputs.map(({ filename, path, size, sha256, savedAt }) => [
        filename,
        [path, `SHA-256 ${sha256}`, `${plural(size, 'byte')}, saved ${savedAt}`],
      ]),
    },
    {
      title: 'Events',
      columns: [
        ['Time', 1],
        ['Event', 3],
      ],
      rows: receipt.events.map(({ time, type, detail }) => [time, detail ? `${type}: ${detail}` : type]),
    },
  ];
}

function sampleSections({ samples, outcomes, sealed }: Receipt): Section[] {
  const named = ({ sample, role }: Outcome): string[] => [sample, ROLE_LABELS[role]].filter(Boolean);
  const unsent: Section = {
    title: 'Samples not sent',
    columns: [
      ['Sample', 3],
      ['Barcode', 2],
      ['Why', 9],
    ],
    rows: outcomes
      .filter(isUnsent)
      .map((outcome) => [
        named(outcome),
        outcome.barcode ?? '',
        [whyInWords(outcome), ...(outcome.hostReads === null ? [] : yieldInWords(outcome))],
      ]),
  };
  const sent: Section = {
    title: sealed ? 'Samples' : 'Samples (of an unfinished run)',
    columns: [
      ['Sample', 3],
      ['Barcode', 2],
      ['Outcome', 3],
      ['As sequenced', 3],
      ['Metadata', 3],
    ],
    rows: outcomes
      .filter((outcome) => !isUnsent(outcome))
      .map((outcome, index) => [
        [
          ...named(outcome),
          ...(outcome.remoteName === null || outcome.remoteName === outcome.sample
            ? []
            : [`Sent as ${outcome.remoteName}`]),
        ],
        outcome.barcode ?? '',
        [outcomeInWords(outcome), whyInWords(outcome)].filter(Boolean),
        yieldInWords(outcome),
        metadataInWords(samples[index]?.metadata ?? {}),
      ]),
  };
  return unsent.rows.length > 0 ? [unsent, sent] : [sent];
}

function addedRunInWords({ submissionId, jobId, name, run, samples }: AddedRun): string {
  const facts = [
    run?.id && `run id ${run.id}`,
    run?.flowCell && `flow cell ${run.flowCell}`,
    `submission ${submissionId}`,
    jobId && `analysis ${jobId}`,
  ];
  return `${run?.name ?? name} (${facts.filter(Boolean).join(', ')}), for ${samples.join(', ')}`;
}

function relativeInWords(relative: Relative | null): string | null {
  if (!relative) return null;
  const { submissionId, jobId, reason } = relative;
  return `Submission ${submissionId}${jobId ? `, analysis ${jobId}` : ''}${reason ? `. Reason: ${reason}` : ''}`;
}
