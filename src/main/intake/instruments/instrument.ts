import type { ReadsFormat, RunFacts } from '../../../shared/draft-sample';
import type { Problem } from '../../../shared/problem';
import type { Kit, Platform } from '../../../shared/service/enums';
import type { SourceFile } from '../../../shared/source-file';
import type { FirstRead } from '../../reads/scan';
import type { Reason } from '../reasons';
import type { Ending } from './ending';

/** A file of reads whose start has been looked at. */
export type Reads = {
  path: string;
  folder: string;
  /** Its name without the extension, in NFC. */
  stem: string;
  file: SourceFile;
  format: ReadsFormat;
  empty: boolean;
  /** The first few read headers, as the instrument wrote them. */
  headers: string[];
  firstReads: FirstRead[];
  bamHeader: string | null;
  problems: Problem[];
  /** The codes under which it would have been left out, had a person not put it back. */
  restored: string[];
};

/** Where a file belongs. Files are one sample only when they agree in `folder` and `key`. */
export type Placement = {
  key: string;
  name: string;
  /**
   * For a name in no instrument's format, what pairs it with other files: a mark such as R1, a bare number,
   * or nothing. Absent for an instrument's own names.
   */
  basis?: 'mark' | 'number' | 'alone';
  /** Given where the layout spreads one sample over several folders; otherwise the file's own. */
  folder?: string;
  /** Tells the sample's lanes and batches apart. Mates share it. */
  part?: string;
  mate?: 1 | 2 | null;
  lane?: number | null;
  batch?: number | null;
  knownAs?: string[];
  barcode?: string | null;
  project?: string | null;
  warning?: Problem;
};

/** A flow cell's product code and the library kit, as a run's files or its sheet give them. */
export type Consumables = { productCode: string | null; kit: string | null };
export type Chemistry = { kit?: Kit; moleculeType?: 'RNA'; evidence: string[] };

export type Run = {
  facts: Omit<RunFacts, 'folder'>;
  /** The file or folder that shows which instrument wrote it. */
  shownBy: string;
  reads: Reads[];
  ending: Ending;
  /** The sheet that the instrument used. */
  sheet?: string | null;
  paired?: boolean | null;
  consumables?: Consumables;
  /** Names that the run's files give to samples, by their placement's key. */
  sampleNames?: Map<string, string>;
  /** Of its `reads`, those that may repeat the others, by path, each with the folder that it is part of. */
  repeats?: Map<string, { reason: Reason; folder: string }>;
  problems?: Problem[];
};

/** `inside` is a path below the run's folder, split into names. */
export type Skip = (inside: readonly string[], isFolder: boolean) => Reason | null;

export interface RunLayout {
  growsInBatches: boolean;
  isRunFolder(path: string, names: readonly string[]): boolean;
  /** Whether the layout has a place for this path, so that it belongs to the run even when dropped alone. */
  isPart(inside: readonly string[]): boolean;
  /** Whether a folder in a run, which looks like a run of the same family, really is another. */
  isAnotherRun?(inside: readonly string[], names: readonly string[]): boolean;
  skipIn?(folder: string): Skip | Promise<Skip>;
  ending(folder: string): Promise<Ending>;
  /** One run, or several where they share the folder. Each of `reads` is in exactly one. */
  read(folder: string, reads: Reads[]): Promise<Run[]>;
}

/** What Readlift knows of one family of sequencers. */
export interface Instrument {
  label: string;
  platform: Platform;
  /** Only for a family whose reads can have mates; `platform` is then the single-end one. */
  pairedPlatform?: Platform;
  wroteHeader(reads: Reads): boolean;
  /** Whether the name is one that only this family writes. Headers count for more. */
  wroteName?(reads: Reads): boolean;
  /** The short run id in these reads' headers. The run's full id ends with it. */
  runMark?(reads: Pick<Reads, 'headers' | 'bamHeader'>): string | null;
  /** Why a file of this name is left out, wherever it lies. */
  skipName?(stem: string): Reason | null;
  /** Null leaves the file to the rules for plain names. `stems` are those of its folder. */
  place?(reads: Reads, stems: ReadonlySet<string>): Placement | null;
  chemistry?(reads: readonly Reads[], consumables: Consumables): Chemistry;
  layout?: RunLayout;
}
