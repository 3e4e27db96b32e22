import { basename, dirname, join } from 'node:path';

const PRACTICE_FOLDER = 'practice-cli';
export const HOME_FOLDER = 'home';

export function isPracticeHome(home: string): boolean {
  return basename(home) === HOME_FOLDER && basename(dirname(home)) === PRACTICE_FOLDER;
}

/** A terminal that the variables were pasted into finds the same practice again, not one inside it. */
export function practiceFolder(home: string): string {
  return isPracticeHome(home) ? dirname(home) : join(home, PRACTICE_FOLDER);
}
