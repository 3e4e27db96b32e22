/** Observes one run's claim, and takes it when `decide` says so. */
import type { Latest } from '../../../lab-folder/claims';
import { flawInWords } from '../../../lab-folder/documents';
import { LabFolderAway } from '../../../lab-folder/reach';
import { baseUrlOf } from '../../../settings/service-key';
import { digest } from '../../../submissions/repeats/identity';
import { requireOwner } from '../../folders/owner';
import type { WatchTools } from '../../ports';
import { NeedsFullLook, type Material } from '../apply';
import { isIdKey } from '../keys';
import type { ClaimFacts, ClaimKey } from '../observation';
import { allFiles, hasFile } from '../parts';
import type { InForce } from '../rules';
import type { WatchedRun } from '../run';

/** A holder lists a run as tended only a moment after it claims it, so a short absence from the list means nothing. */
const LEAST_NEGLECT_MS = 10_000;
/** A file that is being made can be read half written. */
const BEING_WRITTEN_MS = 5000;
const ASK_AGAIN = { leastMs: 250, mostMs: 15_000 };

/**
 * No path enters the key, since each workstation may mount the run elsewhere. Folders with other filters send other
 * samples of it, so each has a claim of its own.
 */
export function claimKeyOf(
  run: WatchedRun,
  runKey: string | null,
  { found, openPaths, rules, partial }: Material & { openPaths: ReadonlySet<string>; rules: InForce },
): ClaimKey | null {
  const files = allFiles(found);
  const isOfContent = run.kind !== 'instrument' || !isIdKey(runKey);
  if (isOfContent && files.length === 0) return null;
  const identity = isOfContent ? files.map(({ fingerprint }) => fingerprint).sort() : runKey;
  const filters = Object.values(rules.config.filters).map((patterns) =>
    patterns.map((pattern) => pattern.toLowerCase()).sort(),
  );
  const known = run.record.claim?.witness ?? null;
  const isKept = known !== null && (partial !== undefined || hasFile(found, known));
  const witness = isKept ? known : (files.find(({ path }) => !openPaths.has(path))?.fingerprint ?? null);
  return { key: digest([baseUrlOf(rules.folder.service), identity, filters]), witness, isOfContent };
}

export class ClaimObserver {
  /** The claim that was read last. */
  private last: { key: string; latest: Latest } | null = null;
  /** What is amiss with the claim, and since when by this process's own steady clock. */
  private amiss: { what: string; since: number } | null = null;

  constructor(private readonly tools: WatchTools) {}

  async read(looking: Material, key: string, formerKey = key): Promise<ClaimFacts> {
    const { claims } = this.tools;
    return this.unlessAway(async () => {
      const latest = await claims.latest(key);
      if (latest.state !== 'absent' || formerKey === key) return this.factsOf(looking, key, latest);
      const former = await this.factsOf(looking, formerKey, await claims.latest(formerKey));
      // A takeover that was cut short is made again.
      return former.is === 'mine' ? { is: 'free' } : { ...former, isOfFormer: true };
    });
  }

  /** The new claim carries the old one's plan from the start, so a crash now loses none of it. */
  async take(looking: Material & { rules: InForce }, key: string): Promise<ClaimFacts> {
    // One that could not send the run must not keep it from one that can.
    await requireOwner(this.tools, looking.rules.folder);
    const { claims, labFolder } = this.tools;
    const { key: readKey = key, latest } = this.last ?? {};
    const next = (latest?.generation ?? 0) + 1;
    const generation = readKey === key ? next : 1;
    const held = { plan: latest?.state === 'ok' ? latest.claim.plan : null, ending: null };
    return this.unlessAway(async () => {
      // If the run's key has changed, the claim under the old key is taken too, so that its holder stops when it wakes.
      const isWon =
        (await claims.take(readKey, next, held)) && (readKey === key || (await claims.take(key, 1, held)));
      if (!isWon) return { is: 'contested', askAgainMs: ASK_AGAIN.leastMs };
      return this.factsOf(looking, key, {
        state: 'ok',
        generation,
        claim: { holder: labFolder.me, ...held },
      });
    });
  }

  private async factsOf(looking: Material, key: string, latest: Latest): Promise<ClaimFacts> {
    const { claims, labFolder, takeover } = this.tools;
    this.last = { key, latest };
    if (latest.state === 'absent') return { is: 'free' };
    const { generation } = latest;
    if (latest.state === 'unreadable') {
      return this.lasting(`${latest.path} ${latest.digest}`) < BEING_WRITTEN_MS
        ? { is: 'contested', askAgainMs: ASK_AGAIN.leastMs }
        : { is: 'unreadable', cause: flawInWords(latest) };
    }
    const { holder, plan, ending } = latest.claim;
    const askAgainMs = Math.min(Math.max(takeover.ms / 10, ASK_AGAIN.leastMs), ASK_AGAIN.mostMs);
    if (ending) {
      if (looking.partial) throw new NeedsFullLook();
      const hasWitness = ending.witness === null || hasFile(looking.found, ending.witness);
      return { is: 'ended', ending, hasWitness, askAgainMs };
    }
    if (holder.id === labFolder.me.id) {
      const left = plan?.author.id === holder.id ? null : plan;
      looking.leftPlan = left;
      return { is: 'mine', generation, from: left?.author.name ?? null };
    }
    const [silentMs, tended] = await Promise.all([
      labFolder.heartbeats.silentFor(holder.id),
      claims.tendedBy(holder.id),
    ]);
    const neglectedMs = this.lasting(tended.includes(key) ? null : `${key} ${String(generation)}`);
    const isDeserted =
      (silentMs > 0 && silentMs >= takeover.ms) || neglectedMs >= Math.max(takeover.ms, LEAST_NEGLECT_MS);
    return { is: 'theirs', workstation: holder.name, isDeserted, askAgainMs };
  }

  /** For how many milliseconds the claim has had this same trouble. Null means none, and resets the time. */
  private lasting(what: string | null): number {
    const now = this.tools.clock.monotonic();
    if (this.amiss?.what !== what) this.amiss = what === null ? null : { what, since: now };
    return now - (this.amiss?.since ?? now);
  }

  private async unlessAway(observe: () => Promise<ClaimFacts>): Promise<ClaimFacts> {
    try {
      return await observe();
    } catch (error) {
      if (!(error instanceof LabFolderAway)) throw error;
      this.amiss = null;
      return { is: 'away', cause: error.message };
    }
  }
}
