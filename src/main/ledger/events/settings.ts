import { z } from 'zod';

const policy = z.looseObject({
  file: z.string().nullable(),
  digest: z.string().nullable(),
  message: z.string(),
});

export const SETTING_EVENTS = {
  'setting-changed': z.looseObject({ key: z.string(), from: z.unknown(), to: z.unknown() }),
  'policy-changed': policy,
  'policy-broken': policy,
};
