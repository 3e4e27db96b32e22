/** What the full checks counted joins the files found, so that the pure plan can judge from it. */
import type { DraftFile } from '../../../shared/draft-sample';
import type { Found } from '../../../shared/inputs';
import { fileMeasure, type FileMeasure } from '../../../shared/read-stats';
import type { ReadsReport } from '../../reads/report';

export function measureIn({ whole }: ReadsReport): FileMeasure | undefined {
  return fileMeasure.safeParse(whole).data;
}

/** A measure that is given takes the place of a file's own. The same object when nothing new is known. */
export function withMeasures(found: Found, measureOf: (file: DraftFile) => FileMeasure | undefined): Found {
  const isNew = (file: DraftFile): boolean => (measureOf(file) ?? file.measure) !== file.measure;
  if (!found.samples.some(({ files }) => files.some(isNew))) return found;
  const samples = found.samples.map((sample) => ({
    ...sample,
    // A spread that adds a key gives an object three times the size.
    files: sample.files.map((file) =>
      isNew(file) ? Object.assign({}, file, { measure: measureOf(file) }) : file,
    ),
  }));
  return { ...found, samples };
}
