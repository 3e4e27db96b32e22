/** A submission's uploads are all made under one recipe, so a new one begins them again. */
import { isDeepStrictEqual } from 'node:util';
import { RULE_VERSION, type Recipe } from '../../../shared/privacy';
import type { Tools } from '../ports';
import type { Submission } from '../store';

/** Notes what the service was given under the old one. The caller begins the uploads again, in the same transaction. */
export function setRecipe({ ledger, store, transfer }: Tools, id: string, now: Recipe | null): void {
  const begun = transfer.store.of(id).filter(({ fileId, reused }) => fileId !== null && !reused);
  const left = begun.map(({ remoteName, sample, storedBytes }) => ({
    remoteName,
    sample,
    bytes: storedBytes,
  }));
  ledger.record({ type: 'recipe-changed', submissionId: id, data: { was: store.get(id).recipe, now, left } });
  store.setRecipe(id, now);
}

/** The submission's recipe with today's host index and rule, either of which may have changed since it was planned. */
export function recipeToday({ hostIndexes }: Tools, { recipe, status }: Submission): Recipe | null {
  // After an unclear post the files must stay as they are, since its job is recognised by them.
  if (!recipe || status.jobsBeforePost !== null) return recipe;
  const { host } = recipe;
  const sha256 = host && (hostIndexes.find(host.name) ?? host).sha256;
  return { ...recipe, rule: RULE_VERSION, host: host && sha256 ? { ...host, sha256 } : null };
}

/** Moves the submission to today's recipe, if that differs. True if it did, and the uploads must start over. */
export function renewRecipe(tools: Tools, id: string): boolean {
  const { ledger, store, transfer } = tools;
  const renewed = (): Recipe | null => {
    const submission = store.get(id);
    const now = recipeToday(tools, submission);
    return isDeepStrictEqual(now, submission.recipe) ? null : now;
  };
  if (!renewed()) return false;
  return ledger.durably(() => {
    const now = renewed();
    if (!now || !store.apply(id, { type: 'prepared-afresh' })) return false;
    setRecipe(tools, id, now);
    for (const upload of transfer.store.of(id)) transfer.store.forgetContent(upload.id);
    return true;
  });
}
