/** Holds the manual against the program, so that neither can change without the other. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CommanderError, type Command } from 'commander';
import { expect, test } from 'vitest';
import { root } from '../../scripts/lib/project.js';
import { EXIT } from '../../src/main/cli/exit';
import { Invocation } from '../../src/main/cli/invocation';
import { createProgram } from '../../src/main/cli/program';
import { Output } from '../../src/main/cli/terminal/output';
import { NOTICE_TYPES } from '../../src/shared/notice';
import { codeSpansIn, filesUnder, readManual, readPage, rowsOf, textOf, type Page } from './pages';

const manual = await readManual();
const commandsPage = await readPage('docs/scripting/commands.md');
const eventsPage = await readPage('docs/scripting/events.md');

const output = new Output(false);
output.silence();
const newProgram = (): Command => createProgram(new Invocation(output, new URL(import.meta.url)));

const flagsOf = ({ options }: Command): string[] => options.map(({ flags, long }) => long ?? flags).sort();

function flagsByCommand(parent: Command, path: string[] = []): [string, string[]][] {
  return parent.commands.flatMap((command) => {
    const own = [...path, command.name()];
    // A group that only stands for its `list` needs no entry beside that one.
    const isAlias = command.commands.some((sub) => sub.name() === 'list') && command.options.length === 0;
    const entry: [string, string[]] = [own.join(' '), flagsOf(command)];
    return [...(isAlias ? [] : [entry]), ...flagsByCommand(command, own)];
  });
}

/** The flags of a synopsis, with `--[no-]x` and `[some options]` written out. */
function flagsNamedIn(synopsis: string): string[] {
  const groups = rowsOf(commandsPage, 'Group').filter(([name]) => synopsis.includes(`[${textOf(name)}]`));
  return [
    ...[...synopsis.matchAll(/--(\[no-\])?([\w-]+)/g)].flatMap(([, negatable, name = '']) =>
      negatable ? [`--${name}`, `--no-${name}`] : `--${name}`,
    ),
    ...groups.flatMap(([, flags]) => flagsNamedIn(textOf(flags))),
  ].sort();
}

test('the manual lists exactly the commands of the program, each with exactly its flags', () => {
  const listed = rowsOf(commandsPage, 'Command')
    .flatMap(([cell]) => codeSpansIn(cell))
    .flatMap((synopsis) => {
      const [, name = '', subcommands = ''] = /^(\S+)( [a-z|-]+)?/.exec(synopsis) ?? [];
      return subcommands.split('|').map((sub) => [`${name} ${sub.trim()}`.trim(), flagsNamedIn(synopsis)]);
    });
  const program = newProgram();
  expect(Object.fromEntries(listed)).toEqual(Object.fromEntries(flagsByCommand(program)));
  const spans = commandsPage.nodes.filter(({ type }) => type === 'inlineCode').map(textOf);
  expect(flagsNamedIn(spans.join(' '))).toEqual(expect.arrayContaining(flagsOf(program)));
});

test('it lists exactly the variables that the source names', () => {
  const NOT_FOR_USERS = ['READLIFT_KEPT_CA_CERTS'];
  const namesIn = (text: string): string[] => text.match(/READLIFT_[A-Z_]+\b(?!\.(json|csv))/g) ?? [];
  const inSource = filesUnder('src', '.ts').flatMap((name) =>
    namesIn(readFileSync(join(root, name), 'utf8')),
  );
  const listed = rowsOf(commandsPage, 'Variable').flatMap(([cell]) => namesIn(textOf(cell)));
  expect(new Set([...listed, ...NOT_FOR_USERS])).toEqual(new Set(inSource));
});

test('it lists exactly the events', () => {
  const listed = rowsOf(eventsPage, 'Type').flatMap(([cell]) => codeSpansIn(cell));
  expect(listed.sort()).toEqual([...NOTICE_TYPES].sort());
});

test('it lists exactly the exit codes', () => {
  const listed = rowsOf(eventsPage, 'Code').flatMap(([cell]) => textOf(cell).split(', ').map(Number));
  expect(listed).toEqual(Object.values(EXIT));
});

/** `isWhole` is false in a sentence, which may name a command without its arguments. */
type Call = { page: string; words: string[]; isWhole: boolean };

/** For the placeholders whose form the parser checks. */
const EXAMPLES: Partial<Record<string, string>> = { DAY: '2026-03-31', HASH: '0'.repeat(64), N: '1' };

/** As a shell would divide them, with what is in square brackets taken as given. */
function wordsOf(call: string): string[] {
  return [...call.matchAll(/'([^']*)'|"([^"]*)"|[^\s[\]]+/g)].map(
    ([bare, single, double]) => single ?? double ?? EXAMPLES[bare] ?? bare,
  );
}

function callsIn({ name, nodes }: Page): Call[] {
  return nodes
    .filter(({ type }) => type === 'code' || type === 'inlineCode')
    .flatMap((node) => {
      const text = textOf(node).replaceAll('\\\n', ' ');
      // A call ends with its line, a comment, a pipe or a redirection.
      const calls = text.matchAll(/(?:^\s*|[;&|] |env |\$\()readlift ((?:'[^']*'|"[^"]*"|[^\n#;&|>)])+)/gm);
      return [...calls].map(([, rest = '']) => ({
        page: name,
        words: wordsOf(rest),
        isWhole: node.type === 'code',
      }));
    });
}

/** Parses a call as the program does, and stops short of running it. */
function faultOf({ words, isWhole }: Omit<Call, 'page'>): string | null {
  const program = newProgram().hook('preAction', (_, command) => {
    // A group takes any word, to refuse it when it runs.
    const isMisspelt = command.registeredArguments.length === 0 && command.args.length > 0;
    throw new CommanderError(Number(isMisspelt), 'parsed', `unknown command '${command.args.join(' ')}'`);
  });
  try {
    program.parse(words, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    const isMention = !isWhole && error.code === 'commander.missingArgument';
    return error.exitCode === 0 || isMention ? null : error.message;
  }
  return 'it names nothing to run';
}

test('every call of readlift in the manual parses', () => {
  const calls = manual.flatMap(callsIn);
  expect(calls.length).toBeGreaterThan(20);
  const faults = calls.flatMap((call) => {
    const fault = faultOf(call);
    return fault === null ? [] : `${call.page}: readlift ${call.words.join(' ')}: ${fault}`;
  });
  expect(faults).toEqual([]);
});

test.each(['sumbit .', 'submit', 'submit . --soon', 'submit . --kit soup', 'queue cancle a', 'audit verfy'])(
  'the wrong call “%s” would be found',
  (call) => {
    expect(faultOf({ words: call.split(' '), isWhole: true })).not.toBeNull();
  },
);

/** As GitHub makes them. */
function anchorsOf({ nodes }: Page): string[] {
  return nodes
    .filter(({ type }) => type === 'heading')
    .map((heading) =>
      textOf(heading)
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
}

test('every relative link, picture and anchor of the manual resolves', () => {
  const anchors = new Map(manual.map((page) => [page.name, anchorsOf(page)]));
  const links = manual.flatMap(({ name, nodes }) =>
    nodes.flatMap(({ url }) => (url === undefined || /^[a-z]+:/.test(url) ? [] : { page: name, url })),
  );
  const broken = links.filter(({ page, url }) => {
    const [path, anchor] = decodeURI(url).split('#');
    const target = path ? join(dirname(page), path) : page;
    return anchor === undefined ? !existsSync(join(root, target)) : !anchors.get(target)?.includes(anchor);
  });
  expect(links.length).toBeGreaterThan(manual.length);
  expect(broken).toEqual([]);
});
