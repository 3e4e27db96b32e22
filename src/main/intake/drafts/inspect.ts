import type { Draft } from '../../../shared/draft';
import { flagsOf, roleOf } from '../../../shared/draft-sample';
import type { SampleRole } from '../../../shared/outcome';
import { FAILED_QC, hasLimits } from '../../../shared/limits';
import { readsSentOf, type Outgoing } from '../../../shared/outgoing';
import type { HostCounts } from '../../../shared/privacy';
import { warningProblem, type Problem } from '../../../shared/problem';
import type { Kit, MoleculeType, Platform, SampleType } from '../../../shared/service/enums';
import type { MetadataRow } from '../../../shared/service/requests';
import { serviceProfile } from '../../../shared/settings';
import type { Checker } from '../../reads/checker';
import type { CheckDepth } from '../../reads/report';
import { nameOf, resolveFor } from '../plan/analyses';
import { remade } from '../plan/draft';
import type { Examination } from './examination';
import { HostCounting } from './host-counting';
import { outgoingOf, protectionOf, type Foresight } from './outgoing';
import { contentsOf, type MetadataKeys } from '../plan/plan';
import { AS_THEY_ARE, awaitsKey, preparationOf } from '../plan/recipe';
import type { NamedSample } from '../plan/remote-names';
import { everythingLeftOut, reviewDraft, tidy } from '../plan/review';
import { examineAll, readUnreviewed, withCommandProblems, type DraftChoices } from './unreviewed';

type InspectedSample = {
  name: string;
  /** Null where names are not coded. */
  code: string | null;
  barcode: string | null;
  role: SampleRole;
  negativeControl: boolean;
  positiveControl: boolean;
  metadata: MetadataRow;
  files: { path: string; remoteName: string; size: number; mate: 1 | 2 | null }[];
  stats: { reads: number; bases: number; n50: number; gcPercent: number; meanQuality: number | null } | null;
  /** Null where no host is removed, or the checks are quick. */
  hostRemoval: (HostCounts & { readsSent: number }) | null;
};

type InspectedDraft = {
  name: string;
  platform: Platform | null;
  kit: Kit | null;
  sampleType: SampleType | null;
  moleculeType: MoleculeType | null;
  lab: string | null;
  evidence: string[];
  samples: InspectedSample[];
  problems: Problem[];
  /** With every metadata column, since no lab is known. Null where there is nothing to send. */
  leaves: Outgoing | null;
};

/** `foresight` is needed where reads are prepared. */
type Choices = DraftChoices & {
  checks: CheckDepth;
  foresight?: Foresight | undefined;
  keys?: MetadataKeys | undefined;
};
type Tools = Choices & { checker: Checker; examination: Examination; signal: AbortSignal | undefined };

const USUAL_KEYS = serviceProfile.pick({ metadataSampleKey: true, metadataControlKey: true }).parse({});

/** Scripts depend on these fields: add to them, change none. */
export type Inspection = {
  drafts: InspectedDraft[];
  skipped: { path: string; code: string; reason: string }[];
};

/** What would be sent. It needs no sign-in and no network, so it knows no lab's rules. */
export async function inspect(
  checker: Checker,
  paths: readonly string[],
  choices: Choices,
  signal?: AbortSignal,
): Promise<Inspection> {
  const unmeasured = await readUnreviewed(checker, paths, choices, signal);
  const examination = await examineAll(
    checker,
    unmeasured,
    hasLimits({ ...choices.options, ...choices.locked }) ? 'full' : choices.checks,
    signal,
  );
  const drafts = withCommandProblems(
    unmeasured.map((draft) => remade(draft, { found: examination.measured(draft.inputs.found) })),
  );
  const described: InspectedDraft[] = [];
  for (const draft of drafts)
    described.push(...(await describe(draft, { ...choices, checker, examination, signal })));
  return {
    drafts: described,
    skipped: drafts.flatMap(everythingLeftOut).map(({ path, code, reason }) => ({ path, code, reason })),
  };
}

async function countHost(
  { samples }: Draft,
  sha256: string | undefined,
  { foresight, checks, signal }: Tools,
): Promise<HostCounting | null> {
  if (!foresight || sha256 === undefined || checks === 'quick') return null;
  const counting = new HostCounting(foresight, sha256);
  counting.follow(samples);
  await counting.done(signal);
  return counting;
}

async function describe(draft: Draft, tools: Tools): Promise<InspectedDraft[]> {
  const { examination, keys = USUAL_KEYS } = tools;
  const privacy = tools.foresight?.privacy();
  // A failure shows as the draft's problem.
  if (privacy && awaitsKey(preparationOf(draft, privacy)))
    await tools.foresight?.labKey.fetch().catch(() => undefined);
  const preparation = privacy ? preparationOf(draft, privacy) : AS_THEY_ARE;
  const protection = protectionOf(draft.chosen, preparation.recipe, privacy?.hosts ?? []);
  const counting = await countHost(draft, preparation.recipe?.host?.sha256, tools);
  const review = reviewDraft(draft, null, preparation);
  const problems = tidy([
    // The files are sound, and an override would send them.
    ...review.problems.map((own): Problem =>
      own.code === FAILED_QC ? { ...own, severity: 'warning' } : own,
    ),
    ...examination.problemsOf(review.named.map(({ sample }) => sample)),
    ...(counting?.problemsOf(review.named.map(({ sample }) => sample)) ?? []),
  ]);
  const pathsOf = (named: NamedSample[]): Set<string | null> =>
    new Set(named.flatMap(({ sample }) => sample.files.map(({ path }) => path)));
  const sent = pathsOf(review.named);
  const analyses =
    review.analyses.length > 0
      ? review.analyses
      : [{ name: nameOf(draft), resolved: resolveFor(draft, {}, null).resolved, samples: [] }];
  const leaving = await Promise.all(
    review.analyses.map((analysis) => {
      const columns = [...new Set(analysis.samples.flatMap(({ sample }) => Object.keys(sample.metadata)))];
      return outgoingOf(contentsOf(analysis, keys, preparation, columns), protection, tools);
    }),
  );
  return analyses.map(({ name, resolved: { values }, samples }, index) => {
    const own = pathsOf(samples);
    const unknown = warningProblem(
      'platform-needed',
      'The platform cannot be told from the reads. Choose one, unless your lab has a default.',
    );
    return {
      name,
      platform: values.platform ?? null,
      kit: values.kit ?? null,
      sampleType: values.sampleType ?? null,
      moleculeType: values.moleculeType ?? null,
      lab: values.lab ?? null,
      evidence: draft.evidence,
      samples: samples.map((named) =>
        describeSample(named, examination, counting, preparation.code !== null),
      ),
      problems: [
        ...problems.filter(({ path }) => own.has(path) || !sent.has(path)),
        ...(values.platform || samples.length === 0 ? [] : [unknown]),
      ],
      leaves: awaitsKey(preparation) ? null : (leaving[index] ?? null),
    };
  });
}

function describeSample(
  { sample, stem, uploads }: NamedSample,
  examination: Examination,
  counting: HostCounting | null,
  isCoded: boolean,
): InspectedSample {
  const stats = examination.statsOf(sample);
  const counts = counting?.countsOf(sample);
  return {
    name: sample.name,
    code: isCoded ? stem : null,
    barcode: sample.barcode,
    role: roleOf(sample),
    ...flagsOf(roleOf(sample)),
    metadata: sample.metadata,
    files: uploads.flatMap(({ remoteName, mate, sources }) =>
      sources.map(({ path, size }) => ({ path, remoteName, size, mate })),
    ),
    stats: stats && {
      reads: stats.reads,
      bases: stats.bases,
      n50: stats.n50,
      gcPercent: stats.gcPercent,
      meanQuality: stats.meanQuality,
    },
    hostRemoval: counts ? { ...counts, readsSent: readsSentOf(counts) } : null,
  };
}
