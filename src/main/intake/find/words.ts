/** File names taken as words, to see how two of them differ. */

const SEPARATOR = /([_.\s-]+)/;

export const trimmed = (name: string): string => name.replace(/^[_.\s-]+|[_.\s-]+$/g, '');

/** The whole words with which all the names start and end, and what each has between them. */
export function compareNames(names: readonly string[]): { start: string; end: string; own: string[] } {
  const split = names.map((name) => name.split(SEPARATOR));
  const [first = []] = split;
  const shortest = split.reduce((least, { length }) => Math.min(least, length), first.length);
  const agreeAt = (at: number): boolean => split.every((words) => words.at(at) === first.at(at));
  let [before, after] = [0, 0];
  while (before < shortest && agreeAt(before)) before++;
  while (before + after < shortest && agreeAt(-after - 1)) after++;
  return {
    start: trimmed(first.slice(0, before).join('')),
    end: first.slice(first.length - after).join(''),
    own: split.map((words) => words.slice(before, words.length - after).join('')),
  };
}

/** The name with each word in turn blanked. Names that differ in one word only share one of these. */
export function blankings(name: string): string[] {
  const words = name.split(SEPARATOR);
  return words.flatMap((_, at) => (at % 2 === 0 ? words.with(at, '/').join('') : []));
}

/** Its first word, its first two, and so on to all of it. */
export function startsOf(name: string): string[] {
  const words = name.split(SEPARATOR);
  return words.flatMap((_, at) => (at % 2 === 0 ? words.slice(0, at + 1).join('') : []));
}
