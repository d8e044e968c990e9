import type { LineImage } from './line-image.ts';

export interface Word {
  readonly text: string;
  /** From 0 to 1. */
  readonly confidence: number;
  readonly left: number;
  readonly right: number;
}

/** Reads each image as one line. Words are placed in its columns. */
export type Recogniser = (images: readonly LineImage[]) => Word[][];

export interface Language {
  readonly name: string;
  /** Absent for the built-in English. */
  readonly file?: string;
}

/** The page is one raw line, and is never light on dark. */
export const TESSERACT_VARIABLES = { tessedit_pageseg_mode: '13', tessedit_do_invert: '0', user_defined_dpi: '300' };

const WORD_LEVEL = '5';

/** The words on each page of Tesseract's TSV output. */
export function parseTsv(tsv: string, pageCount: number): Word[][] {
  const pages = Array.from({ length: pageCount }, (): Word[] => []);
  for (const row of tsv.split(/\r?\n/)) {
    const [level, page, , , , , left, , width, , confidence, text] = row.split('\t');
    if (level !== WORD_LEVEL || !text?.trim()) continue;
    pages[Number(page) - 1]?.push({
      text: text.trim(),
      confidence: Number(confidence) / 100,
      left: Number(left),
      right: Number(left) + Number(width),
    });
  }
  return pages;
}
