/** Makes an index's table and tests it, in a thread of its own. */
import { stat } from 'node:fs/promises';
import type { MessagePort } from 'node:worker_threads';
import type { IndexProgress, SelfTest } from '../../../shared/host-indexes';
import { Failure, messageOf, systemCode, type FailureKind } from '../../support/errors';
import { buildTable } from '../host/build-table';
import { HostJudge } from '../host/judge';
import { keysOf } from '../host/rule';
import { loadTable } from '../host/table';
import type { Entry } from './catalogue';
import { confirmCount, keysIn, unusable } from './deacon';
import { digestOf } from './digest';
import { piecesOf } from './fasta';
import { HUMAN_SEQUENCES, MICROBIAL_SEQUENCES } from './known-sequences';
import type { Source } from './source';

/** `label` names the source in an error. */
export type BuildJob = { source: Source; label: string; md5: string | null; tablePath: string };
export type Built = Omit<Entry, 'name' | 'recognisesHuman'>;
export type BuildNews =
  | { progress: IndexProgress }
  | { built: Built }
  | { error: { message: string; code: string | undefined; kind: FailureKind | null } };

type Report = (step: IndexProgress['step'], done: number, total: number) => void;

export function serveIndexBuild(port: MessagePort): void {
  const tell = (news: BuildNews): void => {
    port.postMessage(news);
  };
  port.once('message', (job: BuildJob) => {
    build(job, (step, done, total) => {
      tell({ progress: { step, done, total } });
    }).then(
      (built) => {
        tell({ built });
      },
      (error: unknown) => {
        const kind = error instanceof Failure ? error.kind : null;
        tell({ error: { message: messageOf(error), code: systemCode(error), kind } });
      },
    );
  });
}

async function build(job: BuildJob, report: Report): Promise<Built> {
  const { source, label, md5, tablePath } = job;
  const { path, size } = source;
  const during = (step: IndexProgress['step']) => (done: number) => {
    report(step, done, size);
  };
  if (md5 !== null && md5 !== (await digestOf(path, 'md5', during('verifying')))) {
    const message = `The download from ${label} does not have the MD5 ${md5}, so it was deleted. Check the address and the MD5, then fetch it again.`;
    throw new Failure('index-checksum', message);
  }
  const { mtimeMs } = await stat(path);
  const sha256 = await digestOf(path, 'sha256', during('verifying'));

  let isRead = false;
  async function* readKeys(): AsyncGenerator<BigUint64Array> {
    yield* source.kind === 'deacon' ? keysIn(path, during('reading')) : fastaKeys(source, during('reading'));
    isRead = true;
  }
  const keys = await buildTable(readKeys, source.keys, tablePath, (share) => {
    if (isRead) report('building', Math.round(share * size), size);
  });
  const after = await stat(path);
  if (after.size !== size || after.mtimeMs !== mtimeMs)
    throw unusable('index-changed', label, 'it changed while it was read. Add it again when it is whole.');
  if (keys === 0) {
    const why = 'it holds no usable DNA sequence, and so would match nothing. Choose the host’s genome.';
    throw unusable('index-empty', label, why);
  }

  report('testing', 0, 0);
  const selfTest = await testTable(tablePath);
  const [{ size: bytes }, tableSha256] = [await stat(tablePath), await digestOf(tablePath, 'sha256')];
  return { sha256, keys, selfTest, bytes, tableSha256 };
}

async function* fastaKeys({ path, kind }: Source, onRead: (bytes: number) => void) {
  let count = 0;
  try {
    for await (const bases of piecesOf(path, kind === 'fasta.gz', onRead)) {
      const keys = keysOf(bases);
      confirmCount((count += keys.length), path);
      yield keys;
    }
  } catch (error) {
    if (!systemCode(error)?.startsWith('Z_')) throw error;
    throw unusable('index-cut', path, 'it is cut short or damaged. Download or copy it again.');
  }
}

/** By the same table and judge that reads will meet. */
async function testTable(path: string): Promise<SelfTest> {
  const judge = new HostJudge(await loadTable(path));
  const tally = (sequences: Record<string, string>) => {
    const all = Object.values(sequences);
    const matches = all.filter((bases) => judge.isHost(Buffer.from(bases), 0, bases.length));
    return { tried: all.length, matched: matches.length };
  };
  return { human: tally(HUMAN_SEQUENCES), microbial: tally(MICROBIAL_SEQUENCES) };
}
