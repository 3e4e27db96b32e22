/** What a submission was planned from, kept so that it can be a draft again. */
import { gunzipSync, gzipSync } from 'node:zlib';
import { z } from 'zod';
import { inputs, type Inputs } from '../../../shared/inputs';
import type { Tools } from '../ports';

/** A run's paths are much alike, so the quickest level takes away most of their bulk. */
const LEVEL = 1;

export function keepInputs({ ledger }: Tools, id: string, kept: Inputs): void {
  const packed = gzipSync(JSON.stringify(kept), { level: LEVEL }).toString('base64');
  ledger.run('INSERT OR REPLACE INTO submission_inputs VALUES (?, ?)', id, packed);
}

/** Null for one that format 1 stored. */
export function keptInputs({ ledger }: Tools, id: string): Inputs | null {
  const row = ledger.get(
    z.object({ packed: z.string() }),
    'SELECT inputs AS packed FROM submission_inputs WHERE submission_id = ?',
    id,
  );
  return row && inputs.parse(JSON.parse(gunzipSync(Buffer.from(row.packed, 'base64')).toString()));
}
