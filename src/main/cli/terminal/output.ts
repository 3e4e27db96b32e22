import { systemCode } from '../../support/errors';
import { printable, printableJson } from './printable';
import { fit } from './table';

const eraseLinesAbove = (count: number): string => `\u001b[${String(count)}A\r\u001b[J`;

/**
 * The only writer to the terminal, so that nothing reaches it unescaped. Standard output carries the result,
 * once; everything else goes to standard error.
 */
export class Output {
  private hasResult = false;
  private liveLineCount = 0;
  private silenced = false;
  private writeFault: Error | null = null;
  private readonly writes = new Map<NodeJS.WriteStream, Promise<void>>();

  constructor(readonly json: boolean) {
    process.stdout.on('error', (error: Error) => {
      // A reader that has seen enough, such as `head`, is no fault; a full disk is.
      if (!['EPIPE', 'EOF', 'ECONNRESET'].includes(systemCode(error) ?? '')) this.writeFault ??= error;
    });
    process.stderr.on('error', () => undefined);
  }

  /** Whether lines on standard error can be drawn over. */
  get isLive(): boolean {
    return process.stderr.isTTY && process.env.TERM !== 'dumb';
  }

  /** Whether a reader has yet to take what was written. */
  get isBlocked(): boolean {
    return process.stdout.writableLength + process.stderr.writableLength > 0;
  }

  /** The size of the terminal; one that has not been told its size reports zero. */
  get size(): { columns: number; rows: number } {
    return { columns: process.stderr.columns || 80, rows: process.stderr.rows || 24 };
  }

  /** Prints `value` with --json and `lines` without. Only the first result counts. */
  result(value: unknown, lines: string[]): void {
    if (this.hasResult) return;
    this.hasResult = true;
    this.live([]);
    this.write(process.stdout, this.json ? `${printableJson(value)}\n` : asText(lines));
  }

  /** From now on the result is the lines that are printed as things happen, and nothing is added at the end. */
  beginStream(): void {
    this.hasResult = true;
  }

  printJson(value: unknown): void {
    this.print(printableJson(value));
  }

  /** Lines on standard output whatever the format: help, and the address of `login --no-browser`. */
  print(...lines: string[]): void {
    this.live([]);
    this.write(process.stdout, asText(lines));
  }

  note(...lines: string[]): void {
    this.live([]);
    this.write(process.stderr, asText(lines));
  }

  /** Replaces the lines drawn last. They are cut to fit, since a wrapped line could not be erased. */
  live(lines: string[]): void {
    if (!this.isLive) return;
    const erase = this.liveLineCount > 0 ? eraseLinesAbove(this.liveLineCount) : '';
    this.liveLineCount = lines.length;
    this.write(
      process.stderr,
      erase + asText(lines.map((line) => fit(printable(line), this.size.columns - 1))),
    );
  }

  /** Drops whatever work that was cut short still prints. */
  silence(): void {
    this.live([]);
    this.silenced = true;
  }

  /** Waits until the slowest reader has taken everything. Returns the fault if the result was not written. */
  async flush(): Promise<Error | null> {
    await Promise.all(this.writes.values());
    // A stream reports its error just after it has called the write back.
    await new Promise(setImmediate);
    return this.writeFault;
  }

  private write(stream: NodeJS.WriteStream, text: string): void {
    if (text === '' || this.silenced) return;
    this.writes.set(
      stream,
      new Promise((resolve) => {
        stream.write(text, () => {
          resolve();
        });
      }),
    );
  }
}

function asText(lines: string[]): string {
  return lines.map((line) => `${printable(line)}\n`).join('');
}
