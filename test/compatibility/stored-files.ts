import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { query } from '../fixtures/dump';
import { restoreLedger, type Format, type Swaps } from '../fixtures/fixture';
import { signInTo } from '../practice/api-user';
import type { TestLab } from '../support/lab';
import { MIB } from '../support/reads';
import { scratchDir } from '../support/scratch';

/** Gives the service what the fixture's service held of the uploads that match, and the swaps to their new ids. */
export async function storeAgain(lab: TestLab, format: Format, swaps: Swaps, where: string): Promise<Swaps> {
  const api = await signInTo(lab.service);
  const ledger = join(scratchDir(), 'ledger.sqlite');
  restoreLedger(format, ledger, swaps);
  const held = query(
    ledger,
    `SELECT * FROM uploads JOIN sources ON upload_id = id WHERE ${where} GROUP BY file_id`,
  );
  const ids: Swaps = [];
  for (const { remote_name: name, path, file_id: fileId, multipart_id: multipartId } of held) {
    if (multipartId === null) ids.push([fileId, await api.upload(name, readFileSync(path))]);
    else {
      const begun = await api.multipart(name);
      await begun.put(1, readFileSync(path).subarray(0, 8 * MIB));
      ids.push([fileId, begun.ids.file_id], [multipartId, begun.ids.upload_id]);
    }
  }
  return ids;
}
