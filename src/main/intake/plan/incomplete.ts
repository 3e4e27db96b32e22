/** A run that is not as its instrument listed it: files that are missing, and files that differ. */
import { basename, dirname } from 'node:path';
import type { Draft } from '../../../shared/draft';
import { included } from '../../../shared/draft-sample';
import { firstFew, plural } from '../../../shared/format';
import type { Edit, HashList } from '../../../shared/inputs';
import { errorProblem, INCOMPLETE_RUN, warningProblem, type Problem } from '../../../shared/problem';
import { listKeyOf } from '../find/listed-files';
import { barcodeInName, barcodeKey } from '../sheets/barcodes';
import { filterOf } from './folder-rules';

const NAMED = 3;

export const allowsIncomplete = (edits: readonly Edit[]): boolean =>
  edits.some(({ type }) => type === 'allow-incomplete');

export function differInWords(paths: readonly string[]): string {
  const verb = paths.length > 1 ? 'do' : 'does';
  return `${firstFew(paths, NAMED)} ${verb} not match the instrument’s checksum (SHA-256).`;
}

/** What is wrong, in a sentence or two. Null for a run that is as listed, as far as its files have been read. */
export function incompleteness(draft: Draft): string | null {
  const list = draft.hashList;
  if (!list) return null;
  const name = basename(list.path);
  const absent = absentOf(draft, list);
  const differing = included(draft.samples)
    .flatMap(({ files }) => files)
    .filter(({ path, measure }) => {
      const [listed, found] = [list.sha256[listKeyOf(path)], measure?.evidence?.sha256];
      return listed !== undefined && found !== undefined && listed !== found;
    })
    .map(({ path }) => path);
  const causes = [
    absent.length > 0 &&
      `${plural(absent.length, 'file')} that ${name} lists ${absent.length > 1 ? 'are' : 'is'} missing or empty: ${firstFew(absent, NAMED)}.`,
    differing.length > 0 && differInWords(differing),
  ];
  return causes.filter(Boolean).join(' ') || null;
}

export function incompleteProblems(draft: Draft): Problem[] {
  const cause = incompleteness(draft);
  if (cause === null) return [];
  const path = draft.hashList?.path;
  return allowsIncomplete(draft.inputs.edits)
    ? [warningProblem('incomplete-allowed', `${cause} The run goes as it is, and its receipt says so.`, path)]
    : [errorProblem(INCOMPLETE_RUN, `${cause} Copy the run from the sequencer again.`, path)];
}

/** The note for the receipt, when a person allowed an incomplete run to go. */
export function incompleteNotes(draft: Draft): string[] {
  if (!allowsIncomplete(draft.inputs.edits)) return [];
  const note = 'Allowed the run to go even if incomplete';
  const cause = incompleteness(draft);
  return [cause === null ? note : `${note}: ${cause}`];
}

/**
 * The checksums that the stored bytes must match. There are none for a run that is already known to differ from its
 * list.
 */
export function checksumsOf(draft: Draft): HashList['sha256'] | undefined {
  return incompleteness(draft) === null ? draft.hashList?.sha256 : undefined;
}

/** The listed files that are missing, and that would have been sent. */
function absentOf(draft: Draft, { absent }: HashList): string[] {
  if (absent.length === 0) return [];
  const sent = new Set(included(draft.samples).flatMap(({ files }) => files.map(({ path }) => path)));
  const ids = new Set(
    draft.inputs.found.samples
      .filter(({ files }) => files.some(({ path }) => sent.has(path)))
      .map(({ id }) => id),
  );
  const isChosen = filterOf(draft.inputs.rules.folder);
  const sheet = draft.sheets.findLast(({ namesSamples }) => namesSamples);
  const rows = draft.missing.filter((row) => row.sheet?.path === sheet?.path);
  const wouldBeSent = (path: string): boolean => {
    const label = basename(dirname(path));
    const isIt = (text: string | null): boolean => text !== null && barcodeKey(text) === barcodeKey(label);
    const row = rows.find(({ name, barcode }) => isIt(barcode) || isIt(name));
    if (sheet && !row) return false;
    const [name, barcode] = [row?.name ?? label, row?.barcode ?? barcodeInName(label)];
    return isChosen({ name, barcode, project: null, files: [{ path }] });
  };
  return absent
    .filter(({ path, sampleId }) => (sampleId === null ? wouldBeSent(path) : ids.has(sampleId)))
    .map(({ path }) => path);
}
