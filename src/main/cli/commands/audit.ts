import { InvalidArgumentError, type Command } from 'commander';
import { resolve } from 'node:path';
import type { AuditVerdict } from '../../../shared/audit';
import { plural } from '../../../shared/format';
import { WHOLE_LIST } from '../../../shared/page';
import { refuseUnknown } from '../command-group';
import { EXIT } from '../exit';
import { nonEmpty } from '../flags';
import { examples } from '../help';
import type { Invocation } from '../invocation';
import { localTime } from '../terminal/dates';
import { table } from '../terminal/table';

const LISTED = 50;

export function addAudit(program: Command, invocation: Invocation): void {
  const { output } = invocation;
  const audit = program
    .command('audit')
    .summary('list, verify or export the audit log')
    .description(
      'The hash-chained log of sign-ins, submissions, overrides, cancellations and changes. It needs no network.',
    )
    .addHelpText('after', examples(['Check that the log is intact', 'readlift audit verify']));

  audit
    .command('list', { isDefault: true })
    .description(`list the last ${LISTED} entries, newest first (the default)`)
    .option('--all', 'list every entry')
    .addHelpText('after', examples(['See everything', 'readlift audit list --all']))
    .allowExcessArguments()
    .action(async ({ all }: { all?: boolean }, { args }: Command) => {
      refuseUnknown(audit, args);
      const page = all ? WHOLE_LIST : { offset: 0, limit: LISTED };
      const { items, total } = (await invocation.localEngine()).audit.list(page);
      const lines = table(
        [
          { title: 'Entry', cell: ({ seq }) => String(seq), align: 'right' },
          { title: 'When', cell: ({ time }) => localTime(time) },
          { title: 'Owner', cell: ({ owner }) => owner ?? '' },
          { title: 'At the desk', cell: ({ user, osUser }) => (user ? `${user} (${osUser})` : osUser) },
          { title: 'What', cell: ({ summary }) => summary },
        ],
        items,
      );
      output.result(items, total === 0 ? ['The audit log is empty.'] : lines);
      if (total > items.length)
        output.note(`These are the last ${LISTED} of ${total}. For the rest, add --all.`);
    });

  audit
    .command('verify')
    .description(
      'check the chain, and exit 1 naming the first entry that is changed, missing or out of order',
    )
    .argument('[file]', "an exported log (default: this computer's own)", nonEmpty)
    .option('--head <hash>', 'also check that a head noted earlier is still in the chain', hash)
    .addHelpText(
      'after',
      examples(
        ['Check against the head that you noted last month', 'readlift audit verify --head HASH'],
        ['Check an export, on any computer', 'readlift audit verify audit.jsonl'],
      ),
    )
    .action(async (file: string | undefined, { head }: { head?: string }) => {
      const verdict = await (file === undefined
        ? (await invocation.localEngine()).audit.verify(head)
        : verifyFile(file, head));
      const found = head && verdict.intact ? ['The earlier head is in the chain.'] : [];
      output.result(verdict, [...linesOf(verdict), ...found]);
      if (!verdict.intact) invocation.exitCode = EXIT.failed;
    });

  audit
    .command('export')
    .description('save the whole log with its hashes; exits 1, with the file saved, if the chain is broken')
    .argument('<file>', 'CSV if it ends in .csv, else JSON lines', nonEmpty)
    .addHelpText('after', examples(['Save it for a spreadsheet', 'readlift audit export audit.csv']))
    .action(async (file: string) => {
      const { path, verdict } = await (await invocation.localEngine()).audit.export(file);
      output.result({ path, ...verdict }, [`Saved ${path}`, ...linesOf(verdict)]);
      if (!verdict.intact) invocation.exitCode = EXIT.failed;
    });
}

function hash(text: string): string {
  if (!/^[\da-f]{64}$/i.test(text.trim()))
    throw new InvalidArgumentError('Give all 64 letters and digits of the hash.');
  return text.trim().toLowerCase();
}

async function verifyFile(file: string, earlierHead?: string): Promise<AuditVerdict> {
  const [{ readAuditFile }, { verifyChain }] = await Promise.all([
    import('../../records/audit-file'),
    import('../../records/audit-verify'),
  ]);
  return verifyChain(readAuditFile(resolve(file)), { earlierHead });
}

function linesOf({ entries, head, fault }: AuditVerdict): string[] {
  const count = plural(entries, 'entry', 'entries');
  if (!fault) return [`The audit log is intact: ${count}.`, `Head: ${head}`];
  return [
    `The audit log fails its check. ${fault.message}`,
    `The chain holds for ${count}, up to ${head}`,
    'Keep it as it is, and compare it with an earlier export or a backup.',
  ];
}
