/** The lab's own names for what the service knows only by code. */

export type CodedName = { code: string; name: string };
export type FoundCode = CodedName & { start: number; end: number };

/** A name in a web address would leave the lab when the address is followed, so codes stay there. */
const ADDRESS = String.raw`:\\?/\\?/[^\s"'<>]*`;

export class Codebook {
  private readonly names = new Map<string, string>();
  private readonly pattern: RegExp;

  constructor(entries: readonly CodedName[]) {
    for (const { code, name } of entries) if (code !== '') this.names.set(code.toLowerCase(), name);
    const codes = [...this.names.keys()]
      .sort((a, b) => b.length - a.length)
      .map((code) => code.replace(/[^\w]/g, '\\$&'));
    this.pattern = new RegExp(`${ADDRESS}|${codes.join('|') || '(?!)'}`, 'gi');
  }

  /** In any case, since a pipeline may change it. */
  find(text: string): FoundCode[] {
    const found: FoundCode[] = [];
    for (let match; (match = this.pattern.exec(text));) {
      const [code] = match;
      const name = this.names.get(code.toLowerCase());
      if (name !== undefined) found.push({ code, name, start: match.index, end: match.index + code.length });
    }
    return found;
  }

  putBack(text: string, write: (found: FoundCode) => string = ({ name }) => name): string {
    let [named, at] = ['', 0];
    for (const found of this.find(text)) {
      named += text.slice(at, found.start) + write(found);
      at = found.end;
    }
    return named + text.slice(at);
  }

  /** For showing a file's name: "P-7_R1.fastq.gz (CODE_R1.fastq.gz)". */
  beside(text: string): string {
    return withCode(this.putBack(text), text);
  }
}

export function withCode(name: string, code: string | null | undefined): string {
  return code && code !== name ? `${name} (${code})` : name;
}

/** An analysis's own name with its code, or else the service's name for it. */
export function nameWithCode(job: { localName?: string; user_provided_name?: string | null }): string | null {
  const sent = job.user_provided_name ?? null;
  return job.localName === undefined ? sent : withCode(job.localName, sent);
}
