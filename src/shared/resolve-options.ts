/** The one place where a person's choices, what the reads show and a lab's rules become a job's options. */
import { defaultLab, roleIn, type AccountDetails } from './account';
import {
  DATABASE_LABELS,
  KIT_LABELS,
  labelOf,
  MOLECULE_TYPE_LABELS,
  PLATFORM_LABELS,
  SAMPLE_TYPE_LABELS,
} from './labels';
import {
  chosenOptions,
  LAB_OPTIONS,
  type ChosenOptions,
  type LabOption,
  type OptionOrigin,
  type ResolvedOptions,
} from './options';
import { errorProblem, type Problem } from './problem';
import { isOneOf, PIPELINE_VERSIONS } from './service/enums';
import type { Lab, User } from './service/responses';

type DetectedOptions = Pick<ChosenOptions, LabOption>;

const RULES = {
  platform: { noun: 'platform', field: 'default_platform', labels: PLATFORM_LABELS },
  kit: { noun: 'kit', field: 'default_kit', labels: KIT_LABELS },
  sampleType: { noun: 'sample type', field: 'default_sample_type', labels: SAMPLE_TYPE_LABELS },
  moleculeType: { noun: 'molecule type', field: 'default_molecule_type', labels: MOLECULE_TYPE_LABELS },
  database: { noun: 'database', field: 'default_metagenomic_database', labels: DATABASE_LABELS },
} as const;

const FORCED_DESIGNS: Record<string, string> = { AMPLICON_16S: '16S amplicon', METAGENOMIC: 'metagenomic' };

function describeOption(option: LabOption, value: string): string {
  const labels: Record<string, string> = RULES[option].labels;
  return `${RULES[option].noun} “${labelOf(labels, value)}”`;
}

/** `account` is null where no lab can be known, as in `inspect`. Problems are contradictions, not omissions. */
export function resolveOptions(
  chosen: ChosenOptions,
  detected: DetectedOptions,
  account: AccountDetails | null,
): { resolved: ResolvedOptions; problems: Problem[] } {
  const problems: Problem[] = [];
  const lab = account && findLab(chosen.lab, account.labs, problems);
  const values: Record<string, unknown> = { ...chosen, lab: account ? lab?.id : chosen.lab };
  const origins: ResolvedOptions['origins'] = {
    platform: 'unset',
    kit: 'unset',
    sampleType: 'unset',
    moleculeType: 'unset',
    database: 'unset',
    pipelineVersion: 'unset',
  };

  for (const option of LAB_OPTIONS) {
    const { field, noun } = RULES[option];
    const labDefault = chosenOptions.shape[option].safeParse(lab?.[field]).data;
    const enforced = lab?.[`${field}_enforced`] ? lab[field] : null;
    if (lab && enforced && !labDefault) {
      const message = `${lab.name} enforces the ${noun} “${enforced}”, which this version of Readlift does not know. Update Readlift, or choose another lab.`;
      problems.push(errorProblem('enforced-unknown', message));
    }
    const choice = chosen[option];
    if (lab && enforced && choice && choice !== enforced) {
      const message = `${lab.name} enforces the ${describeOption(option, enforced)}, so the ${describeOption(option, choice)} cannot be used. Use the lab’s ${noun}, or choose another lab.`;
      problems.push(errorProblem('enforced-option', message));
    }
    [origins[option], values[option]] = firstSet([
      ['enforced', enforced ? labDefault : undefined],
      ['chosen', choice],
      ['detected', detected[option]],
      ['lab', labDefault],
    ]);
  }

  // A version that this app does not know is left to the service rather than replaced by an older default.
  const [origin, version] = firstSet([
    ['chosen', chosen.pipelineVersion],
    ['lab', lab?.default_pipeline_version],
    ['user', account?.user.pipeline_version],
  ]);
  if (isOneOf(PIPELINE_VERSIONS, version))
    [origins.pipelineVersion, values.pipelineVersion] = [origin, version];

  return {
    resolved: {
      values: chosenOptions.parse(values),
      origins,
      lab: lab && { id: lab.id, name: lab.name, metadataKeys: lab.metadata_keys },
      notices: account ? noticesFor(account.user, lab) : [],
    },
    problems,
  };
}

/** What the service cannot do without. */
export function missingOptions({ platform, sampleType }: ChosenOptions): Problem[] {
  return [
    ...(platform
      ? []
      : [errorProblem('platform-needed', 'The platform cannot be told from the reads. Choose one.')]),
    ...(sampleType ? [] : [errorProblem('sample-type-needed', 'Choose a sample type.')]),
  ];
}

function firstSet(
  layers: [OptionOrigin, string | null | undefined][],
): [OptionOrigin, string | null | undefined] {
  return layers.find(([, value]) => value) ?? ['unset', undefined];
}

function findLab(choice: string | null | undefined, labs: Lab[], problems: Problem[]): Lab | null {
  if (choice === null) return null;
  if (choice === undefined) return defaultLab(labs) ?? null;
  const folded = (text: string): string => text.trim().normalize().toLowerCase();
  const byId = labs.filter((lab) => lab.id === choice);
  const [match, rival] = byId.length > 0 ? byId : labs.filter((lab) => folded(lab.name) === folded(choice));
  if (match && !rival) return match;
  const known = labs.map((lab) => `${lab.name} (${lab.id})`).join(', ') || 'none';
  const cause = rival
    ? `Several of your labs are called “${choice}”; give its id`
    : `You are in no lab called “${choice}”`;
  problems.push(errorProblem('unknown-lab', `${cause}. Your labs: ${known}.`));
  return null;
}

function noticesFor(user: User, lab: Lab | null): ResolvedOptions['notices'] {
  const notices: ResolvedOptions['notices'] = [];
  const inform = (code: string, message: string): void => void notices.push({ code, tone: 'info', message });
  if (lab && roleIn(lab, user.id) === 'REVIEWER') {
    const message = `${user.email} is only a reviewer in ${lab.name}, so the service may refuse this. Choose another lab, or ask its manager for the role of submitter.`;
    notices.push({ code: 'reviewer-only', tone: 'warning', message });
  }
  if (lab && lab.force_experimental_design !== 'AUTODETECT') {
    inform(
      'forced-design',
      `${lab.name} has every run analysed as ${labelOf(FORCED_DESIGNS, lab.force_experimental_design)}.`,
    );
  }
  if (lab?.auto_share_analyses)
    inform('auto-share', `This analysis will be shared with the members of ${lab.name}.`);
  if (user.pinned_region)
    inform('pinned-region', `The sender’s account is pinned to the region ${user.pinned_region}.`);
  return notices;
}
