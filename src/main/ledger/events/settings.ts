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
  'too-old': policy,
  'update-agreed': z.looseObject({ from: z.string(), to: z.string(), process: z.string(), at: z.number() }),
  'update-abandoned': z.looseObject({ message: z.string() }),
  'host-index-added': hostIndex,
  'host-index-removed': hostIndex,
};
