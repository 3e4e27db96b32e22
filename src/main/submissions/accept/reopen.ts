/** Run again, and correct and resubmit: an earlier submission comes back as a draft. */
import type { DraftFile, DraftSample } from '../../../shared/draft';
import { chosenOptions } from '../../../shared/options';
import type { EditedDraft } from '../../intake/plan/carried-over';
import { formatOf } from '../../reads/formats';
import { acceptedPlanOf } from '../../records/accepted-plan';
import { groupBy } from '../../support/collections';
import { Failure } from '../../support/errors';
import type { Source } from '../../transfer/source-store';
import type { Upload } from '../../transfer/upload-store';
import type { Tools } from '../ports';
import type { Submission } from '../store';

/** A remote name is its sample's stem, then perhaps a lane or a batch, then perhaps a mate. */
const REMOTE_NAME = /^(?<stem>.*?)(_L(?<lane>\d{3,})|_(?<batch>\d+))?(_R[12])?\.[^_]*$/;

/** With a `reason` it is a correction, whose analysis will supersede the earlier one. */
export function reopen(
  { ledger, store, transfer }: Tools,
  earlier: Submission,
  reason: string | null,
): EditedDraft {
  if (reason?.trim() === '')
    throw new Failure(
      'reason-needed',
      'Say why it is being corrected: the reason goes on both receipts.',
      'input',
    );
  const { id, name } = earlier;
  const { samples, roots, run } = acceptedPlanOf(ledger, id);
  const uploads = transfer.store.withSources(id);
  const byStem = groupBy(uploads, ({ remoteName }) => REMOTE_NAME.exec(remoteName)?.groups?.stem);
  const request = store.request(id);
  const options = request.run_options;
  return {
    follows: { submissionId: id, name, reason: reason?.trim() ?? null },
    roots,
    run,
    defaultName: name,
    samples: samples.map(({ stem, ...sample }): DraftSample => ({
      ...sample,
      id: stem,
      knownAs: [sample.name],
      project: null,
      exclusion: null,
      sampleType: null,
      moleculeType: null,
      lab: null,
      files: (byStem.get(stem) ?? []).flatMap(filesOf),
    })),
    leftOut: [],
    putBack: [],
    problems: [],
    sheets: [],
    detected: {},
    evidence: [],
    expectsMates: uploads.some(({ mate }) => mate === 2),
    chosen: chosenOptions.parse({
      lab: request.lab_id ?? null,
      platform: options.platform,
      kit: options.kit ?? undefined,
      sampleType: options.sample_type,
      moleculeType: options.molecule_type,
      database: options.metagenomic_database,
      pipelineVersion: request.pipeline_version ?? undefined,
      includeInLabDb: options.include_in_lab_db,
      filterAnimalReads: options.filter_animal_reads ?? undefined,
      testMode: request.testmode,
      storageRegion: earlier.storageRegion ?? undefined,
      cloudRegion: request.cloud_region ?? undefined,
    }),
    join: uploads.some(({ sources }) => sources.length > 1),
    shareControls: true,
    edits: [],
  };
}

function filesOf({ remoteName, pairKey, mate, sources }: Upload & { sources: Source[] }): DraftFile[] {
  const { lane, batch } = REMOTE_NAME.exec(remoteName)?.groups ?? {};
  return sources.map(({ path, size, mtimeMs, ctimeMs, fingerprint, position }) => ({
    path,
    size,
    mtimeMs,
    ctimeMs,
    fingerprint,
    mate,
    format: formatOf(path) ?? 'fastq',
    unit: `${pairKey ?? remoteName} ${String(position)}`,
    lane: lane === undefined ? null : Number(lane),
    batch: batch === undefined ? null : Number(batch),
  }));
}
