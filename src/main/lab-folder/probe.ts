import { randomBytes } from 'node:crypto';
import type { Answer, Call } from './access/protocol';

const CONTENDERS = 4;

/**
 * Whether the share does what workstations rely on: of several creations of one file, one wins and its text stays,
 * and a write replaces it. It works in a folder of its own, which it removes.
 */
export async function createsExclusively(perform: (calls: Call[]) => Promise<Answer[]>): Promise<boolean> {
  const folder = `.doctor-${randomBytes(8).toString('hex')}`;
  const at = [folder, 'test'];
  const holds = async (text: string | undefined): Promise<boolean> => {
    const [found] = await perform([{ do: 'read', at }]);
    return found?.is === 'text' && found.text === text;
  };
  const texts = Array.from({ length: CONTENDERS }, (_, index) => `contender ${index}\n`);
  try {
    const answers = await perform(texts.map((text) => ({ do: 'create', at, text })));
    answers.push(...(await perform([{ do: 'create', at, text: 'latecomer\n' }])));
    const winners = answers.flatMap(({ is }, index) => (is === 'done' ? [index] : []));
    if (winners.length !== 1 || !(await holds(texts[winners[0] ?? 0]))) return false;
    await perform([{ do: 'write', at, text: 'replaced\n' }]);
    return await holds('replaced\n');
  } finally {
    await perform([{ do: 'remove-folder', at: [folder] }]).catch(() => undefined);
  }
}
