// How text is recognised.
import { join } from 'node:path';
import * as z from 'zod';
import { userFolders } from '../folders.ts';
import { fullPath, oneOf, type Setting } from './setting.ts';

export const OCR_SETTINGS = {
  ocrLang: {
    variable: 'DA_MCP_LANG',
    flag: '--ocr-lang <codes>',
    meaning: 'The languages that OCR always reads besides English',
    expected: "up to four of Tesseract's codes, such as deu or jpn+kor",
    shownDefault: 'found from the screen',
    schema: z
      .string()
      .regex(/^\s*[a-z]{3}(_[a-z]+){0,2}(\s*[+,]\s*[a-z]{3}(_[a-z]+){0,2}){0,3}\s*$/i)
      .optional(),
  },
  ocrBackend: {
    variable: 'DA_MCP_OCR_BACKEND',
    flag: '--ocr-backend <name>',
    meaning: 'What recognises text: the built-in engine, or the tesseract program',
    ...oneOf(['wasm', 'cli'], 'wasm'),
  },
  tesseractBin: {
    variable: 'DA_MCP_TESSERACT_BIN',
    flag: '--tesseract-bin <program>',
    meaning: 'The tesseract program',
    expected: 'a name or a path',
    shownDefault: 'tesseract',
    schema: z.string().default('tesseract'),
  },
  tessdataDir: {
    variable: 'DA_MCP_TESSDATA_DIR',
    flag: '--tessdata-dir <folder>',
    meaning: 'Where further language packs are',
    expected: 'a folder',
    shownDefault: "da-mcp/tessdata in the user's data folder",
    schema: fullPath.prefault(() => join(userFolders().data, 'tessdata')),
  },
  tessdataUrl: {
    variable: 'DA_MCP_TESSDATA_URL',
    flag: '--tessdata-url <address>',
    meaning: 'Where install-tesseract gets language packs',
    expected: 'an HTTPS address',
    shownDefault: 'tessdata_fast 4.1.0 on GitHub',
    schema: z.url().default('https://raw.githubusercontent.com/tesseract-ocr/tessdata_fast/4.1.0'),
  },
} satisfies Record<string, Setting>;
