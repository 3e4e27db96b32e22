import type { Draft } from '../../../shared/draft';
import { flagsOf, roleOf } from '../../../shared/draft-sample';
import type { SampleRole } from '../../../shared/outcome';
import { FAILED_QC, hasLimits } from '../../../shared/limits';
import { warningProblem, type Problem } from '../../../shared/problem';
import type { Kit, MoleculeType, Platform, SampleType } from '../../../shared/service/enums';
import type { MetadataRow } from '../../../shared/service/requests';
import type { Checker } from '../../reads/checker';
import type { CheckDepth } from '../../reads/report';
import { nameOf, resolveFor } from '../plan/analyses';
import { remade } from '../plan/draft';
import type { Examination } from './examination';
import type { NamedSample } from '../plan/remote-names';
import { everythingLeftOut, reviewDraft, tidy } from '../plan/review';
import { examineAll, readUnreviewed, withCommandProblems, type DraftChoices } from './unreviewed';

type InspectedSample = {
  name: string;
  barcode: string | null;
  role: SampleRole;
  negativeControl: boolean;
  positiveControl: boolean;
  metadata: MetadataRow;
  files: { path: string; remoteName: string; size: number; mate: 1 | 2 | null }[];
  stats: { reads: number; bases: number; n50: number; gcPercent: number; meanQuality: number | null } | null;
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
};

/** Scripts depend on these fields: add to them, change none. */
export type Inspection = {
  drafts: InspectedDraft[];
  skipped: { path: string; code: string; reason: string }[];
};

/** What would be sent. It needs no sign-in and no network, so it knows no lab's rules. */
export async function inspect(
  checker: Checker,
  paths: readonly string[],
  choices: DraftChoices & { checks: CheckDepth },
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
  return {
    drafts: drafts.flatMap((draft) => describe(draft, examination)),
    skipped: drafts.flatMap(everythingLeftOut).map(({ path, code, reason }) => ({ path, code, reason })),
  };
}

function describe(draft: Draft, examination: Examination): InspectedDraft[] {
  const review = reviewDraft(draft, null);
  const problems = tidy([
    // The files are sound, and an override would send them.
    ...review.problems.map((own): Problem =>
      own.code === FAILED_QC ? { ...own, severity: 'warning' } : own,
    ),
    ...examination.problemsOf(review.named.map(({ sample }) => sample)),
  ]);
  const pathsOf = (named: NamedSample[]): Set<string | null> =>
    new Set(named.flatMap(({ sample }) => sample.files.map(({ path }) => path)));
  const sent = pathsOf(review.named);
  const analyses =
    review.analyses.length > 0
      ? review.analyses
      : [{ name: nameOf(draft), resolved: resolveFor(draft, {}, null).resolved, samples: [] }];
  return analyses.map(({ name, resolved: { values }, samples }) => {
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
      samples: samples.map((named) => describeSample(named, examination)),
      problems: [
        ...problems.filter(({ path }) => own.has(path) || !sent.has(path)),
        ...(values.platform || samples.length === 0 ? [] : [unknown]),
      ],
    };
  });
}

function describeSample({ sample, uploads }: NamedSample, examination: Examination): InspectedSample {
  const stats = examination.statsOf(sample);
  return {
    name: sample.name,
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
  };
}
