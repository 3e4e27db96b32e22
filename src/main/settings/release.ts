/** This release, and whether a policy wants a later one. */
import lt from 'semver/functions/lt.js';
import valid from 'semver/functions/valid.js';
import { z } from 'zod';
import { version } from '../../../package.json';

export const VERSION = version;

const FORM = 'must be a version in quotation marks, such as "1.2.0"';

/** "1.2" is 1.2.0. */
export const minimumVersion = z
  .string(FORM)
  .trim()
  .transform((text) => valid(text) ?? valid(`${text}.0`) ?? valid(`${text}.0.0`))
  .pipe(z.string(FORM));

export function isOlderThan(minimum: string | undefined): minimum is string {
  return minimum !== undefined && lt(VERSION, minimum);
}

export function tooOldInWords(minimum: string): string {
  return `This Readlift (${VERSION}) is too old: your administrator requires ${minimum} or later.`;
}
