import { expect, test } from 'vitest';
import { root } from '../../scripts/lib/project.js';
import { windowsSigning } from '../../scripts/lib/signing.js';
import { lacks, programPath } from '../support/built';
import { startProcess } from '../support/cli';

test.skipIf(lacks('actionlint'))('the workflow passes actionlint', async () => {
  const lint = startProcess(programPath('actionlint'), ['.github/workflows/build.yml'], { cwd: root });
  expect(await lint.done).toMatchObject({ code: 0, stdout: '' });
});

test('Windows is signed in the cloud with all of its settings, and unsigned with none', () => {
  const env = { AZURE_SIGNING_ENDPOINT: 'e', AZURE_SIGNING_ACCOUNT: 'a', AZURE_SIGNING_PROFILE: 'p' };
  expect(windowsSigning({ AZURE_SIGNING_ENDPOINT: '' })).toEqual({});
  expect(() => windowsSigning(env)).toThrow('also set AZURE_SIGNING_PUBLISHER');
  expect(windowsSigning({ ...env, AZURE_SIGNING_PUBLISHER: 'Lab' }).win.azureSignOptions).toEqual({
    endpoint: 'e',
    codeSigningAccountName: 'a',
    certificateProfileName: 'p',
    publisherName: 'Lab',
  });
});
