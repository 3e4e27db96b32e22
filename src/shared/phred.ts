/** Apart from the schemas, so that the threads that check reads start without loading those. */
export const phredOf = (errorRate: number): number => Math.max(0, -10 * Math.log10(errorRate));
