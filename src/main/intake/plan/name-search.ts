/** Whether a text holds a name, whatever its case, accents and punctuation. */

/** A name shorter than this turns up by chance, in a date or a count. */
const TELLING = { letters: 3, digits: 4 };
/** A name this long is found inside a longer word too. */
const INSIDE_WORDS = 6;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

/** Letters and digits alone, and where their words and numbers begin and end. */
export type Spelling = { text: string; edges: ReadonlySet<number> };

export function spellingOf(given: string): Spelling {
  const words = given
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .match(/\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{L}+|\p{N}+/gu);
  const edges = new Set([0]);
  let text = '';
  for (const word of words ?? []) edges.add((text += word.toUpperCase()).length);
  return { text, edges };
}

export function isTelling({ text }: Spelling): boolean {
  if (UNSPACED_SCRIPT.test(text)) return text.length > 1;
  return text.length >= (/\p{L}/u.test(text) ? TELLING.letters : TELLING.digits);
}

/** A number is never cut: P0012 does not hold P001. */
export function holds(whole: Spelling, { text: name }: Spelling): boolean {
  if (name === '') return false;
  const isEdge = (at: number, character = ''): boolean =>
    whole.edges.has(at) ||
    UNSPACED_SCRIPT.test(character) ||
    (name.length >= INSIDE_WORDS && /\p{L}/u.test(character));
  for (let at = whole.text.indexOf(name); at >= 0; at = whole.text.indexOf(name, at + 1))
    if (isEdge(at, name[0]) && isEdge(at + name.length, name.at(-1))) return true;
  return false;
}
