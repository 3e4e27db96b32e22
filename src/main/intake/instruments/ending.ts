export type Ending =
  /** `doubt` is why more may yet come. */
  | { state: 'finished'; markers: string[]; doubt?: string }
  /** `ifFinal` is the ending to assume if a marker that looks half written never changes. */
  | { state: 'waiting'; reason: string; hasMarker: boolean; ifFinal?: Ending }
  | { state: 'failed'; reason: string }
  /** The instrument or tool writes no marker, so only quiet time can tell. */
  | { state: 'no-marker' };

export const NO_MARKER: Ending = { state: 'no-marker' };

export function awaitingMarker(marker: string): Ending {
  return { state: 'waiting', reason: `The end marker, ${marker}, has not been written.`, hasMarker: false };
}

export function halfWritten(marker: string, ifFinal: Ending): Ending {
  return {
    state: 'waiting',
    reason: `The end marker, ${marker}, is only partly written.`,
    hasMarker: false,
    ifFinal,
  };
}

export function awaitingFiles(reason: string): Ending {
  return { state: 'waiting', reason, hasMarker: true };
}

export function awaitingListed(list: string, missing: readonly string[]): Ending {
  const others = missing.length > 1 ? ` and ${missing.length - 1} more` : '';
  return awaitingFiles(`Files that ${list} lists have not arrived: ${missing[0] ?? ''}${others}.`);
}

export function finished(markers: string[], doubt?: string): Ending {
  return { state: 'finished', markers, doubt };
}

/** The ending of a whole whose parts end one by one. */
export function allOf(endings: readonly Ending[]): Ending {
  const open =
    endings.find((ending) => ending.state === 'waiting' && !ending.hasMarker) ??
    endings.find(({ state }) => state === 'waiting') ??
    endings.find(({ state }) => state === 'no-marker');
  if (open) return open;
  const done = endings.filter((ending) => ending.state === 'finished');
  if (done.length === 0) return endings[0] ?? NO_MARKER;
  return finished(
    done.flatMap(({ markers }) => markers),
    done.find(({ doubt }) => doubt)?.doubt,
  );
}
