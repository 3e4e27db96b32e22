/** A claim says which workstation uploads a run, and carries what another would need to finish it. */
import { z } from 'zod';
import { edit } from '../../shared/inputs';
import { chosenOptions } from '../../shared/options';
import { recipe } from '../../shared/privacy';
import { sheet } from '../../shared/sheet';
import { WATCH_MODES } from '../../shared/watch';
import type { Kind, Unreadable } from './documents';
import type { LabFolder } from './lab-folder';

const workstation = z.object({ id: z.string(), name: z.string() });

/** Those of a folder's rules that decide what is sent, and whether a person is asked first. */
export const claimedRules = z.object({
  options: chosenOptions,
  join: z.boolean(),
  mode: z.enum(WATCH_MODES),
  requireSheet: z.boolean(),
  requireControl: z.boolean(),
});

export const claimedPlan = z.object({
  /** Differs from the claim's holder after a takeover, until the new holder has adopted the plan. */
  author: workstation,
  /** The run's folder as the author mounts it. */
  path: z.string(),
  /** The fingerprint of one of the run's files, which tells it from another run that has the same id. */
  witness: z.string().nullable(),
  rules: claimedRules,
  /** Whole, since it may lie on the author's own disk. */
  sheet: z.object({ fingerprint: z.string(), isAttached: z.boolean(), content: sheet }).nullable(),
  /** By the run's part. */
  edits: z.record(z.string(), z.array(edit)),
  recipe: recipe.nullable(),
  approval: z.object({ content: z.string().nullable(), waived: z.array(z.string()) }).nullable(),
  submitNow: z.boolean(),
  /** A fingerprint from each sample of the run's analyses that have a job, or that a person cancelled. */
  settled: z.array(z.string()),
  /** Why no other workstation may finish it unasked. */
  obstacle: z.string().nullable(),
});

const claimEnding = z.object({
  outcome: z.enum(['sent', 'dismissed', 'cancelled']),
  workstation: z.string(),
  jobIds: z.array(z.string()),
  /** The size of the run's reads. `witness` is the fingerprint of one of its files. */
  bytes: z.number().nullable(),
  witness: z.string().nullable(),
});

const claim = z.object({ holder: workstation, plan: claimedPlan.nullable(), ending: claimEnding.nullable() });

export type ClaimedRules = z.infer<typeof claimedRules>;
export type ClaimedPlan = z.infer<typeof claimedPlan>;
export type ClaimEnding = z.infer<typeof claimEnding>;
export type Claim = z.infer<typeof claim>;

/** The newest generation, which is the one in force. */
export type Latest =
  | { state: 'absent'; generation: 0 }
  | { state: 'ok'; generation: number; claim: Claim }
  | (Unreadable & { generation: number });

const CLAIM: Kind<Claim> = { name: 'claims', version: 1, schema: claim };
/**
 * Each workstation's list of the runs that it is working on. A heartbeat is not enough: a live one may have stopped
 * watching a run's folder.
 */
const TENDED: Kind<string[]> = { name: 'tended', version: 1, schema: z.array(z.string()), listed: true };

const GENERATIONS_A_TRIP = 3;

const claimFileKey = (key: string, generation: number): string => `${key} ${String(generation)}`;

/** Nobody writes another's file: a takeover is the exclusive creation of the next generation. */
export class Claims {
  constructor(private readonly folder: LabFolder) {}

  async latest(key: string): Promise<Latest> {
    let latest: Latest = { state: 'absent', generation: 0 };
    for (;;) {
      const first: number = latest.generation + 1;
      const keys = Array.from({ length: GENERATIONS_A_TRIP }, (_, step) => claimFileKey(key, first + step));
      for (const [step, found] of (await this.folder.readAll(CLAIM, keys)).entries()) {
        const generation = first + step;
        if (found.state === 'ok') latest = { state: 'ok', generation, claim: found.value };
        else if (found.state === 'unreadable') latest = { ...found, generation };
      }
      if (latest.generation < first + GENERATIONS_A_TRIP - 1) return latest;
    }
  }

  /** False if another workstation was first. */
  async take(key: string, generation: number, held: Omit<Claim, 'holder'>): Promise<boolean> {
    const { folder } = this;
    return (await folder.create(CLAIM, claimFileKey(key, generation), { holder: folder.me, ...held })).won;
  }

  /** Only for a generation that this workstation took. */
  update(key: string, generation: number, held: Omit<Claim, 'holder'>): Promise<void> {
    return this.folder.write(CLAIM, claimFileKey(key, generation), { holder: this.folder.me, ...held });
  }

  tend(keys: string[]): Promise<void> {
    return this.folder.write(TENDED, this.folder.me.id, keys);
  }

  async tendedBy(workstationId: string): Promise<string[]> {
    const found = await this.folder.read(TENDED, workstationId);
    return found.state === 'ok' ? found.value : [];
  }
}
