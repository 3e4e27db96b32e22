import type { Step } from '../../step';

export const SOURCES: Step[] = [];
