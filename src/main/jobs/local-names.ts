/** Turns the service's names into names that are safe on Windows, macOS and Linux alike. */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { CodedName } from '../../shared/codebook';
import type { Named } from '../../shared/jobs';
import type { Job } from '../../shared/service/responses';
import { groupBy } from '../support/collections';
import { nameKey } from '../support/paths';
import { isDeviceName } from '../support/system-names';
import { cutToBytes } from '../support/text';

/** Readlift's own files in a folder of results. No output takes their names. */
export const COMPLETE_FILE = 'READLIFT_COMPLETE.json';
export const SAMPLES_FILE = 'READLIFT_SAMPLES.csv';
export const INCOMPLETE_FILE = '.readlift-incomplete';

/** Folders below the chosen one, and the file's own name. */
export type LocalName = { folders: string[]; file: string };

/** File systems allow 255 bytes; the rest is room for a number. */
const NAME_BYTES = 200;
const JOB_NAME_BYTES = 60;
const FOLDER_BYTES = 500;
const FOLDER_DEPTH = 16;
/** Besides what Windows forbids: control characters, and the invisible ones that disguise a name. */
const FORBIDDEN = /[<>:"|?*/\\\p{Cc}\p{Cf}\p{Cs}\p{Cn}\p{Zl}\p{Zp}]/gu;
const EXTENSION = /(?<=.)(\.[a-z0-9]{1,8})?\.(gz|bz2|xz|zst)$|(?<=.)\.[a-z0-9]{1,8}$/i;

/** A subfolder for one analysis: its name and any code for people, its id so that no two share one. */
export function resultsFolderName(job: Named<Pick<Job, 'id' | 'user_provided_name'>>): string {
  const name = [job.localName, job.user_provided_name]
    .map((text) => shortName(text ?? ''))
    .filter(Boolean)
    .join('_');
  const id = /^[a-z0-9-]{1,40}$/.test(job.id)
    ? job.id
    : createHash('sha256').update(job.id).digest('hex').slice(0, 16);
  return cleanSegment(`${name || 'analysis'}_${id}`);
}

/** Names fit to stand in a file's name. Two that would then look alike keep their codes, so no folder mixes specimens. */
export function safeInFileNames(codes: readonly CodedName[]): CodedName[] {
  const safe = codes.map(({ code, name }) => ({ code, name: shortName(name) }));
  return [...groupBy(safe, ({ name }) => nameKey(cleanSegment(name))).values()].flatMap((alike) =>
    alike.map(({ code, name }) => ({
      code,
      name: name === '' ? code : alike.length > 1 ? `${name}_${code}` : name,
    })),
  );
}

function shortName(name: string): string {
  return cutToBytes(cleanCharacters(name).replace(/^[.\s-]+/, ''), JOB_NAME_BYTES).trim();
}

/** Gives each of a job's outputs its own place, the same whatever their order and whichever are fetched. */
export class LocalNames {
  private readonly planned = new Map<string, LocalName>();
  private readonly taken = new Set(
    [COMPLETE_FILE, SAMPLES_FILE, INCOMPLETE_FILE].map((name) => keyOf([name])),
  );

  constructor(filenames: readonly string[], rename = (filename: string) => filename) {
    const wanted = [...new Set(filenames)]
      .sort()
      .map((filename) => ({ filename, name: cleanName(rename(filename)) }));
    for (const { folders } of wanted.map(({ name }) => name)) {
      folders.forEach((_, index) => this.taken.add(keyOf(folders.slice(0, index + 1))));
    }
    // Names that needed no cleaning choose first, so that an odd name never displaces a plain one.
    for (const { filename, name } of wanted) {
      if ([...name.folders, name.file].join('/') === filename && this.claim(name))
        this.planned.set(filename, name);
    }
    for (const { filename, name } of wanted) {
      if (!this.planned.has(filename)) this.planned.set(filename, this.spare(name));
    }
  }

  of(filename: string): LocalName {
    return this.planned.get(filename) ?? this.spare(cleanName(filename));
  }

  /** The name if no output has it, else the first free one of "report (2).html", "report (3).html"… */
  spare(name: LocalName): LocalName {
    const [stem, extension] = splitExtension(name.file);
    let candidate = name;
    for (let number = 2; !this.claim(candidate); number++) {
      candidate = { ...name, file: `${stem} (${String(number)})${extension}` };
    }
    return candidate;
  }

  private claim({ folders, file }: LocalName): boolean {
    const key = keyOf([...folders, file]);
    if (this.taken.has(key)) return false;
    this.taken.add(key);
    return true;
  }
}

/** The folder into which an output was downloaded. A named copy lies one deeper. */
export function rootOf({ filename, path }: { filename: string; path: string }, deeper = 0): string {
  return join(path, '../'.repeat(cleanName(filename).folders.length + deeper), '..');
}

function keyOf(segments: readonly string[]): string {
  return nameKey(segments.join('/'));
}

function cleanName(filename: string): LocalName {
  const segments = filename
    .replace(/^[a-z]:(?=[/\\])/i, '')
    .split(/[/\\]/)
    .filter((segment) => !/^\.{0,2}$/.test(segment))
    .map(cleanSegment);
  const file = segments.pop() ?? 'unnamed';
  let bytes = 0;
  return {
    folders: segments
      .slice(0, FOLDER_DEPTH)
      .filter((folder) => (bytes += Buffer.byteLength(folder) + 1) <= FOLDER_BYTES),
    file,
  };
}

function cleanSegment(segment: string): string {
  const [stem, extension] = splitExtension(cleanCharacters(segment));
  // Windows drops a final dot or space.
  const name = `${cutToBytes(stem, NAME_BYTES - extension.length)}${extension}`.replace(/[. ]$/, '_');
  return isDeviceName(name) ? `_${name}` : name;
}

function cleanCharacters(text: string): string {
  return text.replace(FORBIDDEN, '_');
}

function splitExtension(name: string): [stem: string, extension: string] {
  const at = EXTENSION.exec(name)?.index ?? name.length;
  return [name.slice(0, at), name.slice(at)];
}
