import type { Step } from '../../step';

export const DRAFTS: Step[] = [];
