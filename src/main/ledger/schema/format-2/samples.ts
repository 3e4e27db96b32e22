import type { Step } from '../../step';

export const SAMPLES: Step[] = [];
