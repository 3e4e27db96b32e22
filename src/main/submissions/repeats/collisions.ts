/** Two names with one code would be one specimen to the service, and to whoever reads its results. */
import { z } from 'zod';
import type { Work } from '../ports';

const sharer = z.object({ code: z.string(), name: z.string() });

const SAMPLES = `SELECT stem AS code, name FROM samples WHERE stem IN (SELECT value FROM json_each(?))`;
const ANALYSES = `SELECT request ->> 'user_provided_name' AS code, name FROM submissions
  WHERE recipe IS NOT NULL AND code = ?`;

export function holdIfCodeCollides({ ledger, store, samples, id }: Work): boolean {
  const { recipe, name } = store.get(id);
  if (!recipe?.keyId) return false;
  const analysisCode = store.request(id).user_provided_name ?? '';
  const own = new Map(samples.manifest(id).sent.map((sample) => [sample.stem, sample.name]));
  own.set(analysisCode, name);
  const other = [
    ...ledger.all(sharer, SAMPLES, JSON.stringify([...own.keys()])),
    ...ledger.all(sharer, ANALYSES, analysisCode),
  ].find((known) => known.name.normalize() !== own.get(known.code)?.normalize());
  if (!other) return false;
  const message = `“${own.get(other.code) ?? ''}” has the same code, ${other.code}, as “${other.name}” had before. Take this back to a draft, and change that name.`;
  store.apply(id, { type: 'hold', hold: { code: 'code-collision', message } });
  return true;
}
