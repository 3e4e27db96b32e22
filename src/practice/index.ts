export { writeExampleRun } from './example-run';
export { PRACTICE_HOST, writeHostGenome } from './made-up-host';
export { startMinknowRun } from './minknow-run';
export { PAST_JOBS, type PracticeOptions } from './options';
export { startPractice, type Practice, type ReceivedJob } from './start';
