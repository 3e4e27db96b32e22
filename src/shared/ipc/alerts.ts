/** The part of the window's contract for the webhook and the heartbeat. An address goes in and never comes back. */
import { z } from 'zod';
import { REMOTE_TARGETS, remotePatch, type RemoteView } from '../remote-alerts';

export const ALERT_CHANNELS = {
  'alerts:view': z.undefined(),
  'alerts:save': remotePatch,
  'alerts:test': z.strictObject({ target: z.enum(REMOTE_TARGETS) }),
} as const;

export type AlertReplies = {
  'alerts:view': RemoteView;
  'alerts:save': RemoteView;
  /** The host that took it. */
  'alerts:test': string;
};
