/** What makes two submissions the same one. */
import { createHash } from 'node:crypto';
import type { Recipe } from '../../../shared/privacy';
import type { Plan } from '../../intake/plan/plan';

type UploadContent = { sample: string; mate: 1 | 2 | null; sources: readonly { fingerprint: string }[] };
type NamedUpload = UploadContent & { remoteName: string };

export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

export function uploadKeyOf({ sources }: Pick<UploadContent, 'sources'>): string {
  return sources.map(({ fingerprint }) => fingerprint).join('+');
}

/** The same files under the same name at the service. */
export function namedKeyOf(upload: Pick<NamedUpload, 'remoteName' | 'sources'>): string {
  return `${upload.remoteName} ${uploadKeyOf(upload)}`;
}

/** The content key of a submission that has grown since it was last planned whole. */
export const NO_KEY_YET = '';

/** Which bytes belong together as a sample, whatever their paths and names. */
export function contentKeyOf(uploads: readonly UploadContent[]): string {
  const samples = new Map<string, string[]>();
  for (const upload of uploads) {
    const files = samples.get(upload.sample) ?? [];
    files.push(`${String(upload.mate)}:${uploadKeyOf(upload)}`);
    samples.set(upload.sample, files);
  }
  return digest([...samples.values()].map((files) => files.sort().join(' ')).sort());
}

/**
 * The earlier samples whose files now have another sample name or remote name. The content and options keys ignore
 * these names.
 */
export function namesChanged(
  earlier: readonly NamedUpload[],
  now: readonly NamedUpload[],
  isNamedAlike: boolean,
): string[] {
  const keyOf = (upload: NamedUpload): string =>
    `${upload.sample}/${isNamedAlike ? upload.remoteName : ''}/${uploadKeyOf(upload)}`;
  const kept = new Set(now.map(keyOf));
  return [...new Set(earlier.filter((upload) => !kept.has(keyOf(upload))).map(({ sample }) => sample))];
}

/** Whether the service's names for the same files are the same under both. */
export function nameAlike(one: Recipe | null, other: Recipe | null): boolean {
  return one?.keyId === other?.keyId;
}

/** Whether `recipe` hides all that `other` does. A newer key, index or rule counts as the same choice. */
export function isAsStrict(recipe: Recipe | null, other: Recipe | null): boolean {
  const isCoded = !other?.keyId || Boolean(recipe?.keyId);
  return isCoded && (!other?.host || recipe?.host?.name === other.host.name);
}

/** A digest of a plan's options. Leaving an option out and naming the service's default give the same digest. */
export function optionsKeyOf({ request, name, nameChosen, storageRegion }: Plan): string {
  const options = request.run_options;
  return digest([
    nameChosen ? name : null,
    storageRegion,
    request.cloud_region,
    request.lab_id,
    request.testmode ?? false,
    request.pipeline_version,
    request.user_provided_metadata?.map((row) => JSON.stringify(Object.entries(row).sort())).sort(),
    options.platform,
    options.kit,
    options.sample_type,
    options.metagenomic_database ?? 'SERVICE_DEFAULT',
    options.molecule_type ?? 'DNA',
    options.include_in_lab_db ?? true,
    options.filter_animal_reads,
  ]);
}
