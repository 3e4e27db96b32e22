import type { Preset } from '../../shared/presets';
import { call, Refusal } from '../bridge';
import { confirmation } from '../stores/confirmation.svelte';

/** Tries without replacing, and asks before it does. Null when the answer is no. */
export async function askingToReplace<T>(attempt: (replace: boolean) => Promise<T>): Promise<T | null> {
  try {
    return await attempt(false);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === 'preset-exists')) throw error;
    const { message } = error;
    const question = { title: 'Replace what is saved?', message, confirm: 'Replace', decline: 'Keep it' };
    return (await confirmation.ask(question)) ? attempt(true) : null;
  }
}

export function savePreset(preset: Preset): Promise<Preset | null> {
  return askingToReplace((replace) => call('presets:save', { preset, replace }));
}

export async function deletePreset(name: string): Promise<void> {
  const confirmed = await confirmation.ask({
    title: `Delete the preset “${name}”?`,
    message: 'Drafts and submissions keep their options. A script that names this preset will stop working.',
    confirm: 'Delete preset',
    decline: 'Keep it',
  });
  if (confirmed) await call('presets:remove', { name });
}
