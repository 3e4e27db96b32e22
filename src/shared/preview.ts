/** Which outputs can be looked at without saving them, and what the window is given of one. */

type PreviewFormat =
  | { kind: 'table'; delimiter: string }
  | { kind: 'text' | 'json' }
  /** A document can be active, so it is never shown in the app's own page. */
  | { kind: 'image' | 'document'; mediaType: string };

const FORMATS: [RegExp, PreviewFormat][] = [
  [/\.(tsv|tab)$/, { kind: 'table', delimiter: '\t' }],
  [/\.csv$/, { kind: 'table', delimiter: ',' }],
  [/\.json$/, { kind: 'json' }],
  [/\.(txt|log|md|ya?ml|xml|vcf|gff3?|bed|nwk|fa|fna|faa|fasta|fq|fastq|kreport)$/, { kind: 'text' }],
  [/\.png$/, { kind: 'image', mediaType: 'image/png' }],
  [/\.jpe?g$/, { kind: 'image', mediaType: 'image/jpeg' }],
  [/\.gif$/, { kind: 'image', mediaType: 'image/gif' }],
  [/\.webp$/, { kind: 'image', mediaType: 'image/webp' }],
  [/\.svg$/, { kind: 'document', mediaType: 'image/svg+xml' }],
  [/\.html?$/, { kind: 'document', mediaType: 'text/html' }],
];

export function previewFormat(filename: string): PreviewFormat | null {
  const name = filename.toLowerCase().replace(/\.gz$/, '');
  return FORMATS.find(([ending]) => ending.test(name))?.[1] ?? null;
}

/** `isCut` says that the output holds more than is shown. */
export type InlinePreview =
  | { kind: 'table'; rows: string[][]; isCut: boolean }
  | { kind: 'text'; text: string; isCut: boolean }
  | { kind: 'image'; dataUrl: string };

/** A document has opened in a window of its own. */
export type Preview = InlinePreview | { kind: 'opened'; hasScripts: boolean };
