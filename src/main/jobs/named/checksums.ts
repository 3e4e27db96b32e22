/** Lists in the formats of `sha256sum` and its kin. Under `named/` they have to describe the copies. */
import { createHash } from 'node:crypto';
import { posix, relative, sep } from 'node:path';
import type { Codebook } from '../../../shared/codebook';
import { asBytes, LONGEST_HELD, onOneLine } from './text';
import { chunksOf } from '../../support/shares/disk';

/** Where an output lies, and its copy. */
export type Pair = { original: string; copy: string };

const LIST_NAME = /(checksums?|md5|sha\d+)(sums?)?([._-][^/]*)?$/i;
const OTHER_FORMAT = /\.(tsv|csv|json|html?|svg|pdf|png|gz|zip|bam)$/i;
const LINES = [
  /^(?<digest>[0-9a-f]{32,128}) [ *]?(?<name>.+)$/i,
  /^(?:MD5|SHA\d+) ?\((?<name>.+)\) ?= (?<digest>[0-9a-f]{32,128})$/i,
];
const BY_LENGTH: Record<number, string | undefined> = {
  32: 'md5',
  40: 'sha1',
  56: 'sha224',
  64: 'sha256',
  96: 'sha384',
  128: 'sha512',
};

export const isChecksumList = ({ filename, size }: { filename: string; size: number }): boolean =>
  LIST_NAME.test(filename) && !OTHER_FORMAT.test(filename) && size <= LONGEST_HELD;

type Relisting = {
  /** The service's name for the list. */
  filename: string;
  /** Where the list's copy goes, and the folder of all copies. */
  folder: string;
  root: string;
  pairOf(filename: string): Promise<Pair | null>;
  codebook: Codebook;
  signal: AbortSignal;
};

/** Null when no line is about a saved output: it may list the reads that were sent, or be no such list. */
export async function relist(list: Buffer, job: Relisting): Promise<Buffer | null> {
  let isAboutOutputs = false;
  let named = '';
  for (const line of list.toString('latin1').split(/(\r?\n)/)) {
    const own = await lineForCopy(line, job);
    isAboutOutputs ||= own !== null;
    named += own ?? job.codebook.putBack(line, ({ name }) => asBytes(onOneLine(name)));
  }
  return isAboutOutputs ? Buffer.from(named, 'latin1') : null;
}

async function lineForCopy(line: string, job: Relisting): Promise<string | null> {
  const { digest, name } = LINES.map((format) => format.exec(line)?.groups).find(Boolean) ?? {};
  const algorithm = BY_LENGTH[digest?.length ?? 0];
  if (!digest || !name || !algorithm) return null;

  const listed = Buffer.from(name, 'latin1').toString();
  const beside = await job.pairOf(posix.join(posix.dirname(job.filename), listed));
  const pair = beside ?? (await job.pairOf(posix.normalize(listed)));
  if (!pair) return null;
  const path = asBytes(relative(beside ? job.folder : job.root, pair.copy).replaceAll(sep, '/'));
  // What fails the service's list must fail this one too.
  const isSound = (await digestOf(pair.original, algorithm, job.signal)) === digest.toLowerCase();
  const now = isSound ? await digestOf(pair.copy, algorithm, job.signal) : digest;
  return line.startsWith(digest)
    ? now + line.slice(digest.length, -name.length) + path
    : `${line.slice(0, line.indexOf('('))}(${path}) = ${now}`;
}

async function digestOf(path: string, algorithm: string, signal: AbortSignal): Promise<string> {
  const hash = createHash(algorithm);
  for await (const chunk of chunksOf(path, undefined, signal)) hash.update(chunk);
  return hash.digest('hex');
}
