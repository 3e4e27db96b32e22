import { z } from 'zod';

/** Any id that the window hands back to the main process. */
export const id = z.string().min(1).max(200);
