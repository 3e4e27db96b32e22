import { randomUUID } from 'node:crypto';
import type { SentElsewhere } from '../../../src/shared/lab';

/** An entry of another workstation's journal. */
export function entryOf(name: string, samples = ['P-7']): SentElsewhere {
  const counts = { reads: 1200, bases: 90_000, meanQuality: 20, hostReads: null };
  return {
    submissionId: randomUUID(),
    workstation: 'BENCH-2',
    email: 'night@example.org',
    sentAt: new Date().toISOString(),
    service: 'https://service.example.org',
    jobId: randomUUID(),
    jobStatus: 'success',
    name,
    codedName: null,
    interim: false,
    correction: null,
    runKey: name,
    run: null,
    samples: samples.map((id) => ({
      id,
      name: id,
      remoteName: id,
      barcode: null,
      role: 'sample',
      unsent: null,
      ...counts,
    })),
  };
}
