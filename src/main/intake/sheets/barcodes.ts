/** The many spellings of a barcode. */

const NUMBERED = /^(?:(?:.+[_ ])?barcode|bc|nb|rb|bp|rlb)?[ _-]?(\d{1,6})(?:[.,]0+)?$/i;
const DUAL = /^(internal|external|barcode)[ _-]?(\d+)[ _-]+(internal|external|barcode)[ _-]?(\d+)$/i;
const FIRST_PACBIO = 1000;

/** barcode01 for BC01, NB01 or 1; bc2023 for PacBio's. Null for a spelling that is none of these. */
export function standardBarcode(text: string): string | null {
  const [, firstKind, first = '', , second = ''] = DUAL.exec(text) ?? [];
  if (firstKind !== undefined && /internal/i.test(text)) {
    return firstKind.toLowerCase() === 'internal' ? dualBarcode(first, second) : dualBarcode(second, first);
  }
  const digits = NUMBERED.exec(text.replace(/^(bc\d+)--\1$/i, '$1'))?.[1];
  if (digits === undefined) return null;
  return Number(digits) >= FIRST_PACBIO ? `bc${twoDigits(digits)}` : `barcode${twoDigits(digits)}`;
}

export function dualBarcode(internal: string, external: string): string | null {
  const [inner, outer] = [internal, external].map((text) => /^[a-z _-]*(\d+)(?:[.,]0+)?$/i.exec(text)?.[1]);
  if (inner === undefined || outer === undefined) return null;
  return `external${twoDigits(outer)}_internal${twoDigits(inner)}`;
}

/** Equal for two spellings of one barcode. */
export function barcodeKey(text: string): string {
  return (
    standardBarcode(text) ??
    text
      .toLowerCase()
      .replace(/[\s_-]+/g, '')
      .replace(/(?<!\d)0+(?=\d)/g, '')
  );
}

/** The key of a name that is a barcode, such as NB01. A bare number is just a name. */
export function barcodeInName(name: string): string | null {
  return /^\d/.test(name) ? null : standardBarcode(name);
}

/** The key of the number alone, by which a sheet may know IonXpress_033. */
export function barcodeNumber(barcode: string): string | null {
  return standardBarcode(/^[a-z]+[_-]?(\d+)$/i.exec(barcode)?.[1] ?? '');
}

/** The ways in which a filter's pattern may write this barcode. */
export function spellingsOf(barcode: string): string[] {
  const numbered = barcodeNumber(barcode) ?? barcode;
  const short = ['BC', 'NB', 'RB', 'BP', 'RLB'].map((prefix) => numbered.replace(/^barcode/, prefix));
  return [barcode, barcodeKey(barcode), numbered, ...short];
}

function twoDigits(digits: string): string {
  return String(Number(digits)).padStart(2, '0');
}
