/** A manifest lists every sample of a run as one plan saw it: those in its analysis, and those in none. */
import { z } from 'zod';
import { isControl, runFacts, type RunFacts } from '../../shared/draft-sample';
import type { Found } from '../../shared/inputs';
import { SAMPLE_ROLES, UNSENT_OUTCOMES } from '../../shared/outcome';
import { metadataRow } from '../../shared/service/requests';
import type { SourceFile } from '../../shared/source-file';
import { flag, json } from '../ledger/columns';

const named = z.object({
  /** Its identity within its run. */
  id: z.string(),
  name: z.string(),
  barcode: z.string().nullable(),
  role: z.enum(SAMPLE_ROLES),
  metadata: json(metadataRow),
});

/** `stem` is its name at the service. */
export const sentSample = named.extend({ stem: z.string() });

export const unsentSample = named.extend({
  outcome: z.enum(UNSENT_OUTCOMES),
  code: z.string(),
  reason: z.string(),
  /** A sheet names it. */
  listed: flag,
});

export const provenance = z.object({
  run: json(runFacts).nullable(),
  roots: json(z.array(z.string())),
  sheets: json(z.array(z.string())),
  leftOut: json(z.array(z.object({ path: z.string(), code: z.string(), reason: z.string() }))),
  edits: json(z.array(z.string())),
});

export type SentSample = z.infer<typeof sentSample>;
export type UnsentSample = z.infer<typeof unsentSample>;
export type Provenance = z.infer<typeof provenance>;
export type Manifest = Provenance & { runKey: string; sent: SentSample[]; unsent: UnsentSample[] };

type Dated = Pick<SourceFile, 'mtimeMs' | 'fingerprint'>;

/** One control's files can go with many runs, so they identify none. */
export function runKeyOfFound({ run, samples, roots }: Found): string {
  const files = samples.flatMap((sample) => (isControl(sample) ? [] : sample.files));
  return runKeyOf(run, files, roots.join('\n'));
}

/** A run is known by its instrument's id. Other reads are known by their first file, which stays as a run grows or moves. */
export function runKeyOf(run: RunFacts | null, files: readonly Dated[], folder: string): string {
  if (run?.id) return `id ${run.id} ${run.flowCell ?? ''}`;
  const isEarlier = (a: Dated, b: Dated): boolean =>
    a.mtimeMs === b.mtimeMs ? a.fingerprint < b.fingerprint : a.mtimeMs < b.mtimeMs;
  const first = files.reduce<Dated | null>(
    (best, file) => (best && isEarlier(best, file) ? best : file),
    null,
  );
  return first ? `content ${first.fingerprint}` : `folder ${folder}`;
}
