/** Alerts that leave the computer, and its heartbeat. The addresses are secrets, so only their hosts are ever shown. */
import { z } from 'zod';

/** Null removes an address, and what is not given stays. */
export const remotePatch = z
  .strictObject({
    notifyUrl: z.string().nullable(),
    heartbeatUrl: z.string().nullable(),
    problemsOnly: z.boolean(),
  })
  .partial();
export type RemotePatch = z.infer<typeof remotePatch>;

export const REMOTE_TARGETS = ['notifyUrl', 'heartbeatUrl'] as const;
export type RemoteTarget = (typeof REMOTE_TARGETS)[number];

export const REMOTE_LABELS: Record<RemoteTarget, string> = {
  notifyUrl: 'Webhook address',
  heartbeatUrl: 'Heartbeat address',
};

export type RemoteView = {
  hosts: Record<RemoteTarget, string | null>;
  problemsOnly: boolean;
  /** Why alerts are not getting through, while that lasts. */
  failure: string | null;
};
