/** Finds the name of a basecalling model. Only Oxford Nanopore's own words pass, so that no alias goes with it. */
const CHEMISTRY = String.raw`dna_r\d\d?\.\d(?:\.\d)?(?:_e8(?:\.\d)?)?|rna00\d`;
const SPEED = String.raw`(?:_\dkhz)?(?:_\d{2,3}bps)?(?:_\dkhz)?`;
const ACCURACY = String.raw`_(?:fast|hac|sup)(?:_prom)?`;
const VERSION = String.raw`(?:@v\d\d?\.\d\d?(?:\.\d\d?)?)?`;
const MODEL = new RegExp(`(?<=^|_)(?:${CHEMISTRY})${SPEED}${ACCURACY}${VERSION}(?=_|$)`);

export const LONGEST_MODEL = 80;
const LONGEST_VALUE = 500;

const modelIn = (text: string): string => MODEL.exec(text)?.[0] ?? '';

/** The models of a BAM's read groups, by their ids. The empty id has the model that all share, if they do. */
export function modelsOfGroups(bamHeader: string): Map<string, string> {
  const models = new Map<string, string>();
  for (const line of bamHeader.split('\n')) {
    const id = /^@RG.*?\tID:([^\t]+)/.exec(line)?.[1];
    if (id !== undefined) models.set(id, modelIn(/[\s:]basecall_model=(\S+)/.exec(line)?.[1] ?? id));
  }
  const [only = '', ...others] = new Set(models.values());
  return models.set('', others.length === 0 ? only : '');
}

/** Remembers the last field that it parsed, since most reads repeat it and making a string for each is slow. */
export class ModelFinder {
  private value: string | null = null;
  private model = '';

  constructor(private readonly groups: ReadonlyMap<string, string>) {}

  /** The model that a read group or a model's field names; empty if there is none. */
  find(bytes: Buffer, start: number, end: number): string {
    const length = Math.min(end - start, LONGEST_VALUE);
    let same = 0;
    if (this.value?.length === length) {
      while (same < length && bytes[start + same] === this.value.charCodeAt(same)) same++;
      if (same === length) return this.model;
    }
    this.value = bytes.toString('latin1', start, start + length);
    const ofGroup = this.groups.get(this.value) ?? '';
    this.model = ofGroup === '' ? modelIn(this.value) : ofGroup;
    return this.model;
  }
}
