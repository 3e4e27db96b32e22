/** What the values of barcode tags mean, and which of them are one barcode. */

/** Reads by barcode. */
export type BarcodeCounts = [barcode: string, reads: number][];

const INDEX = /^[ACGTN]{4,}(\+[ACGTN]{4,})?$/;
/** Demultiplexers allow two wrong bases at most, and only in indexes at least this long. */
const LONG_INDEX = 8;
/** The plate with the most indexes. */
const MOST_LEADERS = 384;

/** An Illumina index, as the sequencer read it. */
export const isIndex = (barcode: string): boolean => INDEX.test(barcode);

export function barcodeOfTag(value: string): string | null {
  const number = /barcode(\d+)$/i.exec(value)?.[1] ?? /^(?:BC|NB|RB)?(\d+)$/i.exec(value)?.[1];
  if (number !== undefined) return `barcode${String(Number(number)).padStart(2, '0')}`;
  if (/^(|none|unknown|n\/?a)$|unclassified$/i.test(value)) return null;
  const index = value.replace('-', '+');
  return isIndex(index) ? barcodeOfIndex(index) : value;
}

/** Read groups also tell runs, lanes and models apart, so only Dorado's or lima's barcode at the end counts. */
export function barcodeOfReadGroup(value: string): string | null {
  const barcode = /barcode\d+$|(?<=\/)\d+--\d+$/.exec(value)?.[0];
  return barcode === undefined ? null : barcodeOfTag(barcode);
}

/** Older software writes the sample's number in place of its index. An index with no signal reads as N or G. */
export function barcodeOfIndex(value: string): string | null {
  if (/^[1-9]\d*$/.test(value)) return `S${value}`;
  return isIndex(value) && !/^[GN+]+$/.test(value) ? value : null;
}

/** Adds up each barcode, with an index's misreadings under the index itself. Commonest first. */
export function foldBarcodes(counts: BarcodeCounts): BarcodeCounts {
  const sums = new Map<string, number>();
  for (const [barcode, reads] of counts) sums.set(barcode, (sums.get(barcode) ?? 0) + reads);
  const folded: BarcodeCounts = [];
  const leaders: { halves: string[]; count: BarcodeCounts[number] }[] = [];
  for (const count of [...sums].sort(commonestFirst)) {
    const halves = isIndex(count[0]) ? count[0].split('+') : null;
    const leader = halves && leaders.find((own) => halves.every((half, at) => isNear(half, own.halves[at])));
    if (leader) leader.count[1] += count[1];
    else folded.push(count);
    if (halves && !leader && count[1] > 1 && leaders.length < MOST_LEADERS) leaders.push({ halves, count });
  }
  return folded.sort(commonestFirst);
}

function commonestFirst([a, readsOfA]: BarcodeCounts[number], [b, readsOfB]: BarcodeCounts[number]): number {
  return readsOfB - readsOfA || (a < b ? -1 : 1);
}

function isNear(a: string, b = ''): boolean {
  const length = Math.min(a.length, b.length);
  let spare = length < LONG_INDEX ? 1 : 2;
  for (let at = 0; at < length && spare >= 0; at++)
    if (a[at] !== b[at] && a[at] !== 'N' && b[at] !== 'N') spare--;
  return spare >= 0;
}
