import { basename, relative, sep } from 'node:path';
import { expect } from 'vitest';
import { readInputs } from '../../../src/main/intake/drafts/read-inputs';
import { draftOf } from '../../../src/main/intake/plan/draft';
import { createChecker } from '../../../src/main/reads/checker';
import { inputs } from '../../../src/shared/inputs';
import { workerPath } from '../../support/built';

// Never closed, as several test files may share it. Its threads end when idle.
const checker = createChecker(workerPath());

export async function readAll(paths, options = {}) {
  const all = await readInputs([paths].flat(), { checker, ...options });
  return all.map((own) => draftOf(inputs.parse(JSON.parse(JSON.stringify(own)))));
}

export async function readOne(paths, options = {}) {
  const drafts = await readAll(paths, options);
  expect(drafts).toHaveLength(1);
  return drafts[0];
}

export const shapeOf = ({ samples }) =>
  samples.map(({ name, files }) => `${name}: ${files.map(({ mate }) => mate ?? '-').join('')}`);
export const pathsOf = ({ samples }) => samples.flatMap(({ files }) => files.map(({ path }) => path));
export const codesOf = ({ problems, sheets }) =>
  [...problems, ...sheets.flatMap((sheet) => sheet.problems)].map(({ code }) => code);
export const leftOutOf = ({ leftOut }, folder?) =>
  Object.fromEntries(
    leftOut.map(({ path, code }) => [
      folder ? relative(folder, path).split(sep).join('/') : basename(path),
      code,
    ]),
  );
