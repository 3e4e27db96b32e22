import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { openEngine, type EnginePorts } from '../../../src/main/engine';
import { openConfFile } from '../../../src/main/settings/settings-file';
import { workerPath } from '../../support/built';
import { scratchDir } from '../../support/scratch';

export const NOTE = { name: 'notes', version: 1, schema: z.object({ by: z.string() }) };

export function emptyFolder(): string {
  const path = join(scratchDir(), 'Lab földer');
  mkdirSync(path);
  return path;
}

/** An engine with a data folder of its own, and no service. */
export async function workstationOn(folder: string | null, ports: Partial<EnginePorts> = {}) {
  const engine = await openEngine({
    home: join(scratchDir(), 'home'),
    env: { READLIFT_LAB_FOLDER: folder ?? '', READLIFT_TOKEN_FILE: join(scratchDir(), 'token') },
    openSettingsFile: openConfFile,
    workerPath: workerPath(),
    ...ports,
  });
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= engine.close());
  onTestFinished(close);
  return { ...engine, close };
}
