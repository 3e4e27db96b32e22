import { z } from 'zod';

const policy = z.looseObject({
  file: z.string().nullable(),
  digest: z.string().nullable(),
  message: z.string(),
});

const hostIndex = z.looseObject({ name: z.string(), sha256: z.string() });

export const SETTING_EVENTS = {
  'setting-changed': z.looseObject({ key: z.string(), from: z.unknown(), to: z.unknown() }),
  'policy-changed': policy,
  'policy-broken': policy,
  'host-index-added': hostIndex,
  'host-index-removed': hostIndex,
};
