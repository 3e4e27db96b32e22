/** Sign-in, API and storage. They store no bytes and make no job. */
import type { Check } from '../../shared/diagnostics';
import type { Owner } from '../auth/auth';
import { secureUrl } from '../http/network-failure';
import { uncoded } from '../service/remote-name';
import { needsSignIn } from '../support/errors';
import { checkOf, codeOf, failed, passed, skipped, type Finding } from './check';
import type { Tools } from './ports';
import { hostAndPort, interception, knock } from './reach';

export const SERVICE_CHECKS = ['sign-in', 'api', 'storage'] as const;
export const SIGN_IN_NEEDED = 'sign-in-needed';

export async function checkService(tools: Tools): Promise<{ checks: Check[]; storage: URL | null }> {
  const { auth, clientFor, inTime } = tools;
  const findings: Finding[] = [];
  let storage: URL | null = null;
  let step = 'The sign-in could not be renewed.';
  try {
    const owner = await inTime(() => auth.requireOwner());
    await inTime((signal) => auth.tokensFor(owner).accessToken(signal));
    findings.push({ ...passed('Signed in.'), subject: owner.email });

    step = 'The service did not show your account.';
    await inTime((signal) => clientFor(owner).me(signal));
    findings.push(passed('The service knows your account.'));

    step = 'The service did not say where to upload.';
    storage = await findStorage(tools, owner);
    findings.push(await reachStorage(tools, storage));
  } catch (error) {
    findings.push(
      needsSignIn(error)
        ? failed(SIGN_IN_NEEDED, 'A sign-in is needed.', 'Sign in, then run the checks again.', error)
        : failed(
            codeOf(error),
            step,
            "Check the service's details in Settings, and try again in a few minutes. If it lasts, send a support bundle to the service's support.",
            error,
          ),
    );
  }
  const checks = SERVICE_CHECKS.map((id, index) =>
    checkOf(id, findings[index] ?? skipped('An earlier link is down.')),
  );
  return { checks, storage };
}

/** The upload is only begun, and its signature is left behind. */
async function findStorage({ clientFor, settings, inTime }: Tools, owner: Owner): Promise<URL> {
  const request = {
    filename: uncoded('readlift-doctor.fastq'),
    storage_region: settings.policy.current.options?.storageRegion ?? settings.service().storageRegion,
  };
  const { url } = await inTime((signal) => clientFor(owner).initSinglePart(request, signal));
  const { origin, pathname } = secureUrl(url);
  return new URL(origin + pathname);
}

async function reachStorage(tools: Tools, url: URL): Promise<Finding> {
  const { answer, obstacle } = await knock(tools, url);
  if (obstacle) return obstacle.finding;
  const intercepted = interception(url, answer);
  if (intercepted) return intercepted;
  if (answer.status < 500) return passed(`Reached ${hostAndPort(url)}. Nothing was stored.`);
  return failed(
    'storage-busy',
    `${hostAndPort(url)} answered HTTP ${String(answer.status)}.`,
    "Try again in a few minutes; uploads wait by themselves. If it lasts, tell the service's support.",
  );
}
