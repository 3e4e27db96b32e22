import type { Step } from '../../step';

export const RESULTS: Step[] = [];
