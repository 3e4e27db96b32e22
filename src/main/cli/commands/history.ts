import type { Command } from 'commander';
import { withCode } from '../../../shared/codebook';
import { jobStatusInWords, senderInWords, type SentElsewhere } from '../../../shared/lab';
import { isUnsent, type Outcome } from '../../../shared/outcome';
import {
  NO_BACKUP,
  type History,
  type HistoryHit,
  type LeftOutPath,
  type RunStanding,
} from '../../../shared/receipt';
import { sampleInWords } from '../../../shared/outcome-wording';
import { SAVED_LABELS, standingInWords, statusInWords } from '../../../shared/receipt-wording';
import { nonEmpty } from '../flags';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { hearFromLab } from '../lab-news';
import { localTime } from '../terminal/dates';
import { table } from '../terminal/table';

export function addHistory(program: Command, invocation: Invocation): void {
  program
    .command('history')
    .summary('find where a sample or a run was sent')
    .description(
      'Searches every sample that this data folder knows of, sent or not, and what the other workstations of a lab folder sent. It works offline too.',
    )
    .argument(
      '<text>',
      "part of a sample's name or code, a barcode, a file name, a run or a flow cell",
      nonEmpty,
    )
    .addHelpText(
      'after',
      examples(
        ['Was this sample ever sent?', 'readlift history S-2041'],
        ['Has all of this run been analysed and saved?', 'readlift history FAX12345'],
      ),
    )
    .action(async (text: string) => {
      const engine = await invocation.localEngine();
      await hearFromLab(invocation, engine);
      const { output } = invocation;
      const { history, isFresh } = await engine.records.freshHistory(text);
      if (!isFresh) output.note('The service could not be asked, so statuses are the last ones known.');
      output.result(history, output.json ? [] : linesOf(history, text));
    });
}

function linesOf({ items, runs, outcomes, elsewhere }: History, text: string): string[] {
  if (items.length + outcomes.length + elsewhere.total === 0)
    return [`Nothing submitted from here matches “${text}”.`];
  const unsent = outcomes.filter(isUnsent).map(unsentLine);
  return [
    ...unsent,
    ...(unsent.length > 0 ? [''] : []),
    ...items.flatMap(hitLines),
    ...elsewhere.items.flatMap(elsewhereLines),
    ...runs.flatMap(runLines),
    NO_BACKUP,
  ];
}

function unsentLine(outcome: Outcome): string {
  return `Not sent: ${sampleInWords(outcome)}${outcome.run === null ? '' : ` of run ${outcome.run}`}. ${outcome.reason ?? ''}`;
}

function hitLines(hit: HistoryHit): string[] {
  const notes = [hit.supersededBy && 'superseded', hit.interim && 'interim'].filter(Boolean);
  const samples = table<HistoryHit['samples'][number]>(
    [
      { title: 'Sample', cell: ({ name, code }) => withCode(name, code) },
      { title: 'Barcode', cell: ({ barcode }) => barcode ?? '' },
      { title: 'Files sent', cell: ({ files, filesStored }) => `${String(filesStored)} of ${String(files)}` },
    ],
    hit.samples,
  );
  return [
    `${hit.name} (${hit.codedName ? `sent as ${hit.codedName}, ` : ''}submission ${hit.submissionId}, ${localTime(hit.submittedAt ?? hit.acceptedAt)})`,
    ...(hit.samples.length === 0
      ? ['  Not sent: what matches is not in this submission.']
      : [
          `  ${hit.job ? `Analysis ${hit.job.id}: ` : ''}${[statusInWords(hit), ...notes].join(', ')}. Results: ${SAVED_LABELS[hit.resultsSaved].toLowerCase()}.`,
          ...samples.map((line) => `  ${line}`),
        ]),
    ...hit.leftOut.map(leftOutLine),
    '',
  ];
}

function elsewhereLines(sent: SentElsewhere): string[] {
  const notes = [sent.correction !== null && 'superseded', sent.interim && 'interim'].filter(Boolean);
  const own = sent.samples.filter(({ unsent }) => !unsent);
  const samples = table<SentElsewhere['samples'][number]>(
    [
      { title: 'Sample', cell: ({ name, remoteName }) => withCode(name, sent.codedName && remoteName) },
      { title: 'Barcode', cell: ({ barcode }) => barcode ?? '' },
    ],
    own,
  );
  return [
    `${sent.name} (${sent.codedName ? `sent as ${sent.codedName}, ` : ''}${localTime(sent.sentAt)})`,
    `  ${senderInWords(sent)}. Analysis ${sent.jobId}: ${[jobStatusInWords(sent), ...notes].join(', ')}.`,
    ...(own.length > 0 ? samples : ['Not sent: what matches is not in this analysis.']).map(
      (line) => `  ${line}`,
    ),
    '',
  ];
}

function runLines(standing: RunStanding): string[] {
  const { run, samples } = standing;
  const unanalysed = samples.filter(({ progress }) => progress === 'not-analysed').map(({ name }) => name);
  return [
    `Run ${run.name}${run.flowCell ? ` (${run.flowCell})` : ''}: ${standingInWords(standing)}`,
    ...(unanalysed.length > 0 ? [`  Not analysed: ${unanalysed.join(', ')}`] : []),
    '',
  ];
}

const leftOutLine = ({ path, reason }: LeftOutPath): string => `  Left out: ${path}. ${reason}`;
