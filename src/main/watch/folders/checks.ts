/** What is checked before a folder or its settings are taken. */
import { errorsIn } from '../../../shared/problem';
import { resolveOptions } from '../../../shared/resolve-options';
import {
  folderConfig,
  templateFault,
  type FolderConfig,
  type FolderConfigInput,
} from '../../../shared/watch';
import type { Owner } from '../../auth/auth';
import { Failure, fileCause, systemCode } from '../../support/errors';
import { absolutePath } from '../../support/paths';
import { readdir } from '../../support/shares/disk';
import { guardFolders } from '../../support/shares/guard';
import type { WatchTools } from '../ports';

export function parseConfig(input: FolderConfigInput): FolderConfig {
  const { data: config, error } = folderConfig.safeParse(input);
  if (!config)
    throw new Failure(
      'bad-folder-settings',
      error.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`).join(' '),
      'input',
    );
  checkNameTemplate(config.options.name ?? '');
  return {
    ...config,
    sheetsDir: config.sheetsDir && absolutePath(config.sheetsDir),
    resultsDir: config.resultsDir && absolutePath(config.resultsDir),
  };
}

/** Refuses an unknown preset, and spells a known one as it is saved. */
export function withKnownPreset({ presets }: WatchTools, config: FolderConfig): FolderConfig {
  return { ...config, preset: config.preset && presets.get(config.preset).name };
}

/**
 * Refuses options that the lab does not allow, while a person is there to mend them. Offline, each run is still
 * checked before it is sent.
 */
export async function checkOptions(
  tools: WatchTools,
  config: FolderConfig,
  owner: Owner | null,
): Promise<void> {
  const { options } = tools.configs.inForce(config);
  const account = owner && (await tools.account.fetch(owner).catch(() => null));
  const [error] = errorsIn(
    resolveOptions({ ...options, ...tools.settings.policy.current.options }, {}, account).problems,
  );
  if (error) throw new Failure(error.code, error.message, 'input');
}

/** Gives the path in the form in which it is kept. */
export async function readable(given: string): Promise<string> {
  const path = absolutePath(given);
  guardFolders(path);
  await readdir(path).catch((error: unknown) => {
    const cause = systemCode(error) === 'ENOENT' ? 'there is no such folder' : fileCause(error);
    throw new Failure(
      'folder-unreadable',
      `${path} cannot be watched because ${cause}. Connect its share, or choose another folder.`,
      'input',
    );
  });
  return path;
}

export function checkNameTemplate(template: string): void {
  const fault = templateFault(template);
  if (fault) throw new Failure('bad-template', `The name ${fault}.`, 'input');
}
