/** Builds a header from the allow-list's fields, without its @. */
import { LONGEST_MODEL } from './basecall-model';
import { LONGEST_UMI, MODEL_FIELD, type HeaderFields } from './fields';
import type { Text } from './text';

export const READ_NAMES_TOKEN = /^[A-Za-z0-9]{8,64}$/;
/** All that is written here fits in this many bytes. */
export const HEADER_ROOM = 200 + 2 * LONGEST_UMI + LONGEST_MODEL;

/** `token` stands for the source, and `serial` counts its reads or pairs. `source` is what the fields were read from. */
export function writeCodedName(
  out: Text,
  fields: HeaderFields,
  source: DataView,
  token: string,
  serial: number,
): void {
  if (fields.instrument === '') {
    // fastp would take a token that starts with A or NS for an instrument.
    out.ascii('r');
    out.ascii(token);
    out.ascii('-');
  } else {
    // Seven fields, so that a UMI is the eighth.
    out.ascii(fields.instrument);
    out.ascii(':0:');
    out.ascii(token);
    out.ascii(':0:0:0:');
  }
  out.number(serial);
  out.copy(source, fields.nameUmi.start, fields.nameUmi.end);
}

/** A `mate` of 0 is none. */
export function writeComment(
  out: Text,
  { model, tagUmi }: HeaderFields,
  source: DataView,
  mate: number,
): void {
  if (mate > 0) out.ascii(mate === 1 ? ' 1:N:0:0' : ' 2:N:0:0');
  if (tagUmi.end > tagUmi.start) {
    out.ascii(' RX:Z:');
    out.copy(source, tagUmi.start, tagUmi.end);
  }
  if (model === '') return;
  out.ascii(' ');
  out.ascii(MODEL_FIELD);
  out.ascii(model);
}
