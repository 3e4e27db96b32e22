import type { Draft } from '../../../shared/draft';
import { errorsIn, type Problem } from '../../../shared/problem';
import { versionOf } from '../../reads/snapshot';
import { FILE_AWAY, filesOf } from './find-again';
import { stat } from '../../support/shares/disk';

const LOOK_EVERY_MS = 1500;
const AWAY = 'away';

/** Notices when a file that a draft finds fault with is copied again or comes back. */
export class RepairLookout {
  private faulty = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly onRepair: () => void) {}

  watch(draft: Draft, problems: readonly Problem[]): void {
    const codes = new Map(errorsIn(problems).map(({ path, code }) => [path, code]));
    const files = codes.size > 0 ? filesOf(draft).filter(({ path }) => codes.has(path)) : [];
    this.faulty = new Map(
      files.map((file) => [file.path, codes.get(file.path) === FILE_AWAY ? AWAY : versionOf(file)]),
    );
    this.lookLater();
  }

  close(): void {
    this.faulty.clear();
    clearTimeout(this.timer);
  }

  private lookLater(): void {
    if (this.faulty.size > 0) this.timer ??= setTimeout(() => void this.look(), LOOK_EVERY_MS).unref();
  }

  private async look(): Promise<void> {
    let isRepaired = false;
    for (const [path, before] of this.faulty)
      if ((isRepaired = before !== (await stat(path).then(versionOf, () => AWAY)))) break;
    this.timer = undefined;
    if (isRepaired) this.onRepair();
    else this.lookLater();
  }
}
