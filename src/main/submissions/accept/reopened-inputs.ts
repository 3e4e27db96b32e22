/**
 * Rebuilds a draft's inputs from one submission: its own samples, with their sheet and edits, and what was left out.
 */
import { flagsOf, included, type DraftFile, type DraftSample } from '../../../shared/draft-sample';
import type { Inputs } from '../../../shared/inputs';
import { chosenOptions, type ChosenOptions } from '../../../shared/options';
import type { SourceFile } from '../../../shared/source-file';
import { nameOf } from '../../intake/plan/analyses';
import { inputsOfEdited } from '../../intake/plan/carried-over';
import { draftOf } from '../../intake/plan/draft';
import { formatOf } from '../../reads/formats';
import { groupBy } from '../../support/collections';
import type { Source } from '../../transfer/source-store';
import type { Upload } from '../../transfer/upload-store';
import type { Tools } from '../ports';
import type { Submission } from '../store';
import { keepInputs, keptInputs } from './inputs';

/** `mended` are files to take as they are now, in place of what the submission holds at their paths. */
export function inputsToReopen(
  tools: Tools,
  submission: Submission,
  mended: readonly SourceFile[] = [],
): Inputs {
  const { id, name } = submission;
  const sources = tools.transfer.store.sources.of(id);
  const sent = new Map(tools.samples.manifest(id).sent.map((sample) => [sample.id, sample.name]));
  const kept = keptInputs(tools, id);
  let inputs = kept && withFiles(kept, sources);
  let draft = inputs && draftOf(inputs);
  const known = draft?.samples.filter((sample) => !sample.exclusion && sent.get(sample.id) === sample.name);
  // Format 1 kept no inputs, and files that have moved may no longer meet their sheet's rows.
  if (!inputs || !draft || known?.length !== sent.size) {
    const rows = inputsOfRows(tools, submission);
    inputs = {
      ...rows,
      edits: [...rows.edits, ...(kept?.edits.filter(({ type }) => type === 'top-up') ?? [])],
    };
    draft = draftOf(inputs);
    if (!kept) keepInputs(tools, id, inputs);
  }
  const others = included(draft.samples).filter((sample) => !sent.has(sample.id));
  // When a draft makes several analyses, each has a suffix on the draft's name, which must be kept.
  const naming = nameOf(draft) === name ? [] : [{ type: 'options' as const, set: { name }, cleared: [] }];
  return {
    ...withFiles(inputs, mended),
    edits: [...inputs.edits, ...naming],
    elsewhere: [...(inputs.elsewhere ?? []), ...others.map((sample) => sample.id)],
  };
}

/** A file can have moved since it was found, or have been replaced on a retry. */
function withFiles(inputs: Inputs, files: readonly SourceFile[]): Inputs {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const byContent = new Map(files.map((file) => [file.fingerprint, file]));
  const asNow = (file: DraftFile): DraftFile => {
    const { path, size, mtimeMs, ctimeMs, fingerprint } =
      byContent.get(file.fingerprint) ?? byPath.get(file.path) ?? file;
    const measure = fingerprint === file.fingerprint ? file.measure : undefined;
    return { ...file, path, size, mtimeMs, ctimeMs, fingerprint, measure };
  };
  const samples = inputs.found.samples.map((sample) => ({ ...sample, files: sample.files.map(asNow) }));
  return { ...inputs, found: { ...inputs.found, samples } };
}

export function optionsSent({ store }: Tools, { id, storageRegion, recipe }: Submission): ChosenOptions {
  const request = store.request(id);
  const options = request.run_options;
  return chosenOptions.parse({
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
    storageRegion: storageRegion ?? undefined,
    cloudRegion: request.cloud_region ?? undefined,
    codedNames: recipe?.keyId ? true : undefined,
    removeHost: recipe?.host?.name,
  });
}

function inputsOfRows(tools: Tools, submission: Submission): Inputs {
  const { sent, unsent, roots, run, sheets, leftOut, edits } = tools.samples.manifest(submission.id);
  const uploads = tools.transfer.store
    .withSources(submission.id)
    .filter(({ addedFrom }) => addedFrom === null);
  const bySample = groupBy(uploads, ({ sampleId }) => sampleId);
  const inputs = inputsOfEdited({
    roots,
    run,
    defaultName: submission.name,
    samples: sent.map(({ id, name, barcode, role, metadata, stem }): DraftSample => ({
      id,
      name,
      barcode,
      metadata,
      ...flagsOf(role),
      knownAs: [name],
      project: null,
      exclusion: null,
      sampleType: null,
      moleculeType: null,
      lab: null,
      files: (bySample.get(id) ?? []).flatMap((upload) => filesOf(upload, stem)),
    })),
    leftOut: leftOut.map((item) => ({ ...item, restorable: false })),
    problems: [],
    sheets: sheets.map((path) => ({ path, namesSamples: false, problems: [] })),
    detected: {},
    evidence: [],
    expectsMates: uploads.some(({ mate }) => mate === 2),
    chosen: optionsSent(tools, submission),
    join: uploads.some(({ sources }) => sources.length > 1),
    shareControls: true,
    edits,
  });
  const missing = unsent
    .filter(({ outcome }) => outcome === 'no-reads')
    .map(({ id, name, barcode, role, metadata }) => ({
      id,
      name,
      barcode,
      metadata,
      ...flagsOf(role),
      sheet: null,
    }));
  return { ...inputs, found: { ...inputs.found, missing } };
}

/**
 * Reads the lane or batch number back from the remote name, so that the file gets the same name again and can be
 * reused.
 */
function filesOf(
  { remoteName, pairKey, mate, sources }: Upload & { sources: Source[] },
  stem: string,
): DraftFile[] {
  const [, lane, batch] = /^_(?:L(\d+)|(\d+))/.exec(remoteName.slice(stem.length)) ?? [];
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
