import { z } from 'zod';
import { draftOrigin } from '../../../shared/draft';
import { edit, inputs, type Edit } from '../../../shared/inputs';
import { json } from '../../ledger/columns';
import type { Ledger } from '../../ledger/ledger';
import { editedDraft, inputsOfEdited } from '../plan/carried-over';

const current = z.object({ inputs, origin: draftOrigin });
type StoredDraft = z.infer<typeof current>;

const format1 = editedDraft.transform((draft): StoredDraft => ({
  inputs: inputsOfEdited(draft),
  origin: { follows: draft.follows },
}));
const row = z.object({ id: z.string(), draft: json(z.union([current, format1])) });
const editsRow = z.object({ edits: json(z.array(edit)).nullable() });

/** The ledger's record of drafts: only what they are made from. */
export class DraftStore {
  constructor(private readonly ledger: Ledger) {}

  open(): z.infer<typeof row>[] {
    return this.ledger.all(
      row,
      `SELECT id, draft FROM drafts WHERE draft ->> 'isClosed' IS NOT 1 ORDER BY rowid`,
    );
  }

  editsOf(id: string): Edit[] | null {
    const sql = `SELECT draft -> '$.inputs.edits' AS edits FROM drafts WHERE id = ?`;
    return this.ledger.get(editsRow, sql, id)?.edits ?? null;
  }

  save(id: string, draft: StoredDraft): void {
    this.ledger.run(
      'INSERT INTO drafts VALUES (?1, ?2) ON CONFLICT DO UPDATE SET draft = ?2',
      id,
      JSON.stringify(draft),
    );
  }

  /** Keeps only the edits, which its run still needs. */
  close(id: string): void {
    this.ledger.run(
      `UPDATE drafts SET draft = json_object('isClosed', json('true'), 'inputs', json_object('edits', draft -> '$.inputs.edits')) WHERE id = ?`,
      id,
    );
  }

  addClosed(id: string, edits: readonly Edit[]): void {
    this.ledger.run(
      'INSERT INTO drafts VALUES (?, ?)',
      id,
      JSON.stringify({ isClosed: true, inputs: { edits } }),
    );
  }

  remove(id: string): void {
    this.ledger.run('DELETE FROM drafts WHERE id = ?', id);
  }
}
