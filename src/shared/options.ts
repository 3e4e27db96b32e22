import { z } from 'zod';
import { formOf, parseLimit, type LimitKey } from './limits';
import { DATABASES, KITS, MOLECULE_TYPES, PIPELINE_VERSIONS, PLATFORMS, SAMPLE_TYPES } from './service/enums';
import { columnsFault, valuesFault } from './sheet-mapping';

export const NAME_LIMIT = 200;

/** Never leaves half a character: a name with one cannot be looked up again. */
export function cutName(name: string, limit = NAME_LIMIT): string {
  return name.slice(0, limit).replace(/\p{Cs}$/u, '');
}

/** A number, or text such as "50M". */
function limit(key: LimitKey) {
  const fault = `must be ${formOf(key)}`;
  return z
    .union([z.number(), z.string()], fault)
    .transform((given) => parseLimit(key, String(given)))
    .pipe(z.number(fault));
}

function mapping(faultOf: (pairs: Record<string, string>) => string | null) {
  return z.record(z.string(), z.string()).superRefine((pairs, context) => {
    const message = faultOf(pairs);
    if (message !== null) context.addIssue({ code: 'custom', message });
  });
}

/** What a person, a flag or a folder chose. A missing key leaves the choice to the lab or the service. */
export const chosenOptions = z
  .object({
    name: z.string().max(NAME_LIMIT),
    /** A lab's id or name; null means no lab, even when one is the default. */
    lab: z.string().nullable(),
    platform: z.enum(PLATFORMS),
    kit: z.enum(KITS),
    sampleType: z.enum(SAMPLE_TYPES),
    moleculeType: z.enum(MOLECULE_TYPES),
    database: z.enum(DATABASES),
    pipelineVersion: z.enum(PIPELINE_VERSIONS),
    includeInLabDb: z.boolean(),
    filterAnimalReads: z.boolean(),
    testMode: z.boolean(),
    storageRegion: z.string().max(100),
    cloudRegion: z.string().max(100),
    minReads: limit('minReads'),
    minBases: limit('minBases'),
    minQuality: limit('minQuality'),
    maxControlReads: limit('maxControlReads'),
    codedNames: z.boolean(),
    /** The name of a host index; null removes nothing, even when a preset would. */
    removeHost: z.string().trim().min(1).max(100).nullable(),
    /** A sheet's headings, each with the field that it holds. */
    columns: mapping(columnsFault),
    /** A sheet's words, each with the sample type, molecule type or role that it means. */
    values: mapping(valuesFault),
  })
  .partial();

export type ChosenOptions = z.infer<typeof chosenOptions>;

/** The options that a lab can give a default for, and enforce. */
export const LAB_OPTIONS = ['platform', 'kit', 'sampleType', 'moleculeType', 'database'] as const;
export type LabOption = (typeof LAB_OPTIONS)[number];

/** Where the value in force came from. `enforced` is locked by the lab. */
export type OptionOrigin = 'enforced' | 'chosen' | 'detected' | 'lab' | 'user' | 'unset';

/** The options in force once the lab's rules are applied; `lab` is then an id. */
export type ResolvedOptions = {
  values: ChosenOptions;
  origins: Record<LabOption | 'pipelineVersion', OptionOrigin>;
  lab: { id: string; name: string; metadataKeys: string[] } | null;
  /** Shown beside Submit: forced design, sharing, pinned region, a reviewer's role. */
  notices: { code: string; tone: 'info' | 'warning'; message: string }[];
};
