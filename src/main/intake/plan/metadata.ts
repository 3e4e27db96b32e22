/** Only what a lab has enabled leaves the machine: another column could hold a patient's name. */
import type { MetadataRow } from '../../../shared/service/requests';

export function foldKey(key: string): string {
  return key
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]+/g, '');
}

/** The lab's spelling of a column's heading, if the lab has enabled it. */
export function enabledKey(heading: string, labKeys: readonly string[]): string | undefined {
  return labKeys.find((key) => key === heading) ?? labKeys.find((key) => foldKey(key) === foldKey(heading));
}

/** Respells keys as the lab does. Keys that it has not enabled are dropped, or with `keepOthers` kept as they are. */
export function inLabTerms(
  metadata: MetadataRow,
  labKeys: readonly string[],
  keepOthers = false,
): MetadataRow {
  return Object.fromEntries(
    Object.entries(metadata).flatMap(([heading, value]) => {
      const key = enabledKey(heading, labKeys) ?? (keepOthers ? heading : undefined);
      return key === undefined ? [] : [[key, value]];
    }),
  );
}
