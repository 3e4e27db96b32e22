/** Compares the files that were found with the instrument's own list of them. */
import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import type { DraftSample } from '../../../shared/draft-sample';
import type { HashList } from '../../../shared/inputs';
import { groupBy } from '../../support/collections';
import { readWhole } from '../../support/files';
import { namesBelow } from '../../support/paths';
import { hashListsIn, type ListedReads } from '../instruments/nanopore/hash-list';
import { batchName } from '../instruments/nanopore/names';
import { placeInSeries } from '../instruments/nanopore/series';
import { isFile } from '../instruments/run-files';
import { stemOf } from '../names';
import type { FileSet } from './file-sets';

/** A file's folder and name, which stay the same when its run is moved. */
export const listKeyOf = (path: string): string => `${basename(dirname(path))}/${basename(path)}`;

const seriesIn = (name: string): string | null =>
  (/_(pass|fail)_/.test(name) && placeInSeries(name)?.series) || null;

/** `dropped` are the folders that were walked. Undefined for a run that has no list. */
export async function hashListOf(
  { run, reads }: FileSet,
  samples: readonly DraftSample[],
  dropped: ReadonlySet<string>,
): Promise<HashList | undefined> {
  if (!run) return undefined;
  const { folder, facts } = run;
  const all = await hashListsIn(folder);
  const own = all.filter(({ path }) => facts.marks?.some((mark) => basename(path).includes(mark)));
  const lists = own.length > 0 ? own : all;
  if (!lists[0]) return undefined;
  const damaged = lists.find(({ isWhole }) => !isWhole);
  const list: HashList = { path: (damaged ?? lists[0]).path, isWhole: !damaged, sha256: {}, absent: [] };

  const byPath = new Map(reads.map((file) => [file.path, file]));
  // A lab may rename or flatten the folders, and a batch's name is enough to know it by.
  const byName = groupBy(reads, ({ path }) => basename(path));
  const unmet: ListedReads[] = [];
  for (const row of lists.flatMap(({ rows }) => rows)) {
    const name = row.inside.at(-1) ?? '';
    const file =
      byPath.get(join(folder, ...row.inside)) ?? (seriesIn(name) ? byName.get(name)?.[0] : undefined);
    if (!file || (file.empty && (await sha256Of(file.path)) !== row.sha256)) unmet.push(row);
    else list.sha256[listKeyOf(file.path)] = row.sha256;
  }

  const hosts = new Map<string | null, { id: string; folder: string }>();
  for (const { id, files } of samples)
    for (const { path } of files)
      for (const key of [dirname(path), seriesIn(basename(path))])
        if (key !== null && !hosts.has(key)) hosts.set(key, { id, folder: dirname(path) });
  const outputs = new Set([...hosts.values()].map((host) => namesBelow(folder, host.folder)[0]));
  for (const { inside } of unmet) {
    const path = join(folder, ...inside);
    const host = hosts.get(seriesIn(basename(path))) ?? hosts.get(dirname(path));
    const isWanted = host
      ? dropped.has(host.folder)
      : outputs.has(inside[0]) &&
        !/unclassified/i.test(listKeyOf(path)) &&
        (dropped.has(dirname(path)) || dropped.has(join(folder, inside[0] ?? '')));
    if (!isWanted) continue;
    const mark = batchName(stemOf(basename(path)))?.run;
    if (mark && facts.marks?.length && !facts.marks.includes(mark)) continue;
    // A file that exists but was left out is reported as left out, not as absent.
    if (byPath.has(path) || !(await isFile(path))) list.absent.push({ path, sampleId: host?.id ?? null });
  }
  return list;
}

async function sha256Of(path: string): Promise<string | null> {
  const bytes = await readWhole(path).catch(() => null);
  return bytes && createHash('sha256').update(bytes).digest('hex');
}
