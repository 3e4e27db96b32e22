/** Lays out paragraphs and tables on the pages of a PDF. */
import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import PDFDocument from 'pdfkit';
import type { Section } from '../../shared/receipt-wording';
import { FONT, wrap } from './pdf-text';

// In points. The text fits both A4 and Letter paper.
const [LEFT, WIDTH, TOP, BOTTOM, FOOT] = [42, 511, 46, 752, 766];
export const [SIZE, LINE, GAP] = [8, 10.5, 8];
export const [INK, MUTED, RULE] = ['#111111', '#555555', '#cccccc'];

export class Paper {
  private readonly document: PDFKit.PDFDocument;
  private y = TOP;

  constructor(private readonly title: string) {
    // With no font named, pdfkit would look for Helvetica in its own folder, which a bundle does not have.
    this.document = new PDFDocument({
      size: 'A4',
      margin: 0,
      font: '',
      bufferPages: true,
      info: { Title: title, Creator: 'Readlift' },
    }).font(FONT);
  }

  paragraph(text: string, size: number, colour = INK): void {
    for (const line of wrap(text, WIDTH / size)) {
      this.write(line, LEFT, size, colour);
      this.y += size * 1.5;
    }
  }

  async table({ title, columns, rows }: Section): Promise<void> {
    const shares = columns.reduce((sum, [, share]) => sum + share, 0);
    const widths = columns.map(([, share]) => (WIDTH * share) / shares);
    const heads = columns.map(([head]) => head);
    const line = (cells: (string | undefined)[], colour = INK): void => {
      let x = LEFT;
      for (const [index, width] of widths.entries()) {
        this.write(cells[index] ?? '', x, SIZE, colour);
        x += width;
      }
      this.y += LINE;
    };
    const begin = (heading: string): void => {
      this.paragraph(heading, 11);
      if (rows.length === 0) line(['None.'], MUTED);
      else if (heads.some(Boolean)) line(heads, MUTED);
    };
    const carryOver = async (): Promise<void> => {
      this.turnPage();
      begin(`${title}, continued`);
      // Uploads and the window share this thread.
      await nextTurn();
    };

    this.y += 12;
    if (this.y + 8 * LINE > BOTTOM) this.turnPage();
    begin(title);
    for (const row of rows) {
      const cells = row.map((cell, index) =>
        [cell].flat().flatMap((text) => wrap(text, ((widths[index] ?? WIDTH) - GAP) / SIZE)),
      );
      const height = Math.max(...cells.map(({ length }) => length));
      if (this.y + Math.min(height, 8) * LINE > BOTTOM) await carryOver();
      this.document
        .moveTo(LEFT, this.y)
        .lineTo(LEFT + WIDTH, this.y)
        .lineWidth(0.4)
        .stroke(RULE);
      this.y += 2;
      for (let at = 0; at < height; at++) {
        if (this.y > BOTTOM) await carryOver();
        line(cells.map((lines) => lines[at]));
      }
      this.y += 1;
    }
  }

  finish(): Promise<Buffer> {
    const { count } = this.document.bufferedPageRange();
    this.y = FOOT;
    for (let page = 0; page < count; page++) {
      this.document.switchToPage(page);
      this.write(`${this.title} · page ${String(page + 1)} of ${String(count)}`, LEFT, SIZE, MUTED);
    }
    this.document.end();
    return buffer(this.document);
  }

  private turnPage(): void {
    this.document.addPage();
    this.y = TOP;
  }

  private write(text: string, x: number, size: number, colour: string): void {
    if (text !== '')
      this.document.fontSize(size).fillColor(colour).text(text, x, this.y, { lineBreak: false });
  }
}
