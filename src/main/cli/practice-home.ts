import { basename, dirname, join } from 'node:path';

const PRACTICE_FOLDER = 'practice-cli';
export const HOME_FOLDER = 'home';

export function isPracticeHome(home: string): boolean {
  return basename(home) === HOME_FOLDER && basename(dirname(home)) === PRACTICE_FOLDER;
}

/** The practice folder. A terminal that already has the practice variables gets the same one, not another inside it. */
export function practiceFolder(home: string): string {
  return isPracticeHome(home) ? dirname(home) : join(home, PRACTICE_FOLDER);
}
