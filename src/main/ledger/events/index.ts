/**
 * Every type of event, with the fields that its readers rely on; it may hold more. Stored events are never rewritten,
 * so a type is never removed, and a field that is added later is optional.
 */
import { z } from 'zod';
import { ACCOUNT_EVENTS } from './account';
import { DRAFT_EVENTS } from './drafts';
import { RESULT_EVENTS } from './results';
import { SAMPLE_EVENTS } from './samples';
import { SETTING_EVENTS } from './settings';
import { SUBMISSION_EVENTS } from './submissions';
import { WAIT_EVENTS } from './waits';
import { WATCH_EVENTS } from './watch';

export const EVENTS = {
  ...ACCOUNT_EVENTS,
  ...SETTING_EVENTS,
  ...DRAFT_EVENTS,
  ...SUBMISSION_EVENTS,
  ...SAMPLE_EVENTS,
  ...WATCH_EVENTS,
  ...RESULT_EVENTS,
  ...WAIT_EVENTS,
};

export type EventType = keyof typeof EVENTS;
export type EventData<T extends EventType> = z.infer<(typeof EVENTS)[T]>;
export type EventOf<T extends EventType = EventType> = { [K in T]: { type: K; data: EventData<K> } }[T];

/** The same table, typed so that a lookup by a generic type gives that type's data. */
const SCHEMAS: { [T in EventType]: z.ZodType<EventData<T>> } = EVENTS;

export const isEventType = (type: string): type is EventType => Object.hasOwn(EVENTS, type);

/** Null for an entry that is damaged, which is for the audit's own check to report. */
export function parseEvent<T extends EventType>(type: T, json: string): EventOf<T> | null {
  try {
    return { type, data: SCHEMAS[type].parse(JSON.parse(json)) };
  } catch {
    return null;
  }
}
