import { expect } from 'vitest';
import { startWorkstation } from '../support/app';

/** Gets the real app ready with a checked draft, and gives the way to submit it, shaped like a started process. */
export async function prepareWindow({ env, name }, transport: 'node' | 'electron', path: string) {
  const station = await startWorkstation({ keychain: false, env: { ...env, READLIFT_TRANSPORT: transport } });
  const app = await station.launch();
  const [id] = await app.invoke('drafts:add', { paths: [path] });
  await app.invoke('drafts:edit', { id, edit: { type: 'options', options: { sampleType: 'STOOL', name } } });
  await expect
    .poll(async () => (await app.invoke('drafts:view', { id })).checking, { interval: 500 })
    .toBeNull();
  await app.page
    .getByRole('navigation', { name: 'Screens' })
    .getByRole('button', { name: /^Today/ })
    .click();
  await app.inMain(
    () =>
      void (globalThis.delays = process
        .getBuiltinModule('node:perf_hooks')
        .monitorEventLoopDelay({ resolution: 1 })),
  );

  const delay = { p99Ms: 0 };
  async function submit() {
    await app.inMain(() => globalThis.delays.enable());
    const { version } = await app.invoke('drafts:view', { id });
    await app.invoke('drafts:submit', { id, version, again: false });
    const state = async () =>
      (await app.invoke('queue:list', { page: { offset: 0, limit: 1 } })).items[0].state;
    await expect.poll(state, { interval: 100 }).toBe('submitted');
    delay.p99Ms = await app.inMain(() => globalThis.delays.percentile(99) / 1e6);
    app.signal('SIGKILL');
    return { code: 0, stderr: '' };
  }
  return Object.assign(() => ({ child: app.electron.process(), done: submit() }), { delay });
}
