import {
  REMOTE_LABELS,
  REMOTE_TARGETS,
  type RemotePatch,
  type RemoteTarget,
  type RemoteView,
} from '../../../shared/remote-alerts';
import { Chore } from '../../support/chore';
import { Emitter } from '../../support/emitter';
import { Failure } from '../../support/errors';
import { AddressFile, checkAddresses, hostOf, patched, type Addresses } from './addresses';
import { bodyFor } from './body';
import { call } from './call';
import { Heartbeat, HEARTBEAT_TICK_MS } from './heartbeat';
import type { RemotePorts } from './ports';
import { Webhook } from './webhook';

const BACKSTOP_MS = 10_000;

/** The webhook and the heartbeat, as the window and the command line use them. */
export class RemoteAlerts {
  /** What `view` gives has changed. */
  readonly changed = new Emitter();
  private readonly file: AddressFile;
  /** An address from a flag has its own cursor in the alerts, so the app can go on posting to the saved one. */
  private readonly webhooks: Record<'saved' | 'given', Webhook>;
  private readonly chores: Record<'post' | 'beat', Chore>;
  private given: RemotePatch = {};

  constructor(
    private readonly ports: RemotePorts,
    home: string,
  ) {
    const { notices, folders, log } = ports;
    this.file = new AddressFile(home);
    const webhook = (kind: 'saved' | 'given'): Webhook =>
      new Webhook(ports, home, `webhook-${kind}`, () => {
        const { notifyUrl: url, problemsOnly, kind: inUse } = this.inForce();
        return url !== null && kind === inUse ? { url, problemsOnly } : null;
      });
    this.webhooks = { saved: webhook('saved'), given: webhook('given') };
    const webhooks = Object.values(this.webhooks);
    const heartbeat = new Heartbeat(ports, home, () => this.inForce().heartbeatUrl);
    const { post, beat } = (this.chores = {
      post: new Chore({ name: 'Posting the alerts', everyMs: BACKSTOP_MS, log }, async (signal) => {
        for (const own of webhooks) await own.catchUp(signal);
      }),
      beat: new Chore({ name: 'The heartbeat', everyMs: HEARTBEAT_TICK_MS, log }, (signal) =>
        heartbeat.beat(signal),
      ),
    });
    notices.unrecorded.on((notice) => {
      for (const own of webhooks) own.add(notice);
      post.nudge();
    });
    for (const news of [this.changed, notices.changed, ...webhooks.map(({ due }) => due)]) {
      news.on(() => {
        post.nudge();
      });
    }
    for (const news of [this.changed, folders.changed]) {
      news.on(() => {
        beat.nudge();
      });
    }
    for (const { changed } of webhooks) {
      changed.on(() => {
        this.changed.emit();
      });
    }
  }

  view(): RemoteView {
    const { notifyUrl, heartbeatUrl, problemsOnly, fault } = this.inForce();
    return {
      hosts: {
        notifyUrl: notifyUrl && hostOf(notifyUrl),
        heartbeatUrl: heartbeatUrl && hostOf(heartbeatUrl),
      },
      problemsOnly,
      failure: fault ?? this.webhooks.saved.failure() ?? this.webhooks.given.failure(),
    };
  }

  /** Lays a command's flags over what is saved, for this process only. */
  use(given: RemotePatch): void {
    checkAddresses(given);
    this.given = given;
  }

  /** Alerts that are waiting go to the address that replaces theirs. */
  async save(patch: RemotePatch): Promise<RemoteView> {
    checkAddresses(patch);
    const { saved } = this.webhooks;
    const { before, after } = await this.file.update((addresses) => {
      if (addresses.notifyUrl === null && patch.notifyUrl) {
        // An event that became a notice only later would not be skipped.
        this.ports.notices.catchUp();
        saved.skipHistory();
      }
      return patched(addresses, patch);
    });
    if (before.notifyUrl !== after.notifyUrl) saved.forgetTrouble();
    this.audit(before, after);
    this.changed.emit();
    return this.view();
  }

  /** Gives the host that took it. */
  async test(target: RemoteTarget): Promise<string> {
    const { [target]: url, kind, fault: damage } = this.inForce();
    const label = REMOTE_LABELS[target].toLowerCase();
    if (url === null)
      throw new Failure('no-address', damage ?? `No ${label} is saved. Enter one first.`, 'input');
    const signal = { type: 'test', code: null, time: new Date().toISOString() } as const;
    const fault = await call(this.ports.transport, url, target === 'notifyUrl' ? bodyFor(url, signal) : null);
    if (fault) throw new Failure('test-failed', `The test of the ${label} failed. ${fault.message}`);
    if (target === 'notifyUrl' && kind === 'saved') this.webhooks.saved.forgetTrouble();
    this.chores.post.nudge();
    return hostOf(url);
  }

  start(): void {
    for (const chore of Object.values(this.chores)) chore.start();
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.chores).map((chore) => chore.stop()));
    for (const webhook of Object.values(this.webhooks)) webhook.release();
  }

  private inForce(): Addresses & { kind: 'saved' | 'given'; fault: string | null } {
    const { saved, fault } = this.file.read();
    const addresses = patched(saved, this.given);
    return { ...addresses, kind: addresses.notifyUrl === saved.notifyUrl ? 'saved' : 'given', fault };
  }

  private audit(before: Addresses, after: Addresses): void {
    const told = (value: string | boolean | null) => (typeof value === 'string' ? '(withheld)' : value);
    for (const key of [...REMOTE_TARGETS, 'problemsOnly'] as const) {
      if (before[key] === after[key]) continue;
      const data = { key, from: told(before[key]), to: told(after[key]) };
      this.ports.ledger.record({ type: 'setting-changed', data });
    }
  }
}
