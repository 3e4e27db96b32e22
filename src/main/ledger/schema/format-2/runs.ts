import type { Step } from '../../step';

export const RUNS: Step[] = [];
