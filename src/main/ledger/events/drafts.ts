import { z } from 'zod';

const preset = z.looseObject({ name: z.string() });

export const DRAFT_EVENTS = {
  'put-back': z.looseObject({ draftId: z.string(), name: z.string(), paths: z.array(z.string()) }),
  'preset-added': preset,
  'preset-changed': preset,
  'preset-removed': preset,
};
