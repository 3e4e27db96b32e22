import type { MemberRole } from '../../shared/service/enums';
import type { Lab, User } from '../../shared/service/responses';
import { COLLEAGUE, SUBMITTER } from './users';

function memberOf({ id, first_name, last_name, email }: User, role: MemberRole): Lab['members'][number] {
  return { id, first_name, last_name, email, member_role: role };
}

function detectionThresholds(reads: number) {
  return {
    unique_read_alignments: 3,
    read_count_summed: reads,
    read_count_at_rank: Math.ceil(reads / 2),
    negative_control_multiplicity_summed: 10,
    relative_abundance: 0.01,
    horizontal_genome_coverage_gt_1x: 0.05,
    median_percent_read_aligned: 80,
    pathogen_prioritization_specifications: {
      PATHOGENIC_PROBABLE: [{ species_taxid: 1313, species_name: 'Streptococcus pneumoniae' }],
      PATHOGENIC_NORMAL: [{ species_taxid: 1282, species_name: 'Staphylococcus epidermidis' }],
    },
    pathogen_ordering_priorities: [
      'PATHOGENIC_PROBABLE_ABOVE_THRESHOLD',
      'PATHOGENIC_PROBABLE',
      'PATHOGENIC_NORMAL',
    ],
  };
}

/** A lab with every threshold, no defaults, and both practice accounts as submitters. */
export function practiceLab(fields: Partial<Lab> & Pick<Lab, 'id' | 'name'>): Lab {
  return {
    manager_id: COLLEAGUE.id,
    auto_share_analyses: false,
    metadata_keys: [],
    created: '2024-01-15T09:30:00.250000',
    percent_identity_to_reference_genome_threshold: 95,
    median_coverage_of_reference_genome_threshold: 30,
    assembly_completeness_threshold: 90,
    assembly_duplication_threshold: 5,
    number_of_contigs_warn_threshold: 300,
    number_of_contigs_fail_threshold: 1000,
    length_qc_tukeys_k_warn_threshold: 1.5,
    length_qc_tukeys_k_fail_threshold: 3,
    gc_content_qc_tukeys_k_warn_threshold: 1.5,
    gc_content_qc_tukeys_k_fail_threshold: 3,
    default_outbreak_allele_cutoff: 'OUTBREAK_ALLELE_CUTOFF_20',
    per_taxid_outbreak_parameters: [
      {
        species_taxid: 1280,
        species_name: 'Staphylococcus aureus',
        new_sample_alert_cutoff: 'OUTBREAK_ALLELE_CUTOFF_10',
      },
    ],
    per_sample_type_metagenomic_thresholds: {
      CEREBROSPINAL_FLUID: detectionThresholds(5),
      RESPIRATORY_BAL: detectionThresholds(50),
    },
    generate_ai_summary_in_reports: false,
    default_molecule_type: null,
    default_molecule_type_enforced: false,
    default_platform: null,
    default_platform_enforced: false,
    default_kit: null,
    default_kit_enforced: false,
    default_metagenomic_database: null,
    default_metagenomic_database_enforced: false,
    default_sample_type: null,
    default_sample_type_enforced: false,
    default_pipeline_version: null,
    force_experimental_design: 'AUTODETECT',
    default_breakpoint_standard: 'CLSI',
    member_preferences: { emails_enabled_org_share: true, is_default_for_submission: false },
    members: [memberOf(SUBMITTER, 'SUBMITTER'), memberOf(COLLEAGUE, 'SUBMITTER')],
    ...fields,
  };
}

export const DEFAULT_LAB = practiceLab({
  id: 'lab_microbiology',
  name: 'Clinical Microbiology',
  metadata_keys: ['collection_date', 'ward', 'batch'],
  default_sample_type: 'GENERIC',
  default_molecule_type: 'DNA',
  member_preferences: { emails_enabled_org_share: true, is_default_for_submission: true },
});

export const ENFORCING_LAB = practiceLab({
  id: 'lab_respiratory',
  name: 'Respiratory Virology',
  auto_share_analyses: true,
  metadata_keys: ['collection_date'],
  default_sample_type: 'RESPIRATORY_BAL',
  default_sample_type_enforced: true,
  default_molecule_type: 'RNA',
  default_molecule_type_enforced: true,
  default_metagenomic_database: 'NCBI_NT',
  default_pipeline_version: 'v6.1',
  force_experimental_design: 'METAGENOMIC',
  default_breakpoint_standard: 'EUCAST',
});

export const REVIEWER_LAB = practiceLab({
  id: 'lab_surveillance',
  name: 'Outbreak Surveillance',
  auto_share_analyses: true,
  default_sample_type: 'BACTERIAL_ISOLATE',
  members: [memberOf(SUBMITTER, 'REVIEWER'), memberOf(COLLEAGUE, 'SUBMITTER')],
});

export const NANOPORE_LAB = practiceLab({
  id: 'lab_nanopore',
  name: 'Nanopore 16S Bench',
  default_platform: 'NANOPORE',
  default_platform_enforced: true,
  default_kit: 'MINION_R10_4_1',
  default_kit_enforced: true,
  default_metagenomic_database: 'SERVICE_DEFAULT',
  default_metagenomic_database_enforced: true,
  default_sample_type: 'STERILE_SAMPLE',
  force_experimental_design: 'AMPLICON_16S',
});

export const LABS = [DEFAULT_LAB, ENFORCING_LAB, REVIEWER_LAB, NANOPORE_LAB];
