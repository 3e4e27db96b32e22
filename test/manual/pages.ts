/** The manual's pages, as Markdown trees. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ParserOptions } from 'prettier';
import { parsers } from 'prettier/plugins/markdown';
import { root } from '../../scripts/lib/project.js';

export type Node = { type: string; value?: string; url?: string; children?: Node[] };
/** `name` is the path from the project's root. */
export type Page = { name: string; nodes: Node[] };

const withDescendants = (node: Node): Node[] => [node, ...(node.children ?? []).flatMap(withDescendants)];

export async function readPage(name: string): Promise<Page> {
  const text = readFileSync(join(root, name), 'utf8');
  return { name, nodes: withDescendants(await parsers.markdown.parse(text, {} as ParserOptions)) };
}

export function filesUnder(folder: string, extension: string): string[] {
  return readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(extension))
    .map((name) => join(folder, name));
}

export function readManual(): Promise<Page[]> {
  return Promise.all(['README.md', ...filesUnder('docs', '.md')].map(readPage));
}

export function textOf(node: Node): string {
  return withDescendants(node)
    .map(({ value }) => value ?? '')
    .join('');
}

export function codeSpansIn(node: Node): string[] {
  return withDescendants(node)
    .filter(({ type }) => type === 'inlineCode')
    .map(textOf);
}

/** The first two cells of each row of the table whose first heading is `heading`. */
export function rowsOf({ name, nodes }: Page, heading: string): [Node, Node][] {
  for (const table of nodes.filter(({ type }) => type === 'table')) {
    const [head, ...rows] = (table.children ?? []).map(({ children }) => children as [Node, Node]);
    if (head && textOf(head[0]) === heading) return rows;
  }
  throw new Error(`${name} has no table headed “${heading}”.`);
}
