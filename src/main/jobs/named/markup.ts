/** Puts names back in HTML and SVG, each escaped for the place where its code stands. */
import { Tokenizer } from 'htmlparser2';
import type { Codebook, FoundCode } from '../../../shared/codebook';
import { escapeForScript, inWholeWords, onOneLine, type Text } from './text';

const ADDRESS_ATTRIBUTE = /^(.+:)?(href|src|srcset|data|poster|action|formaction|ping|background|cite)$/;
const LEADS_OUT = /^\s*([a-z][\w+.-]*:|[/\\]|&)/i;
const VALUE_KEPT = 2000;

/** Where the text read so far ends. `value` is the start of an attribute's. */
type Place = { element: string } | { attribute: string; value: string } | null;

const entities = (name: string, unsafe: RegExp): string =>
  onOneLine(name).replace(unsafe, (character) => `&#${String(character.codePointAt(0))};`);
// Letters beyond ASCII too, so that the page's own encoding does not matter.
const inText = (name: string): string => entities(name, /[^ -~]|[&<>"'`]/gu);
const inAttribute = (name: string): string => entities(name, /[^\w.-]/gu);
const inAddress = (name: string): string =>
  [...Buffer.from(name)]
    .map((byte) => String.fromCharCode(byte).replace(/[^\w.-]/, `%${byte.toString(16).padStart(2, '0')}`))
    .join('');

/** `inFileNames` gives the names that the other copies have, so that links to them still lead there. */
export async function* nameMarkup(text: Text, codebook: Codebook, inFileNames: Codebook): Text {
  const reader = new PlaceReader();
  const written = ({ code, name }: FoundCode, place: Place): string => {
    if (place === null) return code;
    if ('element' in place) {
      if (place.element === 'style') return code;
      return place.element === 'script' ? escapeForScript(name) : inText(name);
    }
    const { attribute, value } = place;
    if (ADDRESS_ATTRIBUTE.test(attribute)) {
      if (LEADS_OUT.test(value)) return code;
      return inAddress(value.includes('#') ? onOneLine(name) : inFileNames.putBack(code));
    }
    if (attribute === 'style' || attribute === 'srcdoc') return code;
    return attribute.startsWith('on') ? inAttribute(escapeForScript(name)) : inAttribute(name);
  };
  for await (const piece of inWholeWords(text)) {
    let at = 0;
    yield codebook.putBack(piece, (found) => {
      const place = reader.read(piece.slice(at, found.end));
      at = found.end;
      return written(found, place);
    });
    reader.read(piece.slice(at));
  }
}

class PlaceReader {
  private text = '';
  private offset = 0;
  private element = '';
  private attribute = '';
  private value = '';
  private place: Place = null;
  private readonly tokenizer: Tokenizer;

  constructor() {
    const slice = (start: number, end: number): string =>
      this.text.slice(Math.max(0, start - this.offset), end - this.offset);
    const isLast = (end: number): boolean => end === this.offset + this.text.length;
    const ignore = (): void => undefined;
    this.tokenizer = new Tokenizer(
      { decodeEntities: false },
      {
        onopentagname: (start, end) => (this.element = slice(start, end).toLowerCase()),
        onclosetag: () => (this.element = ''),
        onattribname: (start, end) => ([this.attribute, this.value] = [slice(start, end).toLowerCase(), '']),
        onattribdata: (start, end) => {
          this.value = (this.value + slice(start, end)).slice(0, VALUE_KEPT);
          if (isLast(end)) this.place = { attribute: this.attribute, value: this.value };
        },
        ontext: (_, end) => {
          if (isLast(end)) this.place = { element: this.element };
        },
        onattribend: ignore,
        onattribentity: ignore,
        oncdata: ignore,
        oncomment: ignore,
        ondeclaration: ignore,
        onend: ignore,
        onopentagend: ignore,
        onprocessinginstruction: ignore,
        onselfclosingtag: ignore,
        ontextentity: ignore,
      },
    );
  }

  /** Null in a comment, or in the name of a tag or an attribute. */
  read(text: string): Place {
    this.offset += this.text.length;
    this.text = text;
    this.place = null;
    this.tokenizer.write(text);
    return this.place;
  }
}
