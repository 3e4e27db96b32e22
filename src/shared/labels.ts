/** The plain words shown for each of the service's values. */
import type * as Enums from './service/enums';

export type Labels<Value extends string = string> = Readonly<Record<Value, string>>;

export const JOB_STATUS_LABELS: Labels<Enums.JobStatus> = {
  created: 'Received',
  pending: 'Queued',
  running: 'Running',
  success: 'Succeeded',
  failure: 'Failed',
  marked_in_error: 'Withdrawn',
};

export const PIPELINE_VERSION_LABELS: Labels<Enums.PipelineVersion> = {
  latest: 'Latest',
  'v1.2': 'v1.2',
  'v5.6': 'v5.6',
  'v5.7': 'v5.7',
  'v5.8': 'v5.8',
  'v5.9': 'v5.9',
  'v6.0': 'v6.0',
  'v6.1': 'v6.1',
};

export const PLATFORM_LABELS: Labels<Enums.Platform> = {
  NANOPORE: 'Oxford Nanopore',
  ILLUMINA: 'Illumina, paired-end',
  ILLUMINA_SINGLE_END: 'Illumina, single-end',
  OTHER_SHORT_READ_PAIRED_END: 'Other short reads, paired-end',
  OTHER_SHORT_READ_SINGLE_END: 'Other short reads, single-end',
  PACBIO: 'PacBio',
  ION_TORRENT: 'Ion Torrent',
};

export const KIT_LABELS: Labels<Enums.Kit> = {
  MINION_R9_4_1: 'MinION R9.4.1',
  MINION_R10_3: 'MinION R10.3',
  MINION_R10_4_1: 'MinION R10.4.1',
  MINION_Q20: 'MinION Q20+',
  PROMETHION_R9_4_1: 'PromethION R9.4.1',
  PROMETHION_R10_4_1: 'PromethION R10.4.1',
  PROMETHION_Q20: 'PromethION Q20+',
  FLONGLE_R9_4_1: 'Flongle R9.4.1',
  HIFI: 'PacBio HiFi',
  UNKNOWN: 'Unknown',
};

export const DATABASE_LABELS: Labels<Enums.Database> = {
  SERVICE_DEFAULT: 'Service default',
  NCBI_NT: 'NCBI nt',
};

export const MOLECULE_TYPE_LABELS: Labels<Enums.MoleculeType> = {
  DNA: 'DNA',
  RNA: 'RNA',
  TNA: 'Total nucleic acid',
};

export const EXPERIMENTAL_DESIGN_LABELS: Labels<Enums.ExperimentalDesign> = {
  AUTODETECT: 'Detected automatically',
  AMPLICON_16S: '16S amplicon',
  METAGENOMIC: 'Metagenomic',
};

export const BREAKPOINT_STANDARD_LABELS: Labels<Enums.BreakpointStandard> = {
  CLSI: 'CLSI',
  EUCAST: 'EUCAST',
};

export const MEMBER_ROLE_LABELS: Labels<Enums.MemberRole> = { REVIEWER: 'Reviewer', SUBMITTER: 'Submitter' };

export const OUTBREAK_ALLELE_CUTOFF_LABELS: Labels<Enums.OutbreakAlleleCutoff> = {
  OUTBREAK_ALLELE_CUTOFF_UNSPECIFIED: 'Not set',
  OUTBREAK_ALLELE_CUTOFF_5: '5 alleles',
  OUTBREAK_ALLELE_CUTOFF_10: '10 alleles',
  OUTBREAK_ALLELE_CUTOFF_20: '20 alleles',
  OUTBREAK_ALLELE_CUTOFF_50: '50 alleles',
  OUTBREAK_ALLELE_CUTOFF_100: '100 alleles',
  OUTBREAK_ALLELE_CUTOFF_200: '200 alleles',
  OUTBREAK_ALLELE_CUTOFF_1000: '1,000 alleles',
};

export const PATHOGENICITY_CLASSIFICATION_LABELS: Labels<Enums.PathogenicityClassification> = {
  PATHOGENIC_PROBABLE: 'Probable pathogen',
  PATHOGENIC_NORMAL: 'Normal flora',
};

export const PATHOGENICITY_DISPLAY_CATEGORY_LABELS: Labels<Enums.PathogenicityDisplayCategory> = {
  PATHOGENIC_PROBABLE_ABOVE_THRESHOLD: 'Probable pathogen, above threshold',
  PATHOGENIC_POSSIBLE_ABOVE_THRESHOLD: 'Possible pathogen, above threshold',
  PATHOGENIC_PROBABLE: 'Probable pathogen',
  PATHOGENIC_POSSIBLE: 'Possible pathogen',
  PATHOGENIC_NORMAL_ABOVE_THRESHOLD: 'Normal flora, above threshold',
  PATHOGENIC_NORMAL: 'Normal flora',
};

export const CREDIT_TYPE_LABELS: Labels<Enums.CreditType> = {
  metagenomic: 'Metagenomic',
  sixteen_s: '16S',
  isolate: 'Isolate',
  any_sample_type: 'Any sample type',
};

/** In the order of the labels, which is how a list should show them. */
export const SAMPLE_TYPE_LABELS: Labels<Enums.SampleType> = {
  ABSCESS: 'Abscess',
  BACTERIAL_ISOLATE: 'Bacterial isolate',
  STERILE_SAMPLE_BIOPSY: 'Biopsy',
  BLOOD: 'Blood',
  RESPIRATORY_BRONCHIAL_BRUSH: 'Bronchial brush',
  RESPIRATORY_BAL: 'Bronchoalveolar lavage',
  CEREBROSPINAL_FLUID: 'Cerebrospinal fluid',
  ENVIRONMENTAL: 'Environmental',
  FOOD: 'Food',
  GENERIC: 'Generic',
  GENITAL_CERVICAL: 'Genital, cervical',
  GENITAL_PENILE: 'Genital, penile',
  STERILE_SAMPLE_JOINT_FLUID: 'Joint fluid',
  RESPIRATORY_NASOPHARYNGEAL_OROPHARYNGEAL: 'Nasopharyngeal or oropharyngeal',
  STERILE_SAMPLE_PERITONEAL_FLUID: 'Peritoneal fluid',
  PLASMA: 'Plasma',
  RESPIRATORY_LOWER: 'Respiratory, lower',
  RESPIRATORY_UPPER: 'Respiratory, upper',
  RESPIRATORY_SPUTUM: 'Sputum',
  STERILE_SAMPLE: 'Sterile sample',
  STOOL: 'Stool',
  URINE: 'Urine',
  URINE_CATHETER: 'Urine, catheter',
  URINE_MIDSTREAM: 'Urine, midstream',
  WASTEWATER: 'Wastewater',
  WOUND_DEEP: 'Wound, deep',
  WOUND_SUPERFICIAL: 'Wound, superficial',
};

/** A value that this version does not know is shown as it came. */
export function labelOf(labels: Labels, value: string): string {
  return (Object.hasOwn(labels, value) ? labels[value] : undefined) ?? value;
}

/** The values of a table, in the order to show them. */
export function choicesOf<Value extends string>(labels: Labels<Value>): Value[] {
  return Object.keys(labels).filter((key): key is Value => Object.hasOwn(labels, key));
}

/** The value that `text` names, by itself or by its label, whatever the case and punctuation. */
export function parseChoice<Value extends string>(labels: Labels<Value>, text: string): Value | undefined {
  const wanted = simplify(text);
  const choices = choicesOf(labels);
  return (
    choices.find((value) => simplify(value) === wanted) ??
    choices.find((value) => simplify(labels[value]) === wanted)
  );
}

function simplify(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\s_,.-]+/g, ' ')
    .trim();
}
