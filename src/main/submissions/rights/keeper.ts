/** Takes a submission's rights in the lab folder, and sees to it that each ends with a job or is given back. */
import PQueue from 'p-queue';
import { z } from 'zod';
import { LabFolderAway } from '../../lab-folder/reach';
import * as files from '../../lab-folder/rights';
import type { Holder, Right, Taken } from '../../lab-folder/rights';
import { json } from '../../ledger/columns';
import { messageOf } from '../../support/errors';
import type { Rights, Tools } from '../ports';
import { RIGHT_TAKEN } from '../status';
import { specimensOfSubmission } from './specimens';
import { allKeysOf, verdictOn, type Specimen, type Verdict } from './verdict';

const LOOK_AGAIN_MS = 3000;

const takenRow = z.object({ id: z.string(), keys: json(z.array(z.string())) });

/** Only the process with the engine lock may take or tidy. */
export class RightsKeeper implements Rights {
  private readonly atGate = new Set<string>();
  /** One at a time, so that rights are never given back while they are being taken. */
  private readonly turns = new PQueue({ concurrency: 1 });
  private isLooking = false;
  private nextLook = 0;

  constructor(private readonly tools: () => Tools) {}

  mayHold(id: string): boolean {
    return this.unfinished().some((row) => row.id === id);
  }

  hasWork(): boolean {
    return this.tools().labFolder.isSet() && this.unfinished().length > 0;
  }

  async ofOthers(specimens: readonly Specimen[]): Promise<Map<string, Taken>> {
    const keys = specimens.flatMap(allKeysOf);
    return this.foreign(await files.lookUp(this.tools().labFolder, keys));
  }

  async verdictOn(id: string): Promise<Verdict> {
    return this.tools().labFolder.isSet() ? (await this.survey(id)).verdict : { type: 'free' };
  }

  async withRights(id: string, post: () => Promise<void>): Promise<void> {
    if (!this.tools().labFolder.isSet()) return post();
    try {
      if (await this.turns.add(() => this.take(id))) await post();
    } finally {
      this.atGate.delete(id);
      await this.tidy();
    }
  }

  /** What cannot be done now stays in the ledger for a later try. */
  async tidy(): Promise<void> {
    await this.unlessAway(() => this.turns.add(() => this.finishAll()));
  }

  /**
   * Tidies, and lifts each hold on another workstation's right once its outcome is known. Calls that come too soon do
   * nothing.
   */
  look(): void {
    const now = this.tools().transfer.clock.monotonic();
    if (this.isLooking || now < this.nextLook || !this.tools().labFolder.isSet()) return;
    [this.isLooking, this.nextLook] = [true, now + LOOK_AGAIN_MS];
    void this.tidy()
      .then(() => this.unlessAway(() => this.liftHolds()))
      .finally(() => (this.isLooking = false));
  }

  private async survey(id: string) {
    const tools = this.tools();
    const { ledger, store, samples, labFolder } = tools;
    const { again } = store.get(id).status;
    // An interim must not stand in the way of its run's final analysis.
    const specimens = samples.isInterim(id) ? [] : await specimensOfSubmission(tools, id);
    const asked = `asked ${id} ${String(ledger.events(['send-anyway'], { submissionId: id }).length)}`;
    const taken = await files.lookUp(labFolder, again ? [asked] : specimens.flatMap(allKeysOf));
    const verdict = verdictOn(again ? [] : specimens, this.foreign(taken));
    return { specimens, asked: again ? asked : null, taken, verdict };
  }

  private async take(id: string): Promise<boolean> {
    const { ledger, store, labFolder, transfer } = this.tools();
    // An earlier submission's rights must not pass for this one's, and then be given back.
    await this.finishAll();
    const { specimens, asked, taken, verdict } = await this.survey(id);
    if (verdict.type !== 'free') return false;

    const { name, owner } = store.get(id);
    const takenAt = new Date(transfer.clock.now()).toISOString();
    const bare = {
      ...this.holder(id),
      workstation: labFolder.me.name,
      email: owner.email,
      name,
      takenAt,
      wholes: [],
    };
    const rightsTo = (keysOf: (specimen: Specimen) => string[]) =>
      new Map<string, Right>(
        specimens.flatMap((own) => keysOf(own).map((key) => [key, { ...bare, wholes: own.wholes }])),
      );
    const needed = asked === null ? rightsTo(({ keys }) => keys) : new Map<string, Right>([[asked, bare]]);
    for (const key of taken.keys()) needed.delete(key);
    // A repeat that a person asked for needs no sample's right, but others should learn of it too.
    const wanted = rightsTo((own) => [...own.traces, ...(asked === null ? [] : allKeysOf(own))]);

    this.atGate.add(id);
    ledger.durably(() => {
      const before = this.unfinished().find((row) => row.id === id)?.keys ?? [];
      const keys = JSON.stringify([...new Set([...before, ...needed.keys(), ...wanted.keys()])]);
      ledger.run('INSERT OR REPLACE INTO rights_taken VALUES (?, ?)', id, keys);
    });
    if (!(await files.takeAll(labFolder, needed))) return false;
    await files.takeFree(labFolder, wanted);
    return true;
  }

  private async finishAll(): Promise<void> {
    const { ledger, store, labFolder } = this.tools();
    for (const { id, keys } of this.unfinished()) {
      const { state, jobId, jobsBeforePost } = store.get(id).status;
      if (jobId !== null) {
        const [post] = ledger.events(['submitted', 'link'], { submissionId: id });
        await files.recordJob(labFolder, this.holder(id), {
          jobId,
          sentAt: post?.time ?? store.get(id).createdAt,
        });
      } else if (this.atGate.has(id)) continue;
      else if (jobsBeforePost === null) await files.giveBack(labFolder, this.holder(id), keys);
      // A post whose outcome never became clear keeps its rights, even once it is cancelled.
      else if (state !== 'cancelled') continue;
      ledger.durably(() => ledger.run('DELETE FROM rights_taken WHERE submission_id = ?', id));
    }
  }

  private async liftHolds(): Promise<void> {
    const { store } = this.tools();
    for (const { id } of store.open().filter(({ status }) => status.hold?.code === RIGHT_TAKEN)) {
      const { type } = await this.verdictOn(id);
      if (type === 'free' || type === 'sent') store.apply(id, { type: 'right-settled' });
    }
  }

  private foreign(taken: ReadonlyMap<string, Taken>): Map<string, Taken> {
    const { store, labFolder } = this.tools();
    const isKnown = (found: Taken): boolean => {
      if (found.state !== 'taken' || !store.has(found.right.submissionId)) return false;
      // A ledger that was restored from a backup has the submission, but not its job.
      return found.outcome
        ? store.get(found.right.submissionId).status.jobId === found.outcome.jobId
        : found.right.workstationId === labFolder.me.id;
    };
    return new Map([...taken].filter(([, found]) => !isKnown(found)));
  }

  private holder(submissionId: string): Holder {
    return { workstationId: this.tools().labFolder.me.id, submissionId };
  }

  private unfinished(): z.infer<typeof takenRow>[] {
    return this.tools().ledger.all(takenRow, 'SELECT submission_id AS id, keys FROM rights_taken');
  }

  private async unlessAway(work: () => Promise<void>): Promise<void> {
    await work().catch((error: unknown) => {
      if (!(error instanceof LabFolderAway))
        this.tools().log.warn('The rights to post could not be seen to', { cause: messageOf(error) });
    });
  }
}
