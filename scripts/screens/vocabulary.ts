// Real phrases of programs in other languages, from the translations that are installed with them.
import { execFileSync } from 'node:child_process';

const CJK_FONTS: Partial<Record<string, readonly string[]>> = {
  zh_CN: ['Noto Sans CJK SC', 'WenQuanYi Micro Hei'],
  zh_TW: ['Noto Sans CJK TC', 'WenQuanYi Micro Hei'],
  ja: ['Noto Sans CJK JP', 'IPAPGothic'],
  ko: ['Noto Sans CJK KR', 'NanumGothic'],
};
const LIST_PHRASES = `import gettext, json, sys
print(json.dumps([text for key, text in gettext.translation('gtk30', languages=[sys.argv[1]])._catalog.items() if text != key]))`;

export const fontsFor = (locale: string): readonly string[] =>
  CJK_FONTS[locale] ?? ['DejaVu Sans', 'Liberation Sans', 'Noto Sans'];

/** Short enough for a label. */
export function phrasesIn(locale: string): string[] {
  const all: string[] = JSON.parse(
    execFileSync('/usr/bin/python3', ['-c', LIST_PHRASES, locale], { encoding: 'utf8' }),
  );
  const phrases = all.map((text) => text.replaceAll('_', '')).filter((text) => /^[\p{L} ()]{2,}$/u.test(text));
  const widthOf = (text: string): number => text.replace(/[\u3000-\uffff]/g, '..').length;
  return [...new Set(phrases)].filter((text) => widthOf(text) <= 16 && text === text.trim());
}
