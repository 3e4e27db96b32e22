/** The words for a specimen's kind and role: the service's, those that labs have in common, and one lab's own. */
import { MOLECULE_TYPE_LABELS, parseChoice, SAMPLE_TYPE_LABELS } from '../../../shared/labels';
import type { SampleType } from '../../../shared/service/enums';
import {
  type Field,
  fieldOf,
  keyOf,
  type Mapping,
  type Meaning,
  meaningOf,
} from '../../../shared/sheet-mapping';

/** A mapping, under the keys of its headings and words. */
export interface Vocabulary {
  fields: ReadonlyMap<string, Field>;
  values: ReadonlyMap<string, string>;
}

export function vocabularyOf({ columns = {}, values = {} }: Mapping): Vocabulary {
  const fields = Object.entries(columns).flatMap(([heading, text]): [string, Field][] => {
    const field = fieldOf(text);
    return field ? [[keyOf(heading), field]] : [];
  });
  return {
    fields: new Map(fields),
    values: new Map(Object.entries(values).map(([text, value]) => [keyOf(text), value])),
  };
}

/** The columns whose cells are words. */
export const WORDED = [
  'type',
  'sample_type',
  'molecule_type',
  'negative_control',
  'positive_control',
] as const;
export type Worded = (typeof WORDED)[number];

export const NOT_GIVEN = /^(n\/?a|[-–—])$/i;
export const YES = /^(yes|y|true|t|x|1([.,]0+)?|[✓✔]|wahr|vrai|verdadero|vero|waar|ja|oui|s[ií])$/i;
export const NO = /^(no|n|false|f|0([.,]0+)?|falsch|faux|falso|onwaar|nein|nee|non)$/i;

const NEGATIVE =
  /^(neg(ative)?(extraction)?(control|ctrl)|no(n)?templatecontrol|ntc|(extraction|reagent)blank)\d*$/;
const POSITIVE = /^pos(itive)?(extraction)?(control|ctrl)\d*$/;
/** These say enough only in a column about controls. */
const SHORT_NEGATIVE = /^(neg(ative)?|nc|blank)\d*$/;
const SHORT_POSITIVE = /^(pos(itive)?|pc)\d*$/;
const SPECIMEN = /^(test|sample|testsample|specimen|patient|none)$/;

/** Only words with one meaning: "swab", "tissue" and "water" are for the lab to say. */
const SPECIMENS: [RegExp, SampleType][] = [
  [/^(csf|(cerebro)?spinalfluid(csf)?)$/, 'CEREBROSPINAL_FLUID'],
  [/^(bal(f|fluid)?|bronchoalveolarlavage(fluid)?(balf?)?)$/, 'RESPIRATORY_BAL'],
  [/^(fa?eces|fa?ecal|stools)$/, 'STOOL'],
  [/^(whole|edta|peripheral)blood$/, 'BLOOD'],
  [/^(edta|blood)plasma$/, 'PLASMA'],
  [/^((naso|oro)pharyngeal(swab)?|(np|op|npop)swab|nps)$/, 'RESPIRATORY_NASOPHARYNGEAL_OROPHARYNGEAL'],
  [/^inducedsputum$/, 'RESPIRATORY_SPUTUM'],
  [/^synovialfluid$/, 'STERILE_SAMPLE_JOINT_FLUID'],
  [/^(ascites|asciticfluid)$/, 'STERILE_SAMPLE_PERITONEAL_FLUID'],
  [/^tissuebiopsy$/, 'STERILE_SAMPLE_BIOPSY'],
  [/^(msu|midstreamurine)$/, 'URINE_MIDSTREAM'],
  [/^(csu|catheterurine)$/, 'URINE_CATHETER'],
  [/^(sewage|wastewater)$/, 'WASTEWATER'],
];

/** What a cell under this column says; undefined when it is not understood. */
export function wordOf(text: string, column: Worded, { values }: Vocabulary): Meaning | undefined {
  const mapped = values.get(keyOf(text));
  const meaning = mapped === undefined ? undefined : meaningOf(mapped);
  return meaning ?? commonWordOf(text.normalize('NFKC'), column);
}

export function commonWordOf(text: string, column: Worded): Meaning | undefined {
  if (NOT_GIVEN.test(text)) return {};
  const key = keyOf(text);
  const isOfControls = column !== 'sample_type' && column !== 'molecule_type';
  if (NEGATIVE.test(key) || (column === 'type' && SHORT_NEGATIVE.test(key)))
    return { role: 'negative-control' };
  if (POSITIVE.test(key) || (column === 'type' && SHORT_POSITIVE.test(key)))
    return { role: 'positive-control' };
  if (isOfControls && (SPECIMEN.test(key) || NO.test(text))) return { role: 'sample' };
  if (column === 'molecule_type') {
    const moleculeType = parseChoice(MOLECULE_TYPE_LABELS, text);
    return moleculeType && { moleculeType };
  }
  if (column !== 'sample_type' && column !== 'type') return undefined;
  const sampleType = parseChoice(SAMPLE_TYPE_LABELS, text) ?? SPECIMENS.find(([word]) => word.test(key))?.[1];
  return sampleType && { sampleType };
}
