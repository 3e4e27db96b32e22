import { createHash } from 'node:crypto';
import type { AccountDetails } from '../../../shared/account';
import type { Draft } from '../../../shared/draft';
import type { LeftOut, RunFacts } from '../../../shared/draft-sample';
import type { HashList, Inputs } from '../../../shared/inputs';
import type { Recipe } from '../../../shared/privacy';
import { errorsIn, type Problem } from '../../../shared/problem';
import { missingOptions } from '../../../shared/resolve-options';
import type { MetadataRow } from '../../../shared/service/requests';
import type { ServiceProfile } from '../../../shared/settings';
import { uncoded, type JobRequest } from '../../service/remote-name';
import { nameOf, type Analysis } from './analyses';
import { UNFINISHED_RUN } from '../find/find';
import { overridesOf, type Override } from './limits';
import { checksumsOf, incompleteNotes } from './incomplete';
import type { PlannedUpload } from './remote-names';
import { plannedSample, unsentOf, type PlannedSample, type UnsentSample } from './planned-samples';
import { preparationOf, type PlanPrivacy, type Preparation } from './recipe';
import { everythingLeftOut, reviewDraft, tidy, type Review } from './review';

/** Everything that one job needs, ready to be accepted as a submission. */
export type Plan = {
  /** The analysis's name as the lab knows it. With coded names, the request holds a code instead. */
  name: string;
  /** False when the name is the default one, which follows the folder's and so says nothing of intent. */
  nameChosen: boolean;
  follows: Draft['follows'];
  labName: string | null;
  storageRegion: string | null;
  request: JobRequest;
  /** Null where the sources are sent as they lie. */
  recipe: Recipe | null;
  samples: PlannedSample[];
  uploads: PlannedUpload[];
  /** The samples of its draft that are in no analysis. */
  unsent: UnsentSample[];
  overrides: Override[];
  inputs: Inputs;
  /** The instrument's, which the stored bytes must match. */
  checksums?: HashList['sha256'] | undefined;
  /** The held submission that it takes the place of. */
  reopens: Draft['reopens'];
  /** The submissions whose stored files it may use. */
  reuses: string[];
  resultsDir: string | null;
  /** Kept with the submission, for its receipt. */
  provenance: {
    roots: string[];
    run: RunFacts | null;
    sheets: string[];
    leftOut: LeftOut[];
    edits: string[];
  };
};

/** The names and metadata of a plan, which can be shown even while errors keep the draft from having one. */
export type Contents = Pick<Plan, 'name' | 'recipe' | 'samples' | 'uploads'> & {
  request: Pick<Plan['request'], 'user_provided_name' | 'user_provided_metadata'>;
};
export type MetadataKeys = Pick<ServiceProfile, 'metadataSampleKey' | 'metadataControlKey'>;

export type PlanContext = { account: AccountDetails | null; profile: ServiceProfile; privacy: PlanPrivacy };

/** `version` changes whenever anything that would be sent does. */
export type Planned = Review & { preparation: Preparation; plans: Plan[]; version: string };

/** The plan's uploads, without those that a top-up added from an earlier run. */
export function ownUploads({ uploads }: Pick<Plan, 'uploads'>): PlannedUpload[] {
  return uploads.filter(({ addedFrom }) => addedFrom === undefined);
}

/** A plan for each analysis of the draft; none when any problem is an error. */
export function planDraft(draft: Draft, { account, profile, privacy }: PlanContext): Planned {
  const preparation = preparationOf(draft, privacy);
  const review = reviewDraft(draft, account, preparation);
  const problems = tidy([
    ...review.problems,
    ...review.analyses.flatMap((analysis) => omissions(analysis, review.analyses.length > 1)),
  ]);
  const plans =
    errorsIn(problems).length > 0
      ? []
      : review.analyses.flatMap((analysis) => planOf(draft, analysis, profile, preparation) ?? []);
  return { ...review, problems, preparation, plans, version: versionOf(plans) };
}

function versionOf(plans: readonly Plan[]): string {
  const hash = createHash('sha256');
  for (const { request, storageRegion, recipe, samples, uploads } of plans) {
    hash.update(JSON.stringify([request, storageRegion, samples, ...(recipe ? [recipe] : [])]));
    for (const { remoteName, sources } of uploads)
      hash.update(`${remoteName} ${sources.map(({ fingerprint }) => fingerprint).join(' ')}\n`);
  }
  return hash.digest('hex').slice(0, 32);
}

function omissions({ resolved, samples }: Analysis, isMixed: boolean): Problem[] {
  const names = samples.map(({ sample }) => sample.name);
  const listed = names.slice(0, 5).join(', ') + (names.length > 5 ? ' and others' : '');
  return missingOptions(resolved.values).map((problem) =>
    isMixed && problem.code === 'sample-type-needed'
      ? { ...problem, message: `${listed}: ${problem.message}` }
      : problem,
  );
}

/** `columns` are the metadata keys that may go. */
export function contentsOf(
  { name, resolved, samples: named }: Analysis,
  keys: MetadataKeys,
  { recipe, code }: Preparation,
  columns: readonly string[] = resolved.lab?.metadataKeys ?? [],
): Contents {
  const samples = named.map((entry) => plannedSample(entry, columns));
  return {
    name,
    recipe,
    samples,
    uploads: named.flatMap(({ uploads }) => uploads),
    request: {
      user_provided_name: code?.('analysis', name) ?? uncoded(name),
      user_provided_metadata: metadataRows(samples, keys),
    },
  };
}

function planOf(
  draft: Draft,
  analysis: Analysis,
  profile: ServiceProfile,
  preparation: Preparation,
): Plan | null {
  const { resolved, samples: named } = analysis;
  const { values, lab } = resolved;
  if (!values.platform || !values.sampleType) return null;
  const { request, ...contents } = contentsOf(analysis, profile, preparation);
  return {
    ...contents,
    nameChosen: nameOf(draft) !== nameOf({ ...draft, chosen: {} }),
    follows: draft.follows,
    labName: lab?.name ?? null,
    storageRegion: given(values.storageRegion) ?? profile.storageRegion,
    request: {
      user_provided_name: request.user_provided_name,
      cloud_region: given(values.cloudRegion) ?? profile.cloudRegion ?? undefined,
      run_options: {
        platform: values.platform,
        kit: values.kit,
        metagenomic_database: values.database,
        sample_type: values.sampleType,
        molecule_type: values.moleculeType,
        include_in_lab_db: values.includeInLabDb,
        filter_animal_reads: values.filterAnimalReads,
      },
      lab_id: lab?.id,
      testmode: values.testMode,
      user_provided_metadata: request.user_provided_metadata,
      pipeline_version: values.pipelineVersion,
    },
    unsent: unsentOf(draft),
    overrides: overridesOf(draft),
    inputs: draft.inputs,
    checksums: checksumsOf(draft),
    reopens: draft.reopens,
    reuses: [
      ...new Set([
        draft.reopens,
        draft.follows?.submissionId,
        ...named.map(({ sample }) => sample.topUp?.submissionId),
      ]),
    ].filter((id) => id !== undefined),
    resultsDir: draft.inputs.rules.folder?.resultsDir ?? null,
    provenance: {
      roots: draft.roots,
      run: draft.run,
      sheets: draft.sheets.map(({ path }) => path),
      leftOut: everythingLeftOut(draft),
      edits: [
        ...draft.edits,
        ...(draft.problems.some(({ code }) => code === UNFINISHED_RUN)
          ? ['Sent the run although it had not ended']
          : []),
        ...incompleteNotes(draft),
      ],
    },
  };
}

function given(text: string | undefined): string | undefined {
  const trimmed = text?.trim();
  return trimmed === '' ? undefined : trimmed;
}

/** A row that the service cannot match to a file fails the job, so rows go only when there is something to say. */
function metadataRows(samples: PlannedSample[], profile: MetadataKeys): MetadataRow[] | undefined {
  if (!samples.some(({ negativeControl, metadata }) => negativeControl || Object.keys(metadata).length > 0))
    return undefined;
  return samples.map(({ stem, negativeControl, metadata }) => ({
    ...metadata,
    [profile.metadataSampleKey]: stem,
    [profile.metadataControlKey]: negativeControl,
  }));
}
