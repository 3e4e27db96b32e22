/** The lab folder's files: where each is, what it holds, and what is made of one that is not as it should be. */
import { createHash, randomBytes } from 'node:crypto';
import { z } from 'zod';
import { Failure } from '../support/errors';
import { LAB_FILES_ENDING } from '../support/system-names';
import { MOST_BYTES, type Answer, type Place } from './access/protocol';

export type Kind<T> = {
  /** Its folder's name: lower-case letters and hyphens. */
  name: string;
  /** Raised when an older Readlift must not act on the file. The schema reads every version up to this one. */
  version: number;
  schema: z.ZodType<T>;
  /** There are few, so they share one folder and can be listed. */
  listed?: true;
};

export type Entry<T> = { key: string; value: T };
type Flaw = 'empty' | 'torn' | 'foreign' | 'newer' | 'denied';
export type Readable<T> = Entry<T> & { state: 'ok'; path: string };
export type Unreadable = {
  state: 'unreadable';
  path: string;
  why: Flaw;
  /** Changes when its text does. */
  digest: string;
};
export type Reading<T> = { state: 'absent' } | Readable<T> | Unreadable;

/** A loser finds `absent` if the file has just been removed, or the share does not show it yet: try again. */
export type Creation<T> = { won: true } | { won: false; found: Reading<T> };

const FLAWS: Record<Flaw, string> = {
  empty: 'is empty',
  torn: 'is cut short or damaged',
  foreign: 'is not a file that Readlift put there',
  newer: 'was written by a newer Readlift',
  denied: 'may not be read by this account',
};

/** Names the file and its flaw, with no full stop. */
export function flawInWords({ path, why }: Pick<Unreadable, 'path' | 'why'>): string {
  return `${path} ${FLAWS[why]}`;
}

const OPENING = '{"readlift":';
const heading = z.object({ readlift: z.string(), version: z.int().positive() });
const body = z.object({ key: z.string(), value: z.unknown() });

export const digestOf = (text: string): string =>
  createHash('sha256').update(text).digest('hex').slice(0, 32);

/** A key can be any text, so its hash is the name. 4,096 folders keep each short: a share may search one to open a file. */
export function placeOf({ name, listed }: Pick<Kind<unknown>, 'name' | 'listed'>, key: string): Place {
  const hash = digestOf(key);
  return [name, `${listed ? 'all' : hash.slice(0, 3)}${LAB_FILES_ENDING}`, `${hash}.json`];
}

export function textOf<T>(kind: Kind<T>, { key, value }: Entry<T>): string {
  // Makes every write's text unique, so that a writer can recognise its own file.
  const write = randomBytes(8).toString('hex');
  const text = `${JSON.stringify({ readlift: kind.name, version: kind.version, key, value, write })}\n`;
  if (Buffer.byteLength(text) <= MOST_BYTES) return text;
  throw new Failure('lab-file-too-large', `This is too large for a file of ${kind.name} in the lab folder.`);
}

/** `belongs` says whether the key inside the file matches its path. That of a copied or renamed file does not. */
export function readingOf<T>(
  kind: Kind<T>,
  path: string,
  answer: Answer | undefined,
  belongs: (key: string) => boolean,
): Reading<T> {
  if (answer?.is === 'absent') return { state: 'absent' };
  const text = answer?.is === 'text' ? answer.text : '';
  const flawed = (why: Flaw): Unreadable => ({ state: 'unreadable', path, why, digest: digestOf(text) });
  if (answer?.is !== 'text') return flawed(answer?.is === 'denied' ? 'denied' : 'foreign');
  // A power cut can leave zeros, and an editor a byte order mark.
  const written = text.replaceAll('\0', '').trim();
  if (written === '') return flawed(text.includes('\0') ? 'torn' : 'empty');
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch {
    return flawed(OPENING.startsWith(written.slice(0, OPENING.length)) ? 'torn' : 'foreign');
  }
  const head = heading.safeParse(json).data;
  if (head?.readlift !== kind.name) return flawed('foreign');
  if (head.version > kind.version) return flawed('newer');
  const rest = body.safeParse(json).data;
  if (!rest || !belongs(rest.key)) return flawed('foreign');
  const value = kind.schema.safeParse(rest.value);
  return value.success ? { state: 'ok', path, key: rest.key, value: value.data } : flawed('torn');
}
