import { snapshot } from '../../reads/snapshot';
import { Failure } from '../../support/errors';
import { confirmUnchanged } from '../../transfer/unchanged';
import { compareSources } from '../send/compare-sources';
import { judgeReads } from '../send/judge-reads';
import { confirmChecksums } from './checksums';
import type { Work } from '../ports';
import { nothingLeft } from '../stage/emptied';
import { SHEET_CHANGED } from '../status';

/** Below this, starting a thread takes longer than looking at each file from here. */
const MANY_SOURCES = 50;

/** Lets the gate's threads start during a wait for the service. Its look at the files still comes last. */
export function warmUpGate({ checker, transfer, id }: Work): void {
  const { files } = transfer.store.totals(id);
  if (files >= MANY_SOURCES) checker.warmUp(files);
}

/**
 * The one gate before a post: every source is sealed, stored, unchanged and has a recorded passing check, and
 * the submission is approved. Gives the file ids, or null when work remains. Throws when a source or the sheet
 * has changed, or sources disagree with each other, with their sample or with the instrument's checksums.
 */
export async function passGate(work: Work): Promise<string[] | null> {
  const { transfer, id } = work;
  // Sources can only be compared once all are checked, and one that was touched loses its check.
  const isChecked = (): boolean => transfer.store.sources.unchecked(id).length === 0;
  const wasChecked = isChecked();
  const [touched] = await Promise.all([touchedUploads(work), compareSources(work, work.signal)]);
  for (const uploadId of touched) {
    const upload = transfer.store.get(uploadId);
    const { sha256, reused } = upload;
    // A reused file passed this gate before, and its source may have been archived since.
    if (sha256 !== null && !reused)
      await confirmUnchanged(transfer, uploadId, transfer.store.contentOf(upload), sha256, work.signal);
  }
  await judgeReads(work, id);
  if (transfer.store.isAllStored(id)) await confirmChecksums(work);
  await confirmSheet(work);
  const { status } = work.store.get(id);
  const fileIds = transfer.store.finalFileIds(id);
  const isWhole = status.sealed && fileIds.length > 0 && fileIds.length === transfer.store.totals(id).files;
  if (!(isWhole && status.approved && wasChecked && isChecked())) return null;
  const sent = fileIds.filter((fileId) => fileId !== null);
  if (sent.length === 0) throw nothingLeft(work, id);
  return sent;
}

/**
 * Throws if the sheet was edited after it named the samples, as the edit may correct a name. A missing sheet passes.
 */
async function confirmSheet({ store, id }: Work): Promise<void> {
  const { sheet } = store.get(id).status;
  const now = sheet && (await snapshot(sheet.path).catch(() => null));
  if (!now || now.fingerprint === sheet.fingerprint) return;
  throw new Failure(
    SHEET_CHANGED,
    `${sheet.path} changed after the samples were named from it, so no analysis was made. If it was corrected for this run, cancel, and send the run with it (Review, under Watched folders). Otherwise retry, to keep the names as they were.`,
  );
}

/** The uploads that need a closer look: among many, those with a source that is not exactly as recorded. */
async function touchedUploads({ transfer, checker, id, signal }: Work): Promise<Set<number>> {
  const touched = new Set<number>();
  let seen = 0;
  for (const sources of transfer.store.sources.inPages(id)) {
    seen += sources.length;
    const paths = sources.map(({ path }) => path);
    const found = seen < MANY_SOURCES ? [] : await checker.snapshots(paths, signal);
    for (const [index, { uploadId, fingerprint, mtimeMs, ctimeMs }] of sources.entries()) {
      const now = found[index];
      if (now?.fingerprint !== fingerprint || now.mtimeMs !== mtimeMs || now.ctimeMs !== ctimeMs)
        touched.add(uploadId);
    }
  }
  return touched;
}
