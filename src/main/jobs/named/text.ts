/**
 * Outputs are rewritten as Latin-1, one character to a byte, so that every byte but a code's stays as it came,
 * whatever the encoding.
 */
export type Text = AsyncIterable<string>;

/** The most that is held in memory while waiting for the end of a cell or a word. */
export const LONGEST_HELD = 8 * 1024 * 1024;

export const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

export const onOneLine = (name: string): string => name.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ');

/** Valid in a string of JSON or JavaScript, however it is quoted, and in a script block. */
export function escapeForScript(name: string): string {
  return name.replace(/[^\w .-]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The same text, cut only where no code or web address can be. */
export async function* inWholeWords(text: Text): Text {
  let held = '';
  for await (const chunk of text) {
    const end = Math.max(...[' ', '\n', '"', '>'].map((mark) => chunk.lastIndexOf(mark))) + 1;
    if (end === 0 && held.length < LONGEST_HELD) held += chunk;
    else {
      yield held + chunk.slice(0, end);
      held = chunk.slice(end);
    }
  }
  yield held;
}
