/** Which of an analysis's outputs are one sample's alone. The service says so only through their names. Pure. */
import type { Outcome } from '../../shared/outcome';
import { groupBy } from '../support/collections';

/** `filename` is the service's name for it, and `path` where it, or a copy of it, lies. */
export type PlacedOutput = { filename: string; path: string };
export type SampleOutputs = Outcome & { outputs: string[] };

type Mention = { name: string; start: number; end: number };

const WORD = /[\p{L}\p{N}\p{M}]+|[^]/gu;
const PUNCTUATION = /[-_. ]/g;
const EXTENSION = /(\.[a-z]\w*)?\.(gz|bz2|xz|zst)$|\.[a-z]\w*$/i;
/** A sample may be called what a pipeline calls its own files. */
const COMMON_WORD =
  /^(\d{1,2}|r[12]|all|qc|index|summary|(report|result|sample|read|length|plot|file|input|output|count|checksum|log)s?)$/i;

/** In doubt an output is nobody's: filed under the wrong sample, it would be another patient's result. */
export function outputsBySample(
  outcomes: readonly Outcome[],
  outputs: readonly PlacedOutput[],
): SampleOutputs[] {
  const nameOf = ({ jobId, remoteName }: Outcome): string | null => (jobId === null ? null : remoteName);
  const names = outcomes.flatMap((outcome) => nameOf(outcome) ?? []);
  // A pipeline may change the case, which matters only where it tells two samples apart.
  const isCaseKept = new Set(names.map((name) => name.toLowerCase())).size < names.length;
  const fold = (text: string): string => (isCaseKept ? text : text.toLowerCase()).normalize();
  const owners = new Owners(new Set(names.map(fold)), new Set(outputs.map(({ filename }) => fold(filename))));
  const byOwner = groupBy(outputs, ({ filename }) => owners.of(fold(filename)));
  return outcomes.map((outcome) => {
    const name = nameOf(outcome);
    const own = name === null ? [] : (byOwner.get(fold(name)) ?? []);
    return { ...outcome, outputs: own.map(({ path }) => path) };
  });
}

class Owners {
  private readonly longest: number;
  private readonly bySpelling: Map<string, string[]>;

  constructor(
    private readonly names: ReadonlySet<string>,
    private readonly filenames: ReadonlySet<string>,
  ) {
    this.longest = Math.max(0, ...[...names].map((name) => name.length));
    this.bySpelling = groupBy([...names], looseSpelling);
  }

  of(filename: string): string | null {
    const all = this.mentions(filename);
    // With S1 and S1_amr, "S1_amr.tsv" beside "S1_amr_amr.tsv" may be the former's.
    const isInDoubt = all.some((short) =>
      all.some((long) => {
        if (!covers(long, short)) return false;
        const twin = swapped(filename, short, long.name);
        const isOfLong = (): boolean =>
          whole(this.mentions(twin)).some(({ name, start }) => name === long.name && start === short.start);
        return this.filenames.has(twin) && isOfLong();
      }),
    );
    if (isInDoubt || whole(all).some((short) => this.mayBeRespelt(filename, short))) return null;

    const hasTwin = (mention: Mention, other: string): boolean =>
      other !== mention.name && this.filenames.has(swapped(filename, mention, other));
    const isNumberedFolder = ({ name }: Mention): boolean =>
      /^\d+$/.test(name) && `/${filename}`.includes(`/${name}/`);
    const named = whole(all).filter(
      (mention) =>
        !COMMON_WORD.test(mention.name) ||
        isNumberedFolder(mention) ||
        [...this.names].some((other) => hasTwin(mention, other)),
    );
    // A common word that stands in the same place in its own sample's output is only the pipeline's word there.
    const owning = named.filter((mention) =>
      named.every(({ name }) => name === mention.name || (COMMON_WORD.test(name) && hasTwin(mention, name))),
    );
    const [owner = null, ...others] = new Set(owning.map(({ name }) => name));
    return others.length === 0 ? owner : null;
  }

  /** A pipeline may write S1-A as "S1_A", which is then not S1's, unless S1-A has the same output in its own spelling. */
  private mayBeRespelt(filename: string, short: Mention): boolean {
    return this.spans(filename)
      .filter((span) => span.name !== short.name && covers(span, short))
      .flatMap((span) => this.bySpelling.get(looseSpelling(span.name)) ?? [])
      .some((long) => !this.filenames.has(swapped(filename, short, long)));
  }

  private mentions(filename: string): Mention[] {
    return this.spans(filename).filter(({ name }) => this.names.has(name));
  }

  /** Each begins and ends with a word, so "S10" does not mention S1. */
  private spans(filename: string): Mention[] {
    const stem = filename.replace(EXTENSION, '');
    const edges = [...Array.from(filename.matchAll(WORD), ({ index }) => index), filename.length];
    // None begins in the extension, but "S1.b" may end in what looks like one.
    return edges
      .filter((start) => start < stem.length)
      .flatMap((start, at) =>
        edges
          .slice(at + 1, at + 1 + this.longest)
          .map((end) => ({ name: filename.slice(start, end), start, end })),
      );
  }
}

const looseSpelling = (name: string): string => name.replace(PUNCTUATION, '-');

const covers = (long: Mention, short: Mention): boolean =>
  long !== short && long.start <= short.start && short.end <= long.end;

/** Drops each mention that lies inside a longer one, as S1 does in S1_A. */
const whole = (mentions: Mention[]): Mention[] =>
  mentions.filter((short) => !mentions.some((long) => covers(long, short)));

const swapped = (filename: string, { start, end }: Mention, name: string): string =>
  filename.slice(0, start) + name + filename.slice(end);
