import type { Check } from '../../shared/diagnostics';
import { flawInWords } from '../lab-folder/documents';
import { rememberedId } from '../lab-folder/memory';
import { LabFolderAway, type Absence } from '../lab-folder/reach';
import { checkOf, codeOf, failed, passed, warning, type Finding } from './check';
import { withLedger } from './local-checks';
import type { Tools } from './ports';

const UNUSABLE = 'It cannot be used, so nothing is sent.';
const ON_PURPOSE = 'If it was emptied or replaced on purpose, run: readlift lab-folder --start-again';
const CONNECT = 'Connect its share. If it is there, ask IT to let this account read and write in it.';
const ADVICE: Partial<Record<Absence, string>> = {
  'id-missing': `Connect its share. ${ON_PURPOSE}`,
  'id-different': `Connect the right share. ${ON_PURPOSE}`,
  'id-unreadable': 'Update Readlift if the file is newer. Otherwise ask IT to restore it.',
};

export async function checkLabFolder(tools: Tools): Promise<Check[]> {
  const subject = tools.labFolder.path();
  return subject === null ? [] : [checkOf('lab-folder', { ...(await examine(tools, subject)), subject })];
}

async function examine({ labFolder, ledgerPath, inTime }: Tools, path: string): Promise<Finding> {
  try {
    const found = await inTime(() => labFolder.examine(knownId(ledgerPath, path)));
    if (!found.isExclusive) {
      return failed(
        'not-exclusive',
        'It does not create files exclusively, so two workstations could send one run.',
        'Choose a folder on an SMB or NFS share. One that is copied between computers will not do.',
      );
    }
    if (found.unreadable.length > 0) {
      return warning(
        'lab-file-unreadable',
        "A file among the workstations' heartbeats cannot be read.",
        'Update Readlift if the file is newer. Otherwise delete it: a workstation writes its own again.',
        found.unreadable.map((file) => `${flawInWords(file)}.`).join(' '),
      );
    }
    const works = 'It is writable, and of several creations of one file only one succeeded.';
    return passed(found.isStarted ? works : `${works} No workstation has used it yet.`);
  } catch (error) {
    return error instanceof LabFolderAway
      ? failed(
          `lab-folder-${error.why}`,
          UNUSABLE,
          ADVICE[error.why] ?? CONNECT,
          `That is because ${error.because}.`,
        )
      : failed(`lab-folder-${codeOf(error)}`, UNUSABLE, CONNECT, error);
  }
}

/** The doctor's engine has a stand-in for the ledger. */
function knownId(ledgerPath: string, path: string): string | null {
  try {
    return withLedger(ledgerPath, (ledger) => rememberedId(ledger, path));
  } catch {
    // The ledger's own check says why.
    return null;
  }
}
