import { z } from 'zod';

const missed = z.looseObject({
  sample: z.string(),
  barcode: z.string().nullable(),
  role: z.string().optional(),
  outcome: z.string(),
  reason: z.string().nullable(),
});

export const SAMPLE_EVENTS = {
  'samples-not-sent': z.looseObject({ samples: z.array(missed), passed: z.number().optional() }),
  'qc-overridden': z.looseObject({ reason: z.string(), samples: z.array(z.string()) }),
};
