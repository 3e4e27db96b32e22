import { z } from 'zod';

const user = z.looseObject({ service: z.string(), userId: z.string(), email: z.string() });
const warning = user.extend({ message: z.string() });

export const ACCOUNT_EVENTS = {
  'signed-in': user,
  'signed-out': user,
  'sign-in-needed': warning,
  'sign-in-ending': warning,
  'credits-low': warning,
};
