import { formatBytes, formatDuration, formatRate } from '../shared/format';
import { parseServiceTime } from '../shared/service/responses';
import type { QueueSummary } from '../shared/submission';

const DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium' });
const CALENDAR_DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });
const MOMENT = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
const DAY_AND_TIME = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric',
  month: 'short',
  hour: '2-digit',
  minute: '2-digit',
});

const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** "980", "12.4k", "3.1M". */
export const formatCompact = (count: number): string => COMPACT.format(count).replace('K', 'k');

export const formatBases = (bases: number): string => formatBytes(bases).replace(/B$/, 'b');

export const fileNameOf = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;

/** Cuts `path`, and paths beside it, down to their own folder, so that a message is not mostly path. */
export function withShortPaths(message: string, path: string | null): string {
  const above = path && /^(.{8,}[\\/])[^\\/]+[\\/][^\\/]+$/.exec(path)?.[1];
  return above ? message.replaceAll(above, '…' + above.slice(-1)) : message;
}

export const formatDay = (time: string): string => formatTime(DAY, time);
/** A YYYY-MM-DD with no time, which is the same day in every time zone. */
export const formatCalendarDay = (day: string): string => formatTime(CALENDAR_DAY, `${day}T00:00:00Z`);

export const formatMoment = (time: string): string => formatTime(MOMENT, time);
/** "4 Mar, 02:15". Never "today", which a window left open overnight would get wrong. */
export const formatDayAndTime = (time: string): string => formatTime(DAY_AND_TIME, time);

function formatTime(format: Intl.DateTimeFormat, time: string): string {
  const date = parseServiceTime(time);
  return Number.isNaN(date.getTime()) ? time : format.format(date);
}

/** The facts that are there, on one line. */
export function joinFacts(...facts: (string | false | null | undefined)[]): string {
  return facts.filter(Boolean).join(' · ');
}

type Transfer = Pick<QueueSummary, 'bytes' | 'bytesSent' | 'bytesPerSecond' | 'secondsLeft'>;

export function describeTransfer({ bytes, bytesSent, bytesPerSecond, secondsLeft }: Transfer): string {
  const moving = bytesPerSecond > 0 && bytesSent < bytes;
  return joinFacts(
    `${formatBytes(bytesSent)} of ${formatBytes(bytes)}`,
    moving && formatRate(bytesPerSecond),
    moving && secondsLeft !== null && `${formatDuration(secondsLeft)} left`,
  );
}
