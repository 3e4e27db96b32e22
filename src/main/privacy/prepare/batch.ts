/** Checked records of one source, as they pass from the thread that reads to one that judges. */
export type Batch = {
  /**
   * A row of `COLUMNS` numbers for each record, then the records' unchanged bytes. It is transferred between
   * threads, and reused.
   */
  memory: ArrayBuffer;
  count: number;
  /** How many reads or pairs came before it. */
  before: number;
  /** The basecalling models of a BAM's read groups; null for FASTQ. */
  bamModels: Map<string, string> | null;
};

/** The 32-bit columns of a row. Places count from the start of the content. */
export const COLUMN = {
  header: 0,
  idEnd: 1,
  headerEnd: 2,
  bases: 3,
  qualities: 4,
  length: 5,
  end: 6,
  flags: 7,
  /** 1 where it is the mate of the record before it. */
  followsMate: 8,
};
export const COLUMNS = 9;

export const rowBytes = (count: number): number => count * COLUMNS * Int32Array.BYTES_PER_ELEMENT;
