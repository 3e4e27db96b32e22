/** What is sent to the service: strict, so only listed fields and known values pass. */
import { z } from 'zod';
import { DATABASES, KITS, MOLECULE_TYPES, PIPELINE_VERSIONS, PLATFORMS, SAMPLE_TYPES } from './enums';

export const PAGE_LIMIT = 100;
export const SINGLE_PART_LIMIT = 8_000_000;

export const initUploadRequest = z.strictObject({
  filename: z.string(),
  storage_region: z.string().nullish(),
});

export const presignPartRequest = z.strictObject({
  file_id: z.string(),
  upload_id: z.string(),
  part_number: z.int().min(1),
});

export const completeUploadRequest = z.strictObject({
  file_id: z.string(),
  upload_id: z.string(),
  parts: z.array(z.strictObject({ ETag: z.string(), PartNumber: z.int() })),
});

const runOptions = z.strictObject({
  platform: z.enum(PLATFORMS),
  kit: z.enum(KITS).nullish(),
  metagenomic_database: z.enum(DATABASES).optional(),
  sample_type: z.enum(SAMPLE_TYPES),
  molecule_type: z.enum(MOLECULE_TYPES).optional(),
  include_in_lab_db: z.boolean().optional(),
  filter_animal_reads: z.boolean().nullish(),
});

export const metadataRow = z.record(z.string(), z.union([z.string(), z.boolean()]));

export const submitJobRequest = z.strictObject({
  user_provided_name: z.string().nullish(),
  cloud_region: z.string().nullish(),
  file_ids: z.array(z.string()),
  run_options: runOptions,
  lab_id: z.string().nullish(),
  testmode: z.boolean().optional(),
  user_provided_metadata: z.array(metadataRow).nullish(),
  pipeline_version: z.enum(PIPELINE_VERSIONS).nullish(),
});

export type InitUploadRequest = z.infer<typeof initUploadRequest>;
export type PresignPartRequest = z.infer<typeof presignPartRequest>;
export type CompleteUploadRequest = z.infer<typeof completeUploadRequest>;
export type MetadataRow = z.infer<typeof metadataRow>;
export type SubmitJobRequest = z.infer<typeof submitJobRequest>;
