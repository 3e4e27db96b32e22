/** What preparing would make of a file, for a draft to show. Nothing is written. */
import type { HostCounts, Recipe } from '../../shared/privacy';
import type { SourceFile } from '../../shared/source-file';
import { sumOf } from '../support/collections';
import { Failure } from '../support/errors';
import type { Codes } from './codes';
import type { HostIndexes } from './indexes/host-indexes';
import type { Preparer } from './prepare/preparer';

export function createForesight(preparer: Preparer, codes: Codes, hostIndexes: HostIndexes) {
  return {
    async preparedHeader(
      { path, fingerprint }: SourceFile,
      isPaired: boolean,
      { keyId }: Recipe,
    ): Promise<string | null> {
      const token = keyId === null ? null : codes.readNames(keyId, fingerprint);
      return (await preparer.preview(path, token, isPaired ? 1 : 0, true)).sent;
    },
    async countHost(sources: string[], sha256: string, signal: AbortSignal): Promise<HostCounts> {
      const hostTable = hostIndexes.tablePath(sha256);
      if (hostTable === null) throw new Failure('host-index-missing', 'The host’s index has been removed.');
      const counts = await preparer.count({ sources, hostTable }, signal);
      return {
        readsIn: sumOf(counts, ({ readsIn }) => readsIn),
        readsRemoved: sumOf(counts, ({ readsRemoved }) => readsRemoved),
      };
    },
  };
}
