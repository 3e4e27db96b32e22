import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from 'commander';
import { eventJson, type Notice } from '../../../shared/notice';
import { TAKEOVER_SECONDS, type FolderView } from '../../../shared/watch';
import type { Engine } from '../../engine';
import { isOnFullDisk } from '../../support/disk-room';
import { Failure } from '../../support/errors';
import { isSamePath } from '../../support/paths';
import { remotePatchOf } from '../alert-flags';
import { limitOf, nonEmpty, seconds } from '../flags';
import { addFolderFlags, folderConfigOf, makeResultsFolder, type FolderFlags } from '../folder-flags';
import { examples } from '../help';
import type { Invocation } from '../invocation';

type WatchFlags = FolderFlags & { takeoverSeconds?: number };

const PROGRAM = 'readlift watch';
const ROOM_CHECK_MS = 1000;

export function addWatch(program: Command, invocation: Invocation): void {
  const command = program
    .command('watch')
    .summary('submit each run of a folder as it finishes, until stopped')
    .description(
      'Watches this folder, or the saved ones, and submits each run once, when it is whole. Runs that had finished when the folder was first watched are not sent. Options given here hold for this call only.',
    )
    .argument('[dir]', "a sequencer's output folder (default: the saved folders)", nonEmpty);
  addFolderFlags(command)
    .option(
      '--takeover-seconds <n>',
      `with a lab folder: how long a silent workstation keeps its runs (default: ${String(TAKEOVER_SECONDS)})`,
      seconds,
    )
    .addHelpText(
      'after',
      examples(
        [
          'Send every run, and fetch its results',
          'readlift watch /data/minknow --sample-type stool --download /data/results',
        ],
        ['Watch the saved folders, printing an event a line', 'readlift watch --json'],
      ),
    )
    .action((dir: string | undefined, flags: WatchFlags) => watch(invocation, dir, flags));
}

async function watch(invocation: Invocation, dir: string | undefined, flags: WatchFlags): Promise<void> {
  const { output } = invocation;
  const { includeExisting = false, notifyCommand, takeoverSeconds } = flags;
  if (includeExisting && dir === undefined)
    throw new Failure(
      'usage',
      '--include-existing needs the folder whose runs are to be sent. Name it.',
      'input',
    );
  const config = await folderConfigOf(flags);
  const settings = { notifyCommand, ...limitOf(flags) };
  const listenTo = (engine: Engine): Engine => {
    engine.remoteAlerts.use(remotePatchOf(flags) ?? {});
    engine.notices.arrived.on((notice) => {
      report(invocation, engine, notice);
    });
    invocation.printResultSoFar = () => {
      if (invocation.signal.aborted) output.beginStream();
    };
    return engine;
  };
  if (isOnFullDisk(invocation.home))
    await waitForRoom(invocation, listenTo(await invocation.standInEngine(settings)));
  const engine = listenTo(await invocation.engine(settings));

  await engine.folders.watch(PROGRAM, { path: dir, config, includeExisting, takeoverSeconds });
  await makeResultsFolder(
    config,
    dir === undefined ? undefined : { path: dir, isLost: await engine.folders.isLost(dir) },
  );
  output.beginStream();
  engine.start(PROGRAM);
  const saved = await engine.folders.list();
  output.note(...(dir === undefined ? remarksOn(saved) : passedOver(saved, dir)));
  const { failure } = engine.remoteAlerts.view();
  if (failure !== null) output.note(failure);
  await invocation.stopped;
}

/** The ledger does not open on a full disk, and after a start at boot nobody would read an error. */
async function waitForRoom({ home, signal }: Invocation, standIn: Engine): Promise<void> {
  standIn.notices.startOnDisksAlone();
  standIn.remoteAlerts.start();
  while (isOnFullDisk(home)) await delay(ROOM_CHECK_MS, undefined, { signal });
  await standIn.close();
}

function remarksOn(saved: FolderView[]): string[] {
  if (saved.length === 0)
    return ['No folder is saved yet. One is watched as soon as it is added: readlift folders add DIR'];
  return saved.flatMap(({ path, policy, health, healthDetail }) => {
    if (policy === 'locked') return `${path} is locked by your administrator, so no option changes it.`;
    return health === 'unwatched' && healthDetail ? healthDetail : [];
  });
}

function passedOver(saved: FolderView[], dir: string): string[] {
  return saved
    .filter(({ path }) => !isSamePath(path, dir))
    .map(({ path }) => `${path} is saved, but is not watched meanwhile. To watch it, name no folder.`);
}

function report({ output }: Invocation, { deliveries }: Engine, notice: Notice): void {
  const { type, time, message, submission } = notice;
  // Where results are wanted, a script that sees `finished` can read them.
  const wantsResults = submission !== null && deliveries.stateOf(submission.id) !== null;
  if (type === 'finished' && wantsResults) return;
  if (!output.json) output.print(...`${timeToTheSecond(time)}  ${message}`.split('\n'));
  else if (type === 'sign-in-ending' || type === 'credits-low') output.note(message);
  else output.printJson(eventJson(notice));
  if (output.json && type === 'results-saved' && wantsResults)
    output.printJson(eventJson({ ...notice, type: 'finished', resultsDir: undefined }));
  if (type === 'signed-out' || type === 'sign-in-ending') output.note('To sign in, run: readlift login');
}

/** The Swedish form is the international one: "2026-03-01 14:05:09". */
function timeToTheSecond(time: string): string {
  return new Date(time).toLocaleString('sv-SE');
}
