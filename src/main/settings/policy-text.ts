/** Reads a policy's JSON, and says where and why it is wrong. No value is repeated: one may hold a password. */
import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import type { z } from 'zod';
import { policySchema, understoodOf, type Policy } from './policy';
import { isOlderThan, minimumVersion, VERSION } from './release';

const SYNTAX_FAULTS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidEscapeCharacter: 'a backslash must be written twice',
  InvalidUnicode: 'a backslash must be written twice',
  InvalidSymbol: 'this is not JSON; text needs straight double quotation marks',
  UnexpectedEndOfString: 'a closing quotation mark is missing',
  UnexpectedEndOfComment: 'a comment is not closed',
  PropertyNameExpected: 'a key in quotation marks is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more after the last }',
};

const KINDS: Partial<Record<string, string>> = {
  string: 'text in quotation marks',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list between [ and ]',
  object: 'keys and values between { and }',
};

/** Throws an error whose message follows "because". */
export function parsePolicy(text: string): Policy {
  if (text.trim() === '') throw new Error('it is empty');
  const faultAt = (offset: number, words: string): Error => {
    const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
    return new Error(`at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}, ${words}`);
  };

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [syntax] = errors;
  if (syntax || !root) {
    const words = syntax && SYNTAX_FAULTS[printParseErrorCode(syntax.error)];
    throw faultAt(syntax?.offset ?? 0, words ?? 'this is not JSON');
  }
  const repeated = repeatedKey(root);
  if (repeated) throw faultAt(repeated.offset, `${quoted(repeated.value)} is given twice`);

  const { data, error } = policySchema.safeParse(getNodeValue(root), { error: ruleOf });
  if (data) return data;
  const minimum = minimumVersion.safeParse(findNodeAtLocation(root, ['minimumVersion'])?.value).data;
  if (isOlderThan(minimum)) {
    const understood = policySchema.safeParse(understoodOf(getNodeValue(root))).data;
    if (understood) return understood;
    throw new Error(
      `it is for Readlift ${minimum} or later, and this one (${VERSION}) is too old to read it`,
    );
  }
  // A misspelt key also makes the right one missing, which says less.
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0];
  const path = (issue?.path ?? []).filter((step) => typeof step !== 'symbol');
  const nodeAt = (steps: typeof path) => findNodeAtLocation(root, steps);
  if (issue?.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    throw faultAt(
      nodeAt([...path, key])?.parent?.offset ?? 0,
      `${quoted(key)} is misspelt, or has no place there`,
    );
  }
  const key = path.findLast((step) => typeof step === 'string');
  const subject = key === undefined ? 'the policy' : quoted(key);
  const node = nodeAt(path);
  if (!node) throw faultAt(nodeAt(path.slice(0, -1))?.offset ?? 0, `${subject} is missing`);
  const isItem = typeof path.at(-1) === 'number';
  throw faultAt(node.offset, `${isItem ? 'an item of ' : ''}${subject} ${issue?.message ?? 'is not valid'}`);
}

/** For the rules that have no words of their own. */
function ruleOf(issue: z.core.$ZodRawIssue): string {
  if (issue.code === 'invalid_type') return `must be ${KINDS[issue.expected] ?? issue.expected}`;
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.map(String).join(', ')}`;
  if (issue.code === 'too_big') return issue.origin === 'number' ? 'is too large' : 'is too long';
  if (issue.code === 'too_small') return issue.origin === 'number' ? 'is too small' : 'must not be empty';
  return 'is not valid';
}

function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const keys = type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const seen = new Set<unknown>();
  return (
    keys.find(({ value }) => seen.size === seen.add(value).size) ?? children.map(repeatedKey).find(Boolean)
  );
}

function quoted(key: unknown): string {
  return JSON.stringify(String(key).slice(0, 60));
}
