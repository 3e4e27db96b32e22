import { z } from 'zod';
import type { Check } from '../../shared/diagnostics';
import { isSameIndexName } from '../../shared/host-indexes';
import { osUser } from '../ledger/chain';
import { foldersOf } from '../settings/policy';
import { checkOf, failed, passed } from './check';
import { withLedger } from './local-checks';
import type { Tools } from './ports';

const NAMED_IN_LEDGER = `
  SELECT config ->> '$.options.removeHost' AS name FROM folders WHERE saved
  UNION SELECT preset ->> '$.options.removeHost' FROM presets`;

/** Every index that is here, and every one that a folder, a preset or the policy names. */
export async function checkHostIndexes(tools: Tools): Promise<Check[]> {
  const { hostIndexes } = tools;
  const names = [...hostIndexes.list().map(({ name }) => name), ...namesInUse(tools)];
  const checks: Check[] = [];
  for (const name of names) {
    if (checks.some(({ subject }) => isSameIndexName(subject ?? '', name))) continue;
    const index = hostIndexes.find(name);
    const advice = 'Add it under Settings → Privacy, or with readlift host-index.';
    const finding = !index
      ? failed('host-index-missing', 'A folder, a preset or the policy names it, but it is not here.', advice)
      : (await hostIndexes.isWhole(index))
        ? passed('It is here, and whole.')
        : failed('host-index-damaged', 'Its file is damaged or gone, so work that needs it waits.', advice);
    checks.push(checkOf('host-index', { ...finding, subject: name }));
  }
  return checks;
}

function namesInUse({ settings, ledgerPath }: Tools): string[] {
  const policy = settings.policy.current;
  const options = [
    policy.options ?? {},
    ...policy.presets.map((preset) => preset.options),
    ...foldersOf(policy, osUser()).map(({ config }) => config.options),
  ];
  const names = options.map(({ removeHost }) => removeHost);
  try {
    const row = z.object({ name: z.string().nullable() });
    names.push(
      ...withLedger(ledgerPath, (ledger) => ledger.all(row, NAMED_IN_LEDGER)).map(({ name }) => name),
    );
  } catch {
    // The ledger's own check says why.
  }
  return names.flatMap((name) => name ?? []);
}
