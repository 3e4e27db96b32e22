import type { Receipt } from '../../shared/receipt';
import { factsOf, sectionsOf } from '../../shared/receipt-wording';
import { MUTED, Paper, SIZE } from './paper';

export async function receiptPdf(receipt: Receipt): Promise<Buffer> {
  const paper = new Paper(`Readlift receipt ${receipt.submissionId}`);
  paper.paragraph('Readlift receipt', 18);
  if (receipt.supersededBy) paper.paragraph('This analysis has been superseded by a correction.', 11);
  paper.paragraph(receipt.notice, SIZE, MUTED);
  await paper.table({
    title: 'Submission',
    columns: [
      ['', 1],
      ['', 3],
    ],
    rows: factsOf(receipt),
  });
  for (const section of sectionsOf(receipt)) await paper.table(section);
  return paper.finish();
}
