const PLACEHOLDER = /^([0-]*|unknown)$/i;

/** Null for what a tool writes when it does not know an id: every such run would share it. */
export function realId(id: string | null | undefined): string | null {
  return id && !PLACEHOLDER.test(id) ? id : null;
}

export function realIds(...ids: (string | null | undefined)[]): string[] {
  return [...new Set(ids.flatMap((id) => realId(id) ?? []))];
}
