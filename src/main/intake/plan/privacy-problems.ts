/** Where a name could leave although the lab meant it to stay, and what preparing does that a person may not expect. */
import type { Draft } from '../../../shared/draft';
import type { DraftSample } from '../../../shared/draft-sample';
import { firstFew } from '../../../shared/format';
import { errorProblem, warningProblem, type Problem } from '../../../shared/problem';
import { groupBy, sumOf } from '../../support/collections';
import type { Analysis } from './analyses';
import { isGivenName } from './given-name';
import { inLabTerms } from './metadata';
import { holds, isTelling, spellingOf, type Spelling } from './name-search';
import type { Preparation } from './recipe';
import type { NamedSample } from './remote-names';

/** Below this length the rule misses a good share of a host's reads. */
const SHORT_READ = 100;
const NAMED = 5;

type Name = { name: string; spelling: Spelling };
type Sent = { named: readonly NamedSample[]; analyses: readonly Analysis[] };

export function privacyProblems(draft: Draft, sent: Sent, { recipe, code }: Preparation): Problem[] {
  const samples = sent.named.map(({ sample }) => sample);
  return [
    ...(code ? [...collisions(sent.named), ...namesInMetadata(draft, sent.analyses)] : []),
    ...(code || draft.chosen.codedNames ? [] : survivors(draft, samples, sent.analyses)),
    ...(recipe ? bams(samples) : []),
    ...(recipe?.host ? shortReads(samples) : []),
  ];
}

const nameOf = (name: string): Name => ({ name, spelling: spellingOf(name) });
const pathOf = (sample: DraftSample | undefined): string | null => sample?.files[0]?.path ?? null;
const listed = (samples: readonly DraftSample[]): string =>
  firstFew(
    samples.map(({ name }) => name),
    NAMED,
  );

function collisions(named: readonly NamedSample[]): Problem[] {
  return [...groupBy(named, ({ stem }) => stem)].flatMap(([code, alike]) => {
    const samples = alike.map(({ sample }) => sample);
    const message = `${listed(samples)} have the same code, ${code}, so the service would take them for one sample. Rename one of them.`;
    return samples.length > 1 ? errorProblem('code-collision', message, pathOf(samples[1])) : [];
  });
}

/** What it was called before, but not a barcode or another spelling of its name now. */
function formerNames({ name, knownAs, barcode }: DraftSample, { run }: Draft): Name[] {
  const others = knownAs.filter(
    (former) => former !== name && isGivenName({ name: former, barcode, flowCell: run?.flowCell ?? null }),
  );
  if (others.length === 0) return [];
  const now = spellingOf(name);
  return others.map(nameOf).filter(({ spelling }) => isTelling(spelling) && !holds(now, spelling));
}

function namesInMetadata(draft: Draft, analyses: readonly Analysis[]): Problem[] {
  const cells = analyses.flatMap(({ resolved, samples }) =>
    samples.flatMap(({ sample }) =>
      Object.entries(inLabTerms(sample.metadata, resolved.lab?.metadataKeys ?? [])).flatMap(([key, value]) =>
        typeof value === 'string' ? { sample, key, value: nameOf(value) } : [],
      ),
    ),
  );
  const names = [
    ...[...draft.samples, ...draft.missing].map(({ name }) => nameOf(name)),
    ...draft.samples.flatMap((sample) => formerNames(sample, draft)),
  ].filter(({ spelling }) => isTelling(spelling));
  return [...groupBy(cells, ({ key }) => key)].flatMap(([key, column]) => {
    // A name as short as “1” counts only in a column that is a copy of the names.
    const isCopy = column.every(
      ({ sample, value }) =>
        value.spelling.text !== '' && value.spelling.text === spellingOf(sample.name).text,
    );
    const faulty = column.flatMap(({ sample, value }) => {
      const held = isCopy ? sample : names.find(({ spelling }) => holds(value.spelling, spelling));
      return held ? { sample, value: value.name, name: held.name } : [];
    });
    const [first] = faulty;
    if (!first) return [];
    const message = `The “${key}” of ${listed(faulty.map(({ sample }) => sample))} holds a sample’s name (“${first.value}” has “${first.name}” in it). Names are coded, but metadata goes as it is. Change or clear it.`;
    return errorProblem('name-in-metadata', message, pathOf(first.sample));
  });
}

function survivors(draft: Draft, samples: readonly DraftSample[], analyses: readonly Analysis[]): Problem[] {
  const titles = analyses.map(({ name }) => spellingOf(name));
  const isInTitle = ({ spelling }: Name): boolean => titles.some((title) => holds(title, spelling));
  const ofRun = [draft.run && draft.chosen.name ? nameOf(draft.run.name) : []]
    .flat()
    .filter((name) => isTelling(name.spelling) && !isInTitle(name));
  const replaced = samples.map((sample) => ({ sample, names: formerNames(sample, draft) }));
  const inHeaders = replaced.flatMap(({ sample, names }) => {
    const sought = [...names, ...ofRun.filter(({ spelling }) => !holds(spellingOf(sample.name), spelling))];
    if (sought.length === 0) return [];
    const header = spellingOf(sample.firstReads?.header ?? '');
    return sought.filter(({ spelling }) => holds(header, spelling));
  });
  const inTitles = replaced.flatMap(({ names }) => names.filter(isInTitle));
  const warning = (code: string, names: readonly Name[], where: string, next: string): Problem[] => {
    const quoted = [...new Set(names.map(({ name }) => `“${name}”`))];
    const message = `${firstFew(quoted, NAMED)} ${quoted.length > 1 ? 'were' : 'was'} renamed, but would still go to the service in ${where}. ${next}`;
    return quoted.length > 0 ? [warningProblem(code, message)] : [];
  };
  return [
    ...warning('name-in-headers', inHeaders, 'the headers of the reads', 'Coded names would prevent that.'),
    ...warning('name-in-analysis-name', inTitles, 'the analysis’s name', 'Rename it, or use coded names.'),
  ];
}

function bams(samples: readonly DraftSample[]): Problem[] {
  const withBam = samples.filter(({ files }) => files.some(({ format }) => format === 'bam'));
  const message = `The BAM files of ${listed(withBam)} go as FASTQ: the same bases and qualities, without the BAM’s header or tags such as methylation calls.`;
  return withBam.length > 0 ? [warningProblem('bam-as-fastq', message)] : [];
}

/** The mean read length: of the whole files once they are checked, and until then of their first reads. */
function meanLength({ files, firstReads }: DraftSample): number {
  const measures = files.flatMap(({ measure }) => measure ?? []);
  const reads = sumOf(measures, (measure) => measure.reads);
  return reads > 0 ? sumOf(measures, ({ bases }) => bases) / reads : (firstReads?.meanLength ?? Infinity);
}

function shortReads(samples: readonly DraftSample[]): Problem[] {
  const short = samples.filter((sample) => meanLength(sample) < SHORT_READ);
  const message = `The reads of ${listed(short)} are short, under ${String(SHORT_READ)} bases on average. More of the host’s reads will be missed, and one under 45 bases is never recognised.`;
  return short.length > 0 ? [warningProblem('short-reads', message)] : [];
}
