/** What leaves this computer, read off the same contents that a plan is made of. */
import type { Draft } from '../../../shared/draft';
import { isSameIndexName } from '../../../shared/host-indexes';
import type { ChosenOptions } from '../../../shared/options';
import type { Outgoing, OutgoingReport, Protection } from '../../../shared/outgoing';
import type { HostCounts, HostIndex, Recipe } from '../../../shared/privacy';
import type { Problem } from '../../../shared/problem';
import type { SourceFile } from '../../../shared/source-file';
import type { Checker } from '../../reads/checker';
import { contentsOf, planDraft, type Contents, type PlanContext } from '../plan/plan';
import { awaitsKey, KEY_AWAITED, type PlanPrivacy } from '../plan/recipe';

/** What preparing would do, asked before anything is prepared. */
export type Foresight = {
  privacy(): PlanPrivacy;
  /** For the key that a lab shares: `fetch` tries once, and `wait` for as long as the lab folder is out of reach. */
  labKey: { fetch(): Promise<void>; wait(signal: AbortSignal): Promise<void> };
  /** Of a file, or of the first of two mates. */
  preparedHeader(source: SourceFile, isPaired: boolean, recipe: Recipe): Promise<string | null>;
  /** Of a file, or of two mates together. */
  countHost(paths: string[], hostSha256: string, signal: AbortSignal): Promise<HostCounts>;
};

/** Without `foresight`, only files that go as they lie can be shown. */
type Readers = { checker: Checker; foresight?: Foresight | undefined };

/** The problems that bear on privacy. */
const WARNED_OF = [
  KEY_AWAITED,
  'name-in-headers',
  'name-in-analysis-name',
  'name-in-metadata',
  'bam-as-fastq',
  'short-reads',
];

/** What a recipe does, or with none what the options ask for. */
export function protectionOf(
  { codedNames = false, removeHost }: ChosenOptions,
  recipe: Recipe | null,
  hosts: readonly HostIndex[],
): Protection {
  const name = recipe?.host?.name ?? removeHost;
  const index = name ? hosts.find((own) => isSameIndexName(own.name, name)) : undefined;
  return {
    codedNames: recipe ? recipe.keyId !== null : codedNames,
    host: name ? { name, recognisesHuman: index?.recognisesHuman ?? null } : null,
  };
}

export async function outgoingOf(
  { name, request, recipe, samples, uploads }: Contents,
  protection: Protection,
  readers: Readers,
): Promise<Outgoing> {
  const names = new Map(samples.map((sample) => [sample.id, sample.name]));
  const specimen = samples.find(({ role }) => role === 'sample');
  const own = uploads.filter(({ mate, addedFrom }) => mate !== 2 && addedFrom === undefined);
  // A control's header would hold no patient's name.
  const first = own.find(({ sampleId }) => sampleId === specimen?.id) ?? own[0];
  const source = first?.sources[0];
  const text = source && (await headerOf(readers, source, first.mate === 1, recipe).catch(() => null));
  return {
    ...protection,
    localName: name,
    name: request.user_provided_name ?? '',
    files: uploads.map(({ remoteName, sampleId }) => ({
      name: remoteName,
      sample: names.get(sampleId) ?? '',
    })),
    metadata: request.user_provided_metadata ?? [],
    header: first ? { file: first.remoteName, text: text ?? null } : null,
  };
}

async function headerOf(
  { checker, foresight }: Readers,
  source: SourceFile,
  isPaired: boolean,
  recipe: Recipe | null,
): Promise<string | null | undefined> {
  if (recipe) return foresight?.preparedHeader(source, isPaired, recipe);
  const [probe] = await checker.probe([source.path]);
  return probe && 'headers' in probe ? probe.headers[0] : null;
}

/** A draft that cannot be submitted yet has no plan, and shows what its plans will hold. */
export async function outgoingOfDrafts(
  drafts: readonly Draft[],
  context: PlanContext,
  readers: Readers,
): Promise<Pick<OutgoingReport, 'analyses' | 'warnings'>> {
  const analyses: Outgoing[] = [];
  const problems: Problem[] = [];
  for (const draft of drafts) {
    const { plans, preparation, ...review } = planDraft(draft, context);
    const protection = protectionOf(draft.chosen, preparation.recipe, context.privacy.hosts);
    const all =
      plans.length > 0 ? plans : review.analyses.map((own) => contentsOf(own, context.profile, preparation));
    // Without the key they hold the lab's own names, which will not go.
    if (!awaitsKey(preparation))
      for (const contents of all) analyses.push(await outgoingOf(contents, protection, readers));
    problems.push(...review.problems.filter(({ code }) => WARNED_OF.includes(code)));
  }
  return { analyses, warnings: problems.map(({ message }) => message) };
}
