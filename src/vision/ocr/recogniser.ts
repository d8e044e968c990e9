import type { LineImage } from './line-image.ts';

export interface Word {
  readonly text: string;
  /** From 0 to 1. */
  readonly confidence: number;
  readonly left: number;
  readonly right: number;
}

/** A backend that recognises text, named as in the `DA_MCP_OCR_BACKEND` setting. */
export interface Recogniser {
  readonly id: 'wasm' | 'cli';
  /** Reads each image as one line. Words are placed in its columns. */
  read(images: readonly LineImage[], language: Language): Word[][];
}

export interface Language {
  readonly name: string;
  /** The pack's file, or its bytes in memory that the workers share. */
  readonly source: string | Uint8Array;
}

/** The page is one raw line, never light on dark, and the output says how sure each character is. */
export const TESSERACT_VARIABLES = {
  tessedit_pageseg_mode: '13',
  tessedit_do_invert: '0',
  hocr_char_boxes: '1',
  user_defined_dpi: '300',
};

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };
/** Marks that the engine often reports at the ends of an image where there are none. */
const SPECK = /^[-—_.,:;'‘’“”"`~|]$/;
const MIN_SPECK_PROBABILITY = 0.6;

interface Character {
  readonly text: string;
  readonly probability: number;
}

function charactersIn(word: string): Character[] {
  return Array.from(word.matchAll(/x_conf ([\d.]+)['"]>([^<]+)</g), ([, confidence, text]) => ({
    text: text.replace(/&(\w+|#39);/g, (entity, name: string) => ENTITIES[name] ?? entity),
    // Tesseract reports 100 + 5 ln p. Its figure for a whole word is less useful, as doubt about a space can zero it.
    probability: Math.exp((Number(confidence) - 100) / 5),
  }));
}

function wordsIn(page: string): Word[] {
  const words = page
    .split('ocrx_word')
    .slice(1)
    .map((word) => ({ edges: /bbox (\d+) \d+ (\d+)/.exec(word) ?? [], characters: charactersIn(word) }));
  const isSpeck = (character: Character | undefined): boolean =>
    character !== undefined && SPECK.test(character.text) && character.probability < MIN_SPECK_PROBABILITY;
  const first = words.at(0)?.characters;
  const last = words.at(-1)?.characters;
  // A minus or a point before a digit stays, since it changes the number.
  if (isSpeck(first?.at(0)) && !/^[-.]\d/.test(`${first?.[0].text}${first?.at(1)?.text}`)) first?.shift();
  // The corner of a first capital is often taken for a quotation mark, which is then never closed.
  if (first?.at(0)?.text === '‘' && !words.some(({ characters }) => characters.some(({ text }) => /['’]/.test(text))))
    first.shift();
  if (isSpeck(last?.at(-1))) last?.pop();
  return words
    .filter(({ characters }) => characters.length > 0)
    .map(({ edges: [, left, right], characters }) => ({
      text: characters.map(({ text }) => text).join(''),
      confidence: characters.reduce((sum, { probability }) => sum + probability, 0) / characters.length,
      left: Number(left),
      right: Number(right),
    }));
}

/** The words on each page of Tesseract's hOCR output. */
export function parseHocr(hocr: string): Word[][] {
  return hocr
    .split(/class=['"]ocr_page['"]/)
    .slice(1)
    .map(wordsIn);
}
