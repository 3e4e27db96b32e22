import { basename } from 'node:path';
import type { RunPreview } from '../../../shared/watch';
import { sumOf } from '../../support/collections';
import { discover } from '../scan/discover';
import { readsIn } from '../scan/listing';
import type { WatchTools } from '../ports';
import { resultsIn, sightRun } from '../scan/read-run';

/** The runs that are in a folder now. Nothing is remembered or sent. */
export async function previewRuns(tools: WatchTools, path: string): Promise<RunPreview[]> {
  const previews: RunPreview[] = [];
  for (const location of (await discover(path, new Map(), resultsIn(tools, path))).locations) {
    const sight = await sightRun(tools, { id: '', path }, location).catch(() => null);
    const reads = sight ? readsIn(sight.listing) : [];
    const finished =
      sight?.ending.state === 'finished' || (sight?.ending.state === 'no-marker' && reads.length > 0);
    previews.push({
      path: location.path,
      name: basename(location.path),
      finished,
      files: reads.length,
      bytes: sumOf(reads, ({ size }) => size),
    });
  }
  return previews;
}
