import type { Step } from '../../step';

export const SUBMISSIONS: Step[] = [];
