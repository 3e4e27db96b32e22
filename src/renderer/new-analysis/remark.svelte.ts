type Said = { text: string; unused?: string[] };

/** What the last action did. The next edit clears it. */
export class Remark {
  said = $state.raw<Said | null>(null);

  say(said: Said): void {
    this.said = said;
  }

  clear(): void {
    this.said = null;
  }
}
