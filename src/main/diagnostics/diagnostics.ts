import type { Check, DoctorReport } from '../../shared/diagnostics';
import { POLICY_BROKEN, TOO_OLD, type AddressFault } from '../../shared/settings';
import { isOlderThan, tooOldInWords } from '../settings/release';
import { messageOf } from '../support/errors';
import { tryAddresses, type Addresses } from './addresses';
import { saveBundle } from './bundle';
import { checkOf, failed, passed, skipped, timeLimit, warning } from './check';
import { checkHostIndexes } from './index-checks';
import { checkLabFolder } from './lab-folder-check';
import { checkComputer } from './local-checks';
import { checkNetwork, NETWORK_CHECKS } from './network-checks';
import type { DiagnosticsPorts, Tools } from './ports';
import { hostAndPort } from './reach';
import { checkService, SERVICE_CHECKS, SIGN_IN_NEEDED } from './service-checks';

export type Diagnostics = {
  /** Reports whatever it finds, and contacts only the service's own hosts. */
  run(): Promise<DoctorReport>;
  /** Those that do not work, saved or not. */
  tryAddresses(addresses: Addresses): Promise<AddressFault[]>;
  saveBundle(path: string, report: DoctorReport): Promise<void>;
};

const LONGEST_STEP_SECONDS = 15;

export function createDiagnostics(ports: DiagnosticsPorts): Diagnostics {
  function timedTools(): Tools {
    const seconds = Math.min(ports.settings.current().stallSeconds, LONGEST_STEP_SECONDS);
    return { ...ports, inTime: timeLimit(seconds * 1000) };
  }
  return {
    async run() {
      const tools = timedTools();
      const [remote, local, shared] = await Promise.all([
        checkLinks(tools),
        checkComputer(tools),
        checkLabFolder(tools),
      ]);
      const checks = [
        ...checkPolicy(tools),
        ...remote.checks,
        ...local,
        ...shared,
        ...(await checkHostIndexes(tools)),
      ];
      const { updateUrl } = tools.settings.policy.current;
      const urls = updateUrl ? [...remote.urls, new URL(updateUrl)] : remote.urls;
      return {
        time: new Date(ports.clock.now()).toISOString(),
        outcome: outcomeOf(checks),
        hosts: [...new Set(urls.map(hostAndPort))],
        checks,
      };
    },
    tryAddresses: (addresses) => tryAddresses(timedTools(), addresses),
    saveBundle: (path, report) => saveBundle(ports, path, report),
  };
}

async function checkLinks(tools: Tools): Promise<{ checks: Check[]; urls: URL[] }> {
  const { service } = tools.settings.current();
  if (tools.settings.policy.breakage()) {
    const links = ['service', ...NETWORK_CHECKS, ...SERVICE_CHECKS] as const;
    return { checks: links.map((id) => checkOf(id, skipped('It depends on the policy.'))), urls: [] };
  }
  const setUp = checkSetUp(tools);
  if (!service) {
    const rest = [...NETWORK_CHECKS, ...SERVICE_CHECKS].map((id) =>
      checkOf(id, skipped('It needs a service.')),
    );
    return { checks: [setUp, ...rest], urls: [] };
  }
  const urls = [new URL(service.baseUrl), new URL(service.authUrl)];
  const network = await checkNetwork(tools, service);
  const { checks, storage } = network.some(({ status }) => status === 'failed')
    ? { checks: SERVICE_CHECKS.map((id) => checkOf(id, skipped('An earlier link is down.'))), storage: null }
    : await checkService(tools);
  return { checks: [setUp, ...network, ...checks], urls: storage ? [...urls, storage] : urls };
}

function checkPolicy({ settings }: Tools): Check[] {
  const { file, cause } = settings.policy;
  if (file === null) return [];
  const { minimumVersion } = settings.policy.current;
  if (cause === null && isOlderThan(minimumVersion)) {
    const advice = 'Update it, or ask IT to. Nothing new is started until then, and queued work is kept.';
    return [checkOf('policy', { ...failed(TOO_OLD, tooOldInWords(minimumVersion), advice), subject: file })];
  }
  const finding =
    cause === null
      ? passed('It is in force.')
      : failed(
          POLICY_BROKEN,
          'The policy file cannot be used, so nothing is sent.',
          'Ask IT to correct it. Queued work is kept.',
          `That is because ${cause}.`,
        );
  return [checkOf('policy', { ...finding, subject: file })];
}

function checkSetUp({ settings }: Tools): Check {
  try {
    const { baseUrl } = settings.service();
    const { notices } = settings.view();
    const summary = `Set up for ${new URL(baseUrl).host}`;
    return checkOf(
      'service',
      notices.length === 0
        ? passed(`${summary}.`)
        : warning(
            'bad-setting',
            `${summary}, but the saved settings had a fault.`,
            'Look them over in Settings.',
            notices.join(' '),
          ),
    );
  } catch (error) {
    const advice = "Ask the service's support for its two addresses, a client ID and a redirect address.";
    return checkOf(
      'service',
      failed('not-configured', 'There is no service to test.', advice, messageOf(error)),
    );
  }
}

function outcomeOf(checks: Check[]): DoctorReport['outcome'] {
  const failures = checks.filter(({ status }) => status === 'failed');
  if (failures.length === 0) return 'passed';
  return failures.every(({ code }) => code === SIGN_IN_NEEDED) ? 'sign-in' : 'failed';
}
