import { tick } from 'svelte';

/** Stops a form's saving at its first field that shows an error, and takes the person there. */
export async function stopAtFaultyField(form: HTMLElement | undefined): Promise<void> {
  await tick();
  const input = form?.querySelector<HTMLInputElement>(
    'input[aria-invalid="true"]:not([readonly], :disabled)',
  );
  if (!input) return;
  for (const fold of form?.querySelectorAll('details') ?? []) fold.open ||= fold.contains(input);
  input.focus();
  input.scrollIntoView({ block: 'center' });
  throw new Error(`Nothing was saved. Correct “${input.labels?.[0]?.textContent ?? input.value}” first.`);
}
