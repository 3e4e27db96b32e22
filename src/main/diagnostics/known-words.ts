/** Every word of every name and path in the ledger. By word, a name is caught however it was cut, joined or escaped. */
import { z } from 'zod';
import type { Ledger } from '../ledger/ledger';

export const WORD = /[\p{L}\p{M}\p{N}]+/gu;
export const folded = (word: string): string => word.normalize().toLowerCase();

const NAMING_COLUMNS = {
  submissions: ['name', 'email', 'lab_name', 'request'],
  uploads: ['remote_name', 'sample'],
  sources: ['path'],
  drafts: ['draft'],
  folders: ['path', 'owner', 'config'],
  runs: ['path', 'record', 'requests'],
  jobs: ['listing', 'results'],
  accounts: ['details'],
  deliveries: ['dir', 'subfolder'],
  saved_outputs: ['path', 'filename'],
  named_copies: ['path'],
  partial_downloads: ['path', 'filename'],
  sent_elsewhere: ['entry'],
  lab_workstations: ['name', 'os_user'],
  events: ['data'],
};

/** These hold Readlift's own sentences and codes, whose words would blank out the whole log. */
const OWN_WORDS = new Set(['message', 'detail', 'reason', 'code', 'state', 'from', 'to', 'type', 'service']);

export function knownWords(ledger: Ledger): Set<string> {
  const words = new Set<string>();
  const take = (value: unknown): void => {
    if (typeof value === 'string') for (const word of value.match(WORD) ?? []) words.add(folded(word));
    else if (typeof value === 'object' && value !== null)
      for (const [key, inner] of Object.entries(value)) if (!OWN_WORDS.has(key)) take(inner);
  };
  for (const [table, columns] of Object.entries(NAMING_COLUMNS)) {
    for (const column of columns) {
      const query = `SELECT DISTINCT ${column} AS text, json_valid(${column}) AS isJson FROM ${table} WHERE ${column} IS NOT NULL`;
      for (const { text, isJson } of ledger.all(z.object({ text: z.string(), isJson: z.number() }), query))
        take(isJson && text.startsWith('{') ? JSON.parse(text) : text);
    }
  }
  return words;
}
