/** The engine says what is wrong, with a code. Which flag puts it right is the command line's to say. */
const REMEDIES: Partial<Record<string, string>> = {
  'platform-needed': 'Give it with --platform.',
  'sample-type-needed': 'Give it with --sample-type.',
  'preset-exists': 'To replace, add --replace.',
  'needs-again': 'Another analysis costs credits again; to ask for one, add --again.',
};

export function withRemedy({ code, message }: { code: string; message: string }): string {
  const remedy = REMEDIES[code];
  return remedy ? `${message} ${remedy}` : message;
}
