/** What every workstation knows a sample by, whatever it is called and however its files are joined or packed. */
import type { Plan } from '../../intake/plan/plan';
import type { Manifest } from '../../samples/manifest';
import { baseUrlOf } from '../../settings/service-key';
import { groupBy } from '../../support/collections';
import type { Tools } from '../ports';
import { digest } from '../repeats/identity';
import type { Specimen } from './verdict';

type File = { sampleId: string; fingerprint: string; readsKey: string | null };
type Samples = {
  run: Manifest['run'];
  sent: readonly Pick<Manifest['sent'][number], 'id' | 'name' | 'role'>[];
};

/** A sample can have thousands of batches. Its run's id then shows an overlap that these few miss. */
const FILES_NAMED = 4;

export function specimensOfPlan(service: string, { provenance, samples, uploads }: Plan): Specimen[] {
  const files = uploads
    .filter(({ addedFrom }) => addedFrom === undefined)
    .flatMap(({ sampleId, sources }) =>
      sources.map(({ fingerprint }) => ({ sampleId, fingerprint, readsKey: null })),
    );
  return specimensOf(service, { run: provenance.run, sent: samples }, files);
}

export function specimensOfSubmission({ store, samples }: Tools, id: string): Specimen[] {
  return specimensOf(store.get(id).owner.service, samples.manifest(id), store.holders.filesOf(id));
}

/** Controls are shared among analyses, so they count only where there is nothing else. */
function specimensOf(service: string, { run, sent }: Samples, files: readonly File[]): Specimen[] {
  // Workstations may sign in to one service through different clients.
  const at = baseUrlOf(service);
  const bySample = groupBy(files, ({ sampleId }) => sampleId);
  const withReads = sent.filter(({ id }) => bySample.has(id));
  const specimens = withReads.filter(({ role }) => role === 'sample');
  return (specimens.length > 0 ? specimens : withReads).map(({ id, name }) => {
    const own = bySample.get(id) ?? [];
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
      wholes: [bytes, reads].filter((all) => all.length > 0).map(digest),
    };
  });
}
