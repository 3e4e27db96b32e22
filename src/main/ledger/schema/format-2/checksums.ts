import type { Step } from '../../step';

/** A source's SHA-256 as its instrument listed it, and whether the stored bytes have it: null before the gate. */
const COLUMNS = `
  ALTER TABLE sources ADD COLUMN listed_sha256 TEXT;
  ALTER TABLE sources ADD COLUMN matches_list INTEGER;
`;

export const CHECKSUMS: Step[] = [COLUMNS];
