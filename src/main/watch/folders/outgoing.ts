import type { OutgoingReport } from '../../../shared/outgoing';
import { outgoingOfDrafts, protectionOf } from '../../intake/drafts/outgoing';
import { messageOf } from '../../support/errors';
import type { WatchTools } from '../ports';
import { readNow } from '../runs/review';
import { accountFor } from './owner';
import type { Folder } from './store';

/** The newest runs may have no reads yet, or have been moved away. */
const RUNS_TRIED = 3;

/** Plans the folder's newest run as the watcher would. Nothing is remembered or sent. */
export async function outgoingOfFolder(tools: WatchTools, saved: Folder): Promise<OutgoingReport> {
  const { drafts, rules, runs, settings } = tools;
  const folder = rules.folder(saved);
  const options = { ...folder.config.options, ...settings.policy.current.options };
  const report = {
    subject: `Watched folder ${folder.path}`,
    rules: protectionOf(options, null, drafts.foresight.privacy().hosts),
  };
  const signedIn = await accountFor(tools, folder, false).catch(messageOf);
  const alone = (cause: string): OutgoingReport => ({
    ...report,
    basis: `These are the folder’s rules alone. ${cause}`,
    warnings: [],
    analyses: [],
  });
  if (typeof signedIn === 'string') return alone(signedIn);
  for (const run of runs.newest(folder.id, RUNS_TRIED)) {
    const reading = await readNow(tools, run).catch(() => null);
    if (!reading) continue;
    const found = await outgoingOfDrafts(reading.drafts, drafts.contextFor(signedIn.account), {
      checker: tools.checker,
      foresight: drafts.foresight,
    });
    const basis = `This is the run ${run.record.name} under the folder’s rules as they are now, before any limits on reads. What was sent is on its receipt.`;
    if (found.analyses.length > 0) return { ...report, ...found, basis };
  }
  return alone('Names, metadata and a header appear here once it has a run with reads to send.');
}
