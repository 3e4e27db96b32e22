/** The promises, as checks of what the service was given and of what a person is shown. */
import { createHash } from 'node:crypto';
import { constants, gunzipSync, inflateRawSync } from 'node:zlib';
import { expect } from 'vitest';
import type { ReceivedJob } from '../../src/practice/start';
import type { Outcome } from '../../src/shared/outcome';
import { groupBy } from '../../src/main/support/collections';
import type { Seen } from '../support/faults';
import type { Sending } from './schedule';
import type { Site } from './site';
import { IDENTIFYING, type Read, type ReadsFile, type Sample } from './sources';

const GZIP_START = Buffer.from([0x1f, 0x8b, 8, 0]);
const GZIP_HEADER_BYTES = 10;

const digest = (content: Buffer | string) => createHash('sha256').update(content).digest('hex');
const mateOf = (filename: string) => (/_R2[_.]/.test(filename) ? 2 : 1);
const idOf = (header: string) => header.split(' ', 1)[0];
const isPrepared = ({ codedNames, removeHost }: Sending) => Boolean(codedNames || removeHost);
const readsOf = (files: ReadsFile[]) => files.flatMap(({ reads }) => reads);
const mayLeave = (files: ReadsFile[], { removeHost }: Sending) =>
  readsOf(files).filter(({ isHost }) => !(isHost && removeHost));
const isSent = ({ files }: Sample, sending: Sending) =>
  (isPrepared(sending) ? mayLeave(files, sending) : files).length > 0;

/** Of all that preparing must leave as it is. */
function digestOfReads(reads: Omit<Read, 'isHost'>[], { codedNames }: Sending) {
  return digest(
    reads.map((read) => [codedNames ? '' : idOf(read.header), read.bases, read.qualities]).join('\n'),
  );
}

function parseReads(fastq: Buffer) {
  const lines = fastq.toString().split('\n');
  return Array.from({ length: Math.ceil((lines.length - 1) / 4) }, (_, at) => ({
    header: lines[4 * at],
    bases: lines[4 * at + 1],
    qualities: lines[4 * at + 3],
  }));
}

/** The job holds each sample's reads and no others, in order, under that sample's name and as the right mate. */
export async function expectReads(
  site: Site,
  job: ReceivedJob,
  samples: Sample[],
  sending: Sending = {},
  remoteNameOf = (name: string) => name,
) {
  const sent = samples.filter((sample) => isSent(sample, sending));
  const wanted = sent.flatMap(({ name, files }) =>
    [...groupBy(files, (file) => (sending.join ? mateOf(file.name) : file.name)).values()].map((joined) => {
      const content = isPrepared(sending)
        ? digestOfReads(mayLeave(joined, sending), sending)
        : digest(Buffer.concat(joined.map(({ bytes }) => bytes)));
      return `${name}, mate ${mateOf(joined[0].name)}: ${content}`;
    }),
  );
  const stored = isPrepared(sending) && (await site.service.inputsOf(job.id));
  const found = job.inputs.map(({ filename, sha256 }) => {
    const owners = sent.map(({ name }) => name).filter((name) => filename.startsWith(remoteNameOf(name)));
    const content = stored ? digestOfReads(parseReads(gunzipSync(stored.get(filename))), sending) : sha256;
    return `${owners.join(' and ') || filename}, mate ${mateOf(filename)}: ${content}`;
  });
  expect(found.sort(), 'the reads of each sample').toEqual(wanted.sort());
}

/** Every sample has one outcome, and it is the true one. */
export function expectOutcomes(outcomes: Outcome[], job: ReceivedJob, samples: Sample[], sending: Sending) {
  const wanted = samples.map((sample) => {
    const hostReads = readsOf(sample.files).length - mayLeave(sample.files, sending).length;
    return [
      sample.name,
      ...(isSent(sample, sending) ? ['analysing', job.id] : ['no-reads', null]),
      hostReads,
    ];
  });
  const found = outcomes.map(({ sample, outcome, jobId, hostReads }) => [
    sample,
    outcome,
    jobId,
    hostReads ?? 0,
  ]);
  expect(found.sort(), 'the outcome of each sample').toEqual(wanted.sort());
}

/** The body as it is, and what each gzip member in it inflates to before it ends or its damage begins. */
function textsIn(body: Buffer): string[] {
  const texts = [body.toString('latin1')];
  for (let at = body.indexOf(GZIP_START); at >= 0; at = body.indexOf(GZIP_START, at + 1)) {
    for (let packed = body.subarray(at + GZIP_HEADER_BYTES); packed.length > 0;) {
      try {
        texts.push(inflateRawSync(packed, { finishFlush: constants.Z_SYNC_FLUSH }).toString('latin1'));
        break;
      } catch {
        packed = packed.subarray(0, packed.length >> 1);
      }
    }
  }
  return texts;
}

/** Looks into every request for what must stay on the workstation, also one that then fails or is never used. */
export function watchForLeaks(samples: Sample[], sending: Sending) {
  const reads = readsOf(samples.flatMap(({ files }) => files));
  const [ids, hosts, all] = [
    new Set(sending.codedNames ? reads.map(({ header }) => idOf(header)) : []),
    new Set(sending.removeHost ? reads.filter(({ isHost }) => isHost).map(({ bases }) => bases) : []),
    new Set(reads.map(({ bases }) => bases)),
  ];
  const leaks = new Set<string>();
  let readsSeen = 0;
  function overhear({ method, url, headers }: Seen, body: Buffer) {
    const note = (what: string) => leaks.add(`${what} in ${method} ${url.pathname}`);
    for (const text of [decodeURIComponent(url.href), JSON.stringify(headers), ...textsIn(body)]) {
      const name = sending.codedNames && IDENTIFYING.exec(text);
      if (name) note(`“${name[0]}”`);
      for (const line of text.split('\n')) {
        if (ids.has(idOf(line))) note('an original header');
        if (hosts.has(line)) note('a host read');
        if (all.has(line)) readsSeen++;
      }
    }
  }
  return {
    overhear: isPrepared(sending) ? overhear : undefined,
    expectNone() {
      expect([...leaks], 'what should never have left').toEqual([]);
      expect(readsSeen > 0, 'the search for leaks could read what was sent').toBe(isPrepared(sending));
    },
  };
}
