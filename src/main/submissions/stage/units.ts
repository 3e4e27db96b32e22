/** Finds the sources that have to be prepared. Mates are prepared together. */
import { groupBy } from '../../support/collections';
import { isAtHand, type Piece } from '../../transfer/piece-store';
import type { Source } from '../../transfer/source-store';
import type { Upload } from '../../transfer/upload-store';
import type { Tools } from '../ports';

type Member = { source: Source; upload: Upload; piece: Piece | null };

/** One file, or two mates in order. */
export type Unit = [Member] | [Member, Member];

/** In the order of their uploads, so that each upload is whole as early as can be. */
export function unitsToPrepare({ transfer: { store } }: Tools, id: string): Unit[] {
  const wanted = groupBy(store.sources.unprepared(id), ({ uploadId }) => uploadId);
  const uploads = store.some([...wanted.keys()]);
  const paired = uploads.some(({ pairKey }) => pairKey !== null) ? store.of(id) : [];
  const pairs = groupBy(paired, ({ pairKey }) => pairKey);
  const member = (upload: Upload, source: Source): Member => ({
    source,
    upload,
    piece: store.pieces.at(source),
  });

  return uploads.flatMap((upload) => {
    const mate =
      upload.pairKey === null ? null : pairs.get(upload.pairKey)?.find(({ id }) => id !== upload.id);
    const mateSources = mate ? store.sources.ofUpload(mate.id) : [];
    return (wanted.get(upload.id) ?? []).flatMap((source): Unit[] => {
      const own = member(upload, source);
      if (!mate) return [[own]];
      // One whose mate has not come waits for it.
      const mateSource = mateSources[source.position];
      if (!mateSource) return [];
      const other = member(mate, mateSource);
      if (mate.id < upload.id && isWanted(other)) return [];
      return [upload.mate === 2 ? [other, own] : [own, other]];
    });
  });
}

export function isWanted({ upload, piece }: Member): boolean {
  return upload.sha256 === null && !(piece && isAtHand(piece));
}

export function sourcesOf(unit: Unit): Source[] {
  return unit.map(({ source }) => source);
}
