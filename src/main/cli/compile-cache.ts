import { existsSync } from 'node:fs';
import nodeModule from 'node:module';
import { join } from 'node:path';

/** Node has this from 22.8 on. It reports a failure in its result, and then compiles as usual. */
const runtime: typeof nodeModule & { enableCompileCache?: (folder: string) => unknown } = nodeModule;

/**
 * Keeps the compiled form of the modules loaded from now on, for the next command. It goes in the data folder, as
 * others can write to Node's usual place, and only in one that is in use, as Node would make it open to all.
 */
export function cacheCompiledCode(home: string): void {
  if (existsSync(join(home, 'ledger.sqlite'))) runtime.enableCompileCache?.(join(home, 'compile-cache'));
}
