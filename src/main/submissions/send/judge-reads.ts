/** A plan can be accepted before its files have been read to their ends, so what they show is judged here again. */
import { errorsIn, type Problem } from '../../../shared/problem';
import { copyProblems } from '../../intake/plan/copies';
import { draftOf } from '../../intake/plan/draft';
import { withMeasures } from '../../intake/plan/measures';
import { mixOf, poolProblems } from '../../intake/plan/pools';
import { groupBy } from '../../support/collections';
import { inputsToReopen } from '../accept/reopened-inputs';
import type { Tools } from '../ports';
import { refuse } from './compare-sources';

/** Pooled specimens and repeated reads, found from the checks in the ledger without reading any file. */
export function problemsInReads(tools: Tools, id: string): Problem[] {
  const sources = tools.transfer.store.sources.measured(id);
  const samples = [...groupBy(sources, ({ sampleId }) => sampleId).values()].map((files) => ({ files }));
  const copies = copyProblems(samples);
  if (!samples.some(({ files }) => mixOf(files))) return copies;

  // Only the draft knows who named a sample, and who merged it.
  const inputs = inputsToReopen(tools, tools.store.get(id));
  const measures = new Map(sources.map(({ path, measure }) => [path, measure]));
  const found = withMeasures(inputs.found, ({ path }) => measures.get(path));
  return [...poolProblems(draftOf({ ...inputs, found })), ...copies];
}

export async function judgeReads(tools: Tools, id: string): Promise<void> {
  if (!tools.store.get(id).status.sealed) return;
  const [error] = errorsIn(problemsInReads(tools, id));
  if (!error) return;
  const sources = tools.transfer.store.sources.of(id).filter(({ path }) => path === error.path);
  await refuse(error, sources);
}
