import type { Command } from 'commander';
import { resolve } from 'node:path';
import { formatBytes, formatCount, secondsLeftOf } from '../../../shared/format';
import type { HostIndexView } from '../../../shared/host-indexes';
import type { HostIndexes } from '../../privacy/indexes/host-indexes';
import { listByDefault, subcommandsOf } from '../command-group';
import { nonEmpty } from '../flags';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { withProgress, type Task } from '../terminal/progress';
import { table } from '../terminal/table';

const wording = () => import('../../../shared/host-indexes');

export function addHostIndex(program: Command, invocation: Invocation): void {
  const { output } = invocation;
  const store = async () => (await invocation.engine()).hostIndexes;

  async function list(): Promise<void> {
    const all = (await store()).list();
    const matched = (kind: 'human' | 'microbial') => (index: HostIndexView) =>
      `${String(index.selfTest[kind].matched)} of ${String(index.selfTest[kind].tried)}`;
    const lines = table(
      [
        { title: 'Index', cell: ({ name }) => name },
        { title: 'Keys', cell: ({ keys }) => formatCount(keys) },
        { title: 'Size', cell: ({ bytes }) => formatBytes(bytes) },
        { title: 'Recognises human', cell: ({ recognisesHuman }) => (recognisesHuman ? 'yes' : 'no') },
        { title: 'Human tests matched', cell: matched('human') },
        { title: 'Microbial tests matched', cell: matched('microbial') },
      ],
      all,
    );
    const none = 'There is no host index. To download the human one, run: readlift host-index fetch';
    output.result(all, all.length > 0 ? lines : [none]);
  }

  async function bringIn(work: (indexes: HostIndexes) => Promise<HostIndexView>): Promise<void> {
    const [indexes, { coverageWarning, describeSelfTest, INDEX_STEPS, isSameIndexName }] = [
      await store(),
      await wording(),
    ];
    let began = { step: '', done: 0, at: 0 };
    function tasks(): Task[] {
      const now = indexes.work();
      if (!now) return [];
      const { step, done, total } = now;
      const at = performance.now();
      if (step !== began.step || began.done === 0) began = { step, done, at };
      const bytesPerSecond = done > began.done ? (1000 * (done - began.done)) / (at - began.at) : 0;
      const secondsLeft = secondsLeftOf(total - done, bytesPerSecond);
      const movesBytes = total > 0 && step !== 'building';
      const transfer = movesBytes ? { bytes: total, bytesDone: done, bytesPerSecond, secondsLeft } : null;
      return [{ id: 'index', title: now.name, status: INDEX_STEPS[step], transfer }];
    }
    const before = indexes.list();
    const added = await withProgress(output, tasks, () => work(indexes));
    const replaced = before.some(({ name }) => isSameIndexName(name, added.name));
    output.note(`“${added.name}” is ${replaced ? 'replaced' : 'added'}. ${describeSelfTest(added.selfTest)}`);
    const warning = coverageWarning(added);
    if (warning) output.note(warning);
    await list();
  }

  const group = program
    .command('host-index')
    .summary('list, add, fetch or remove the indexes that tell host reads')
    .description('An index tells which reads are the host’s, for --remove-host. The desktop app shares them.')
    .addHelpText(
      'after',
      examples(
        ['Download the human one', 'readlift host-index fetch'],
        ['Use it', 'readlift submit runs/run42 --remove-host human'],
      ),
    );
  listByDefault(group, list);
  const subcommand = subcommandsOf(group);
  subcommand('list', 'list the indexes (the default)', '--json').action(list);

  subcommand('add', 'add a Deacon index, or make one from a genome', 'dog dog-genome.fa.gz')
    .argument('<name>', 'its name; an index that has it is replaced', nonEmpty)
    .argument('<file>', 'an index in Deacon’s format 3, or a FASTA file, plain or gzip', nonEmpty)
    .action((name: string, file: string) => bringIn((indexes) => indexes.add(name, resolve(file))));

  const fetch = subcommand('fetch', 'download the published human index (3.3 GB) as “human”', '--json')
    .option('--url <url>', 'a mirror’s copy, in its place', nonEmpty)
    .option('--md5 <hex>', 'the MD5 of that copy (default: the published index’s)', nonEmpty)
    .action(async (mirror: { url?: string; md5?: string }) => {
      if (mirror.md5 !== undefined && mirror.url === undefined) fetch.error('error: --md5 needs --url');
      await bringIn((indexes) => indexes.fetch(mirror));
    });

  subcommand('remove', 'delete an index; work that needs it waits', 'dog')
    .argument('<name>', 'its name', nonEmpty)
    .action(async (name: string) => {
      const removed = await (await store()).remove(name);
      output.note(`“${removed.name}” is removed. ${(await wording()).WITHOUT_INDEX}`);
      await list();
    });
}
