import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { SettingsPatch } from '../../shared/settings';
import type { Engine, EnginePorts } from '../engine';
import { findHome } from '../support/home';
import { cacheCompiledCode } from './compile-cache';
import { EXIT, Stopped } from './exit';
import { isPracticeHome } from './practice-home';
import type { Output } from './terminal/output';

/** The ledger survives a kill at any moment, so a slow close is cut short rather than waited for. */
const CLOSE_WITHIN_MS = 1500;

/** One call of the command line: what every command is handed. */
export class Invocation {
  readonly home = findHome(process.env);
  exitCode: number = EXIT.done;
  /** Prints the result as far as it got, when the command fails or is stopped before its end. */
  printResultSoFar: (() => void) | null = null;

  private readonly stopper = new AbortController();
  private readonly closers: (() => Promise<void>)[] = [];
  private opened: Promise<Engine> | null = null;

  /** Rejects once the command has to end, whatever it is waiting for. */
  readonly stopped = new Promise<never>((_, reject) => {
    this.signal.addEventListener('abort', () => {
      const reason: unknown = this.signal.reason;
      reject(reason instanceof Error ? reason : new Error(String(reason)));
    });
  });

  constructor(
    readonly output: Output,
    private readonly workerUrl: URL,
  ) {}

  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  get workerPath(): string {
    return fileURLToPath(this.workerUrl);
  }

  stop(reason: unknown): void {
    this.stopper.abort(reason);
  }

  /** Counts from the start of the process. */
  stopAfter(seconds: number | undefined): void {
    if (seconds === undefined) return;
    setTimeout(
      () => {
        this.stop(new Stopped('timeout'));
      },
      Math.max(0, seconds * 1000 - performance.now()),
    );
  }

  /** Loaded at first use, so that help and usage errors need neither the time nor a data folder. */
  async engine(flags?: SettingsPatch): Promise<Engine> {
    const isFirstUse = this.opened === null;
    const engine = await (this.opened ??= this.openEngine(flags));
    const { policy } = engine.settings;
    const [broken, tooOld] = [policy.breakage(), policy.failure()];
    if (broken) throw broken;
    if (tooOld && isFirstUse) this.output.note(tooOld.message);
    return engine;
  }

  /** For a command that can only start new work, which a Readlift that is too old refuses. */
  async sendingEngine(flags?: SettingsPatch): Promise<Engine> {
    const engine = await (this.opened ??= this.openEngine(flags));
    const failure = engine.settings.policy.failure();
    if (failure) throw failure;
    return engine;
  }

  /** For a command that only looks at this machine, and so works under a broken policy too. */
  localEngine(ports?: Pick<EnginePorts, 'ledger'>): Promise<Engine> {
    return (this.opened ??= this.openEngine(undefined, ports));
  }

  /** An engine apart from the command's own, with an empty ledger in memory. */
  async standInEngine(flags?: SettingsPatch): Promise<Engine> {
    const { standInLedger } = await import('../diagnostics/stand-in-ledger');
    return this.openEngine(flags, { ledger: standInLedger() });
  }

  onClose(closer: () => Promise<void>): void {
    this.closers.push(closer);
  }

  async close(): Promise<void> {
    await Promise.race([Promise.allSettled(this.closers.map((close) => close())), delay(CLOSE_WITHIN_MS)]);
  }

  private async openEngine(flags?: SettingsPatch, ports?: Pick<EnginePorts, 'ledger'>): Promise<Engine> {
    cacheCompiledCode(this.home);
    const [{ openEngine }, { openConfFile }] = await Promise.all([
      import('../engine'),
      import('../settings/settings-file'),
    ]);
    const engine = await openEngine({
      home: this.home,
      env: process.env,
      flags,
      openSettingsFile: openConfFile,
      workerPath: this.workerPath,
      isPractice: isPracticeHome(this.home),
      ...ports,
    });
    let closing: Promise<void> | undefined;
    const close = (): Promise<void> => (closing ??= engine.close());
    this.onClose(close);
    engine.outdated.on((failure) => {
      this.stop(failure);
    });
    const { settings } = engine;
    this.output.note(...settings.overruled());
    settings.policy.changed.on(() => {
      this.output.note(
        settings.policy.failure()?.message ?? 'The policy has changed.',
        ...settings.overruled(),
      );
    });
    return { ...engine, close };
  }
}
