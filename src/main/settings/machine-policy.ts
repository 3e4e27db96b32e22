import { isDeepStrictEqual } from 'node:util';
import { POLICY_BROKEN, TOO_OLD } from '../../shared/settings';
import type { Clock } from '../support/clock';
import { Emitter } from '../support/emitter';
import { Failure } from '../support/errors';
import type { Policy } from './policy';
import { readPolicy, type PolicyPlaces, type PolicyReading } from './policy-file';
import { isOlderThan, tooOldInWords } from './release';

const LOOKS_FOR_FILE = 20;
const LOOK_AGAIN_MS = 250;

/** The policy in force, as its file changes. */
export class MachinePolicy {
  readonly changed = new Emitter();
  private wasMissing = false;

  private constructor(
    private readonly places: PolicyPlaces,
    private reading: PolicyReading,
  ) {}

  static async open(places: PolicyPlaces): Promise<MachinePolicy> {
    return new MachinePolicy(places, await readPolicy(places));
  }

  get file(): string | null {
    return this.reading.file;
  }

  /** What is wrong with the file, in words that follow "because". */
  get cause(): string | null {
    return this.reading.cause;
  }

  /** While the file is broken, the last good policy that this process read. */
  get current(): Policy {
    return this.reading.policy;
  }

  /** Why nothing may be sent: the file is broken, or wants a later Readlift. */
  failure(): Failure | null {
    return failureOf(this.reading);
  }

  /** Why no request at all may be made. A Readlift that is only too old still settles its posts, and can update. */
  breakage(): Failure | null {
    return this.cause === null ? null : this.failure();
  }

  async refresh(): Promise<void> {
    const before = this.reading;
    const found = await readPolicy(this.places);
    // A slow read may have been overtaken by a later one.
    if (this.reading !== before) return;
    // A tool may replace the file by deleting it first, so one miss lifts no lock.
    const isFirstMiss = found.file !== before.file && this.isGone(found) && !this.wasMissing;
    this.wasMissing = isFirstMiss;
    const after = found.cause === null ? found : { ...found, policy: before.policy };
    if (isFirstMiss || isDeepStrictEqual(after, before)) return;
    this.reading = after;
    this.changed.emit();
  }

  /** For a start that finds no file where there was one: a tool may be replacing it. */
  async awaitFile(clock: Clock): Promise<void> {
    for (let look = 0; look < LOOKS_FOR_FILE && this.file === null; look++) {
      await clock.sleep(LOOK_AGAIN_MS);
      await this.refresh();
    }
  }

  private isGone({ file }: PolicyReading): boolean {
    return file === null || file === this.places.named;
  }
}

export function failureOf({ file, cause, policy }: PolicyReading): Failure | null {
  if (cause === null) return tooOld(policy);
  return new Failure(
    POLICY_BROKEN,
    `The policy file ${file ?? ''} cannot be used because ${cause}. Ask IT to correct it. Nothing is sent until then, and queued work is kept.`,
  );
}

function tooOld({ minimumVersion }: Policy): Failure | null {
  if (!isOlderThan(minimumVersion)) return null;
  return new Failure(
    TOO_OLD,
    `${tooOldInWords(minimumVersion)} Update it, or ask IT to. Nothing new is started until then, and queued work is kept.`,
  );
}

export function lockedFailure(code: string, subject: string): Failure {
  return new Failure(
    code,
    `${subject} is locked by your administrator. Ask IT to change the policy.`,
    'input',
  );
}
