import { minuteInUtc } from '../../shared/format';
import {
  OUTGOING_TITLE,
  outgoingFacts,
  outgoingSections,
  protectionFacts,
  type OutgoingReport,
} from '../../shared/outgoing';
import type { Section } from '../../shared/receipt-wording';
import { MUTED, Paper, SIZE } from './paper';

const FACT_COLUMNS: Section['columns'] = [
  ['', 1],
  ['', 4],
];

export async function outgoingPdf(report: OutgoingReport, madeAt: Date): Promise<Buffer> {
  const { subject, basis, warnings, rules, analyses } = report;
  const paper = new Paper(OUTGOING_TITLE);
  paper.paragraph(OUTGOING_TITLE, 18);
  paper.paragraph(subject, 11);
  paper.paragraph(basis, SIZE, MUTED);
  paper.paragraph(
    `Made ${minuteInUtc(madeAt.toISOString())}. It holds the lab’s own names, so keep it as you would a worksheet.`,
    SIZE,
    MUTED,
  );
  if (warnings.length > 0)
    await paper.table({ title: 'Warnings', columns: [['', 1]], rows: warnings.map((text) => [text]) });
  if (analyses.length === 0)
    await paper.table({ title: 'Every analysis', columns: FACT_COLUMNS, rows: protectionFacts(rules) });
  for (const analysis of analyses) {
    await paper.table({ title: analysis.localName, columns: FACT_COLUMNS, rows: outgoingFacts(analysis) });
    for (const section of outgoingSections(analysis)) await paper.table(section);
  }
  return paper.finish();
}
