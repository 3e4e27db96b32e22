/** The part of the window's contract for the lab folder. A path comes from the picker, never from the page. */
import { z } from 'zod';
import type { WorkstationView } from '../lab';

export const LAB_CHANNELS = {
  'lab:view': z.undefined(),
  'lab:workstations': z.undefined(),
  'lab:change': z.strictObject({ action: z.enum(['choose', 'stop', 'start-again']) }),
} as const;

export type LabReplies = {
  /** `isReplaced`: it answers, but is not the folder that this workstation knew. */
  'lab:view': { path: string | null; problem: string | null; isReplaced: boolean };
  'lab:workstations': WorkstationView[];
  'lab:change': undefined;
};
