import type { Sheet, SheetRow } from '../../../shared/sheet';

export function blankSheet(path: string, kind: Sheet['kind']): Sheet {
  return { path, kind, runName: null, paired: null, productCode: null, kit: null, rows: [], problems: [] };
}

export function isSheetPath(path: string): boolean {
  return /\.(csv|tsv|txt|xlsx)$/i.test(path);
}

/** False for the row of a MinKNOW sheet that describes a whole flow cell. */
export function namesSample({ name, barcode, alias }: SheetRow): boolean {
  return (name ?? barcode ?? alias) !== null;
}

/** The flow cell and position that a row is for, as a key. */
export function placeOf({ flowCell, position }: SheetRow): string {
  return JSON.stringify([flowCell, position]).toLowerCase();
}
