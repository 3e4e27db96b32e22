const BYTE_UNITS = ['kB', 'MB', 'GB', 'TB', 'PB'];
/** Made at first use, as it would slow the start of every command. */
let countFormat: Intl.NumberFormat | undefined;

/** Decimal units, as on disks and network links: "999 B", "8.4 MB", "120 GB". */
export function formatBytes(bytes: number): string {
  let amount = Math.round(atLeastZero(bytes));
  let unit = 'B';
  for (const larger of BYTE_UNITS) {
    if (amount < 999.5) break;
    amount /= 1000;
    unit = larger;
  }
  return `${amount.toFixed(unit !== 'B' && amount < 99.95 ? 1 : 0)} ${unit}`;
}

export function formatRate(bytesPerSecond: number): string {
  return `${formatBytes(bytesPerSecond)}/s`;
}

/** Coarser as it grows, so that an estimate does not flicker: "45 s", "12 min", "2 h 5 min", "3 d 4 h". */
export function formatDuration(seconds: number): string {
  const whole = Math.round(atLeastZero(seconds));
  if (whole < 60) return `${String(whole)} s`;
  const minutes = Math.round(whole / 60);
  if (minutes < 60) return `${String(minutes)} min`;
  if (minutes < 24 * 60) return inTwoUnits(minutes, 60, 'h', 'min');
  return inTwoUnits(Math.round(minutes / 60), 24, 'd', 'h');
}

export function formatCount(count: number): string {
  countFormat ??= new Intl.NumberFormat('en-GB', { maximumFractionDigits: 0 });
  return countFormat.format(count);
}

/** The count with its noun: "1 file", "1,200 files", "2 analyses". */
export function plural(count: number, noun: string, many = pluralOf(noun)): string {
  return `${formatCount(count)} ${count === 1 ? noun : many}`;
}

/** The first few of a list: "a, b and 3 more". */
export function firstFew(items: readonly string[], most: number): string {
  const rest = items.length > most ? ` and ${formatCount(items.length - most)} more` : '';
  return items.slice(0, most).join(', ') + rest;
}

function pluralOf(noun: string): string {
  if (noun.endsWith('sis')) return `${noun.slice(0, -2)}es`;
  if (/[^aeiou]y$/.test(noun)) return `${noun.slice(0, -1)}ies`;
  return /(s|x|ch|sh)$/.test(noun) ? `${noun}es` : `${noun}s`;
}

function inTwoUnits(amount: number, perLarge: number, large: string, small: string): string {
  const first = `${formatCount(Math.floor(amount / perLarge))} ${large}`;
  const rest = amount % perLarge;
  return rest === 0 ? first : `${first} ${String(rest)} ${small}`;
}

function atLeastZero(amount: number): number {
  return Number.isFinite(amount) ? Math.max(0, amount) : 0;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** "2026-03-01 14:05 UTC", from an ISO time in UTC. */
export const minuteInUtc = (time: string): string => `${time.slice(0, 16).replace('T', ' ')} UTC`;

/** Null while nothing moves. */
export function secondsLeftOf(bytesLeft: number, bytesPerSecond: number): number | null {
  return bytesPerSecond > 0 ? Math.ceil(bytesLeft / bytesPerSecond) : null;
}
