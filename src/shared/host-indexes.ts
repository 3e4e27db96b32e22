/** What the window and the command line say of host indexes. */
import { z } from 'zod';
import { hostIndex } from './privacy';

/** Only an index that passes the self-test may have this name. */
export const HUMAN = 'human';

export const PUBLISHED_INDEX = {
  url: 'https://objectstorage.uk-london-1.oraclecloud.com/n/lrbvkel2wjot/b/human-genome-bucket/o/deacon/3/panhuman-1.k31w15.idx',
  md5: '4bd0223e0619c26f1d6dc968896bc0df',
  bytes: 3_279_263_603,
};

const tally = z.object({ tried: z.number(), matched: z.number() });
export const selfTest = z.object({ human: tally, microbial: tally });
export type SelfTest = z.infer<typeof selfTest>;

export const hostIndexView = hostIndex.extend({
  selfTest,
  /** On disk, and in memory while reads are prepared. */
  bytes: z.number(),
});
export type HostIndexView = z.infer<typeof hostIndexView>;

export const INDEX_STEPS = {
  downloading: 'Downloading',
  verifying: 'Checking the file',
  reading: 'Reading the file',
  building: 'Building the index',
  testing: 'Testing the index',
} as const;
export type IndexProgress = { step: keyof typeof INDEX_STEPS; done: number; total: number };
export type IndexWork = IndexProgress & { name: string };

const keyOf = (name: string): string => name.normalize('NFC').trim().toLowerCase();
export const isSameIndexName = (a: string, b: string): boolean => keyOf(a) === keyOf(b);

/** A few sequences may be missing, since a published index leaves out what people share with microbes. */
export const recognisesHuman = ({ human }: SelfTest): boolean => human.matched >= 0.8 * human.tried;

export function describeSelfTest(test: SelfTest): string {
  const of = ({ matched, tried }: SelfTest['human']) => `${String(matched)} of ${String(tried)}`;
  return [
    recognisesHuman(test) ? 'It recognises human DNA:' : 'It does not recognise human DNA:',
    `it matched ${of(test.human)} human test sequences, and ${of(test.microbial)} microbial ones.`,
    ...(test.microbial.matched > 0 ? ['It would remove reads of microbes.'] : []),
  ].join(' ');
}

export const WITHOUT_INDEX =
  'Work that needs it waits until it is added again, and is never sent without it.';

/** A whole human genome has some 350 million. */
const FEW_FOR_HUMAN = 200_000_000;

/** The self-test tries one chromosome, so an index of little more would pass it. */
export function coverageWarning({ keys, recognisesHuman }: HostIndexView): string | null {
  return recognisesHuman && keys < FEW_FOR_HUMAN
    ? 'It is too small to hold the whole human genome, so many human reads would be missed.'
    : null;
}
