/** A staged file can be made again, so its loss or damage is not a fault of the reads. */
import { Failure } from '../support/errors';
import type { Piece } from './piece-store';

export class StagedFileFailure extends Failure {
  constructor(
    readonly piece: Piece,
    cause: string,
  ) {
    super(
      'staged-file-lost',
      `The prepared file ${piece.stagedPath ?? ''} ${cause}, and so it was when it had been prepared again. Check that disk, and that no other program cleans that folder, then retry.`,
    );
  }
}
