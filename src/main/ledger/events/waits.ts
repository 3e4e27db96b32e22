import { z } from 'zod';

const alert = z.looseObject({
  path: z.string().nullable(),
  code: z.string(),
  title: z.string(),
  message: z.string(),
});

export const WAIT_EVENTS = {
  overdue: alert,
  'notify-failing': alert.pick({ code: true, message: true }),
  /** A person has seen news that nothing can mend. */
  acknowledged: z.looseObject({ code: z.string(), message: z.string() }),
  /** `wasTold`: a person was told while the ledger could not be written. */
  'disk-low': alert.extend({ wasTold: z.boolean() }),
};
