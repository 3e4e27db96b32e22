/** What a submission was planned from, kept so that it can be a draft again. */
import { gunzipSync, gzipSync } from 'node:zlib';
import { z } from 'zod';
import { inputs, type Inputs } from '../../../shared/inputs';
import { listKeyOf } from '../../intake/find/listed-files';
import type { Plan } from '../../intake/plan/plan';
import type { Tools } from '../ports';

/** A run's paths are much alike, so the quickest level takes away most of their bulk. */
const LEVEL = 1;
const PIECE_LENGTH = 100_000;

/** Stores a sealed submission's inputs, and the instrument's checksums that its sources must match. */
export function keepPlan(tools: Tools, id: string, plan: Plan): void {
  keepInputs(tools, id, plan.inputs);
  if (plan.inputs.found.hashList)
    tools.transfer.store.sources.expect(id, (path) => plan.checksums?.[listKeyOf(path)]);
}

export function keepInputs({ ledger }: Tools, id: string, kept: Inputs): void {
  ledger.transaction(() => {
    ledger.run('DELETE FROM submission_inputs WHERE submission_id = ?', id);
    let piece = 0;
    for (const text of textOf(kept)) {
      const packed = gzipSync(text, { level: LEVEL }).toString('base64');
      ledger.run('INSERT INTO submission_inputs VALUES (?, ?, ?)', id, piece++, packed);
    }
  });
}

/** The JSON, some samples at a time: all of a large run's at once would be tens of megabytes. */
function* textOf({ found, ...rest }: Inputs): Generator<string> {
  const { samples, ...facts } = found;
  const unclosed = (value: object): string => JSON.stringify(value).slice(0, -1);
  let text = `${unclosed(rest)},"found":${unclosed(facts)},"samples":[`;
  for (const [index, sample] of samples.entries()) {
    text += (index > 0 ? ',' : '') + JSON.stringify(sample);
    if (text.length < PIECE_LENGTH) continue;
    yield text;
    text = '';
  }
  yield `${text}]}}`;
}

/** Null for a submission from ledger format 1, which kept no inputs. */
export function keptInputs({ ledger }: Tools, id: string): Inputs | null {
  const pieces = ledger.all(
    z
      .object({ packed: z.string() })
      .transform(({ packed }) => gunzipSync(Buffer.from(packed, 'base64')).toString()),
    'SELECT packed FROM submission_inputs WHERE submission_id = ? ORDER BY piece',
    id,
  );
  return pieces.length > 0 ? inputs.parse(JSON.parse(pieces.join(''))) : null;
}
