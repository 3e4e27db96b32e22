import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../../support/cli';
import { fetchTokens } from '../../support/sign-in';
import { signedInWorkstation, workstationAt } from './workstation';

test('jobs lists 20 or all, and filters by name, lab and owner', async () => {
  const { run, writeRun, service } = await signedInWorkstation();
  await run('submit', writeRun(), '--name', 'First');
  const [{ request }] = await service.jobs();
  const { access_token: token } = await fetchTokens(service.profile);
  for (let copy = 0; copy < 104; copy++) {
    const reply = await fetch(`${service.profile.baseUrl}/v1/jobs/`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ ...request, user_provided_name: 'Copy', lab_id: null }),
    });
    expect(reply.ok, await reply.text()).toBe(true);
  }
  const colleague = workstationAt(service);
  await colleague.signIn('colleague');
  const theirs = await colleague.run(
    'submit',
    colleague.writeRun(),
    '--name',
    'Theirs',
    '--lab',
    'lab_respiratory',
    '--platform',
    'illumina',
  );
  expect(theirs.code, theirs.stdout + theirs.stderr).toBe(0);

  const names = async (...flags) =>
    (await run('jobs', ...flags, '--json')).json().map((job) => job.user_provided_name);
  expect(await names()).toHaveLength(20);
  expect(await names('--all')).toHaveLength(106);
  expect(await names('--all', '--mine')).toHaveLength(105);
  expect(await names('--name', 'First')).toEqual(['First']);
  expect(await names('--lab', 'lab_respiratory')).toEqual(['Theirs']);
  expect(await names('--lab', 'respiratory virology')).toEqual(['Theirs']);
  expect(await run('jobs', '--lab', 'Virology', '--json')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/You are in no lab called “Virology”.*Respiratory Virology/),
  });
  expect(await run('jobs')).toMatchObject({
    stdout: expect.stringMatching(/^ID +Name +Status/),
    stderr: expect.stringContaining('--all'),
  });
});

test('job shows an analysis, and download keeps its outputs inside the folder', async () => {
  const { run, writeRun, service, cwd } = await signedInWorkstation({ jobStepMs: Infinity });
  await run('submit', writeRun());
  const [{ id }] = await service.jobs();
  const early = await run('download', id, 'out', '--json');
  expect([early.code, early.json().error.code]).toEqual([1, 'no-outputs']);

  await service.setJobOutputs(id, [
    { filename: 'reports/summary.txt', body: 'summary' },
    { filename: '../up\u001b[2J.txt', body: 'odd' },
  ]);
  expect((await run('job', id, '--json')).json()).toMatchObject({
    id,
    job_status: 'success',
    inputs: { length: 2 },
    outputs: { length: 2 },
  });
  const shown = (await run('job', id)).stdout;
  expect(shown).toMatch(/^Status +Succeeded$/m);
  expect(shown).toMatch(/^Web page +http/m);
  expect(shown).toMatch(/^\.\.\/up\\u001b\[2J\.txt +3 B$/m);

  const saved = await run('download', id, 'out', '--json');
  expect(saved.code).toBe(0);
  expect(saved.json().files.map(({ path }) => [path, readFileSync(path, 'utf8')])).toEqual([
    [join(cwd, 'out', 'reports', 'summary.txt'), 'summary'],
    [join(cwd, 'out', 'up_[2J.txt'), 'odd'],
  ]);
  expect(await run('download', id, 'out')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(join(cwd, 'out', 'reports', 'summary.txt')),
  });

  const unknown = await run('job', 'nonesuch', '--json');
  expect([unknown.code, unknown.json()]).toEqual([
    1,
    { error: { code: expect.any(String), message: expect.any(String) } },
  ]);
});

test('a receipt can be read while the policy is broken', async () => {
  const { run, writeRun, env, cwd } = await signedInWorkstation();
  const [{ id }] = (await run('submit', writeRun(), '--json')).json().submissions;
  const policy = join(cwd, 'policy.json');
  writeFileSync(policy, '{');
  const shown = await runCli(['receipt', id, '--json'], { env: { ...env, READLIFT_POLICY_FILE: policy } });
  expect([shown.code, shown.json().submissionId]).toEqual([0, id]);
});
