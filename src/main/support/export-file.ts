/** The one writer of the files that people take away: receipts, exports, support bundles and templates. */
import { basename, dirname, join } from 'node:path';
import { replaceFile } from './atomic-file';
import { Failure, fileCause, systemCode, type FailureKind } from './errors';
import { realPath } from './files';
import { absolutePath } from './paths';
import { stat } from './shares/disk';

type Rules = { code: string; kind: FailureKind; mode?: number; replacesLinks?: boolean };

/** Each kind of export keeps the error code that it was first released with, since scripts may test for it. */
const EXPORTS = {
  audit: { code: 'export-failed', kind: 'input', mode: 0o600 },
  presets: { code: 'export-failed', kind: 'input' },
  outgoing: { code: 'export-failed', kind: 'input' },
  report: { code: 'export-failed', kind: 'input' },
  template: { code: 'template-not-saved', kind: 'input' },
  bundle: { code: 'bundle-not-saved', kind: 'failed', mode: 0o600 },
  // Receipts go unasked to shared folders, where a link must not lead the write elsewhere.
  receipt: { code: 'receipt-unwritable', kind: 'failed', replacesLinks: true },
} satisfies Record<string, Rules>;

const SEQUENCING_DATA = /\.(f(ast)?q|u?bam|cram|pod5|fast5)(\.\w+)?$/i;
const DATA_FOLDER_FILE = /^ledger\.sqlite|\.lock$|^(?!receipt-).*\.json$/i;

/**
 * Whole or not at all, and never over reads or Readlift's own files. It makes no folder: that could hide a share that
 * is away. Gives the full path.
 */
export async function saveExport(
  what: keyof typeof EXPORTS,
  given: string,
  content: Parameters<typeof replaceFile>[1],
): Promise<string> {
  const { code, kind, mode, replacesLinks }: Rules = EXPORTS[what];
  const path = absolutePath(given);
  const refusal = (cause: string): Failure =>
    new Failure(
      code,
      `${path} cannot be saved because ${cause}. Put that right, or choose another place.`,
      kind,
    );
  const target = await realPath(path).catch(() => path);
  const existing = await stat(target).catch(() => null);
  // A slip of the hand, or a wildcard, must not cost a specimen's reads.
  if (existing && [path, target].some((name) => SEQUENCING_DATA.test(name)))
    throw new Failure(
      'export-failed',
      `${path} is a file of reads, so nothing is saved over it. Choose another name.`,
      'input',
    );
  if (existing && !existing.isFile())
    throw refusal(existing.isDirectory() ? 'it is a folder' : 'it is not a plain file');
  if (await isDataFolderFile(target)) throw refusal('that is Readlift’s own data folder');
  await replaceFile(replacesLinks ? path : target, content, mode).catch((error: unknown) => {
    if (error instanceof Failure) throw error;
    throw refusal(systemCode(error) === 'ENOENT' ? 'there is no such folder' : fileCause(error));
  });
  return path;
}

async function isDataFolderFile(path: string): Promise<boolean> {
  if (!DATA_FOLDER_FILE.test(basename(path))) return false;
  return (await stat(join(dirname(path), 'ledger.sqlite')).catch(() => null)) !== null;
}
