/** Tells a specimen's own name from one that an instrument or a tool gives to every run's reads. */

const BARCODE = /(?<![a-z\d])(barcode[ _-]?\d+|(bc|nb|rb)\d{2}|bc[12]\d{3}|ion(xpress|code)_\d+)(?![a-z\d])/g;
const KIT = /(?<![a-z\d])(sqk|exp)-[a-z]+\d+([.-]\d+)?/g;
const FILLER =
  /^(all|basecaller|calls|combined|concat|data|default|fastq|filtered|hifi|merged|no|output|pass|passed|rawlib|reads?|sample|trimmed|unclassified|undetermined|unknown)?$/;

type Named = { name: string; barcode: string | null; flowCell: string | null };

export function isGivenName({ name, barcode, flowCell }: Named): boolean {
  const spelt = name.toLowerCase();
  if ([barcode, flowCell].some((own) => own?.toLowerCase() === spelt)) return false;
  const words = spelt
    .replace(BARCODE, ' ')
    .replace(KIT, ' ')
    .split(/[\s_.-]+/);
  return !words.every((word) => FILLER.test(word));
}
