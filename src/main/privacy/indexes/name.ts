import { Failure } from '../../support/errors';

const LONGEST = 100;

/** A name is only ever text: files are named by their content. */
export function checkedName(given: string): string {
  const name = given.normalize('NFC').trim();
  // Characters that cannot be seen would let an untested index pass for “human”.
  if (name !== '' && name.length <= LONGEST && !/[\p{C}\p{Zl}\p{Zp}]/u.test(name)) return name;
  throw new Failure(
    'bad-index-name',
    `Give the index a name of 1 to ${String(LONGEST)} characters, on one line and with none that is invisible.`,
    'input',
  );
}
