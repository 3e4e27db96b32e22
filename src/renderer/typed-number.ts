/** A number as a person types it, with a decimal point or comma. NaN for anything else. */
export function readNumber(typed: string): number {
  const text = typed.trim();
  if (/^[1-9]\d{0,2},\d{3}$/.test(text)) {
    const [whole, fraction] = [text.replace(',', ''), String(Number(text.replace(',', '.')))];
    throw new Error(`“${text}” can be read in two ways. Type ${whole} or ${fraction}.`);
  }
  return /^-?(\d+[.,]?\d*|[.,]\d+)$/.test(text) ? Number(text.replace(',', '.')) : NaN;
}
