import { join } from 'node:path';
import { RECEIPT_FORMATS, type Receipt, type ReceiptFormat } from '../../shared/receipt';
import { saveExport } from '../support/export-file';
import { receiptCsv } from './receipt-csv';

const RENDERERS: Record<ReceiptFormat, (receipt: Receipt) => string | Promise<Buffer>> = {
  json: (receipt) => `${JSON.stringify(receipt, null, 2)}\n`,
  csv: receiptCsv,
  pdf: async (receipt) => (await import('./receipt-pdf')).receiptPdf(receipt),
};

/** It never changes, so that a later copy replaces an earlier one, and it names no specimen. */
export function receiptFileName({ acceptedAt, submissionId }: Receipt, format: ReceiptFormat): string {
  return `receipt-${acceptedAt.slice(0, 10)}-${submissionId}.${format}`;
}

export async function saveReceipt(receipt: Receipt, format: ReceiptFormat, path: string): Promise<void> {
  await saveExport('receipt', path, await RENDERERS[format](receipt));
}

export async function saveAllFormats(receipt: Receipt, folder: string): Promise<void> {
  for (const format of RECEIPT_FORMATS)
    await saveReceipt(receipt, format, join(folder, receiptFileName(receipt, format)));
}
