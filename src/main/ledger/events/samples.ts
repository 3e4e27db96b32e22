import { z } from 'zod';

const missed = z.looseObject({
  sample: z.string(),
  barcode: z.string().nullable(),
  outcome: z.string(),
  reason: z.string().nullable(),
});

export const SAMPLE_EVENTS = {
  'samples-not-sent': z.looseObject({ samples: z.array(missed) }),
};
