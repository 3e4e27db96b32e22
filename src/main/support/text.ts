/** The start of the text that fits in so many bytes of UTF-8, never splitting a character. */
export function cutToBytes(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}
