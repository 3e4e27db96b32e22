/** What every workstation knows a sample by, whatever it is called and however its files are joined or packed. */
import { marksInName } from '../../intake/find/run-folders';
import type { Plan } from '../../intake/plan/plan';
import type { Manifest } from '../../samples/manifest';
import { baseUrlOf } from '../../settings/service-key';
import { groupBy } from '../../support/collections';
import type { Tools } from '../ports';
import { digest } from '../repeats/identity';
import { runsNamedIn } from '../repeats/sent-before';
import type { Specimen } from './verdict';

type File = { sampleId: string; path: string; fingerprint: string; readsKey: string | null };
type Samples = {
  run: Manifest['run'];
  sent: readonly Pick<Manifest['sent'][number], 'id' | 'name' | 'barcode' | 'role'>[];
  request: Plan['request'];
};

/** A sample can have thousands of batches. Its run's id then shows an overlap that these few miss. */
const FILES_NAMED = 4;

export function specimensOfPlan(
  tools: Tools,
  service: string,
  { provenance, samples, uploads, request }: Plan,
): Promise<Specimen[]> {
  const files = uploads
    .filter(({ addedFrom }) => addedFrom === undefined)
    .flatMap(({ sampleId, sources }) =>
      sources.map(({ path, fingerprint }) => ({ sampleId, path, fingerprint, readsKey: null })),
    );
  return specimensOf(tools, service, { run: provenance.run, sent: samples, request }, files);
}

export function specimensOfSubmission(tools: Tools, id: string): Promise<Specimen[]> {
  const { store } = tools;
  const samples = { ...tools.samples.manifest(id), request: store.request(id) };
  return specimensOf(tools, store.get(id).owner.service, samples, store.holders.filesOf(id));
}

/** Controls are shared among analyses, so they count only where there is nothing else. */
async function specimensOf(
  tools: Tools,
  service: string,
  { run, sent, request }: Samples,
  files: readonly File[],
): Promise<Specimen[]> {
  // Workstations may sign in to one service through different clients.
  const at = baseUrlOf(service);
  const bySample = groupBy(files, ({ sampleId }) => sampleId);
  const withReads = sent.filter(({ id }) => bySample.has(id));
  const specimens = withReads.filter(({ role }) => role === 'sample');
  // Batches that still have their instrument's file names may be late ones of a sent run, so their headers are not
  // asked.
  const strays = run ? [] : [...bySample.values()].flatMap(([first]) => first?.path ?? []);
  const inHeaders = await runsNamedIn(
    tools,
    strays.filter((path) => marksInName(path).length === 0),
  );
  // A Nanopore run without barcodes is one sample, whatever its file is called.
  const isNanopore = request.run_options.platform === 'NANOPORE';
  return (specimens.length > 0 ? specimens : withReads).map(({ id, name, barcode }) => {
    const own = bySample.get(id) ?? [];
    const path = own[0]?.path ?? '';
    const labels = [...new Set([name, barcode ?? (isNanopore ? '' : name)])];
    const inRuns = (marks: readonly string[]): string[] =>
      marks.flatMap((mark) => labels.map((label) => `${at} from ${digest([mark, label])}`));
    const origin = inHeaders.get(path);
    const bytes = own.map(({ fingerprint }) => fingerprint).sort();
    const checked = own.flatMap(({ readsKey }) => readsKey ?? []).sort();
    const reads = checked.length === own.length ? checked : [];
    const ofFiles = bytes.slice(0, FILES_NAMED).map((fingerprint) => `file ${fingerprint}`);
    const ofReads = reads.slice(0, 1).map((readsKey) => `reads ${readsKey}`);
    const ofRun = run?.id ? [`run ${digest([run.id, run.flowCell, id])}`] : [];
    return {
      name,
      keys: [...ofFiles, ...ofReads, ...ofRun].map((key) => `${at} ${key}`),
      repeatKeys: [...ofFiles.slice(0, 1), ...ofReads].map((key) => `${at} again ${key}`),
      traces: inRuns(run?.marks ?? marksInName(path)),
      origins: inRuns(origin === undefined ? [] : [origin]),
      wholes: [bytes, reads].filter((all) => all.length > 0).map(digest),
    };
  });
}
