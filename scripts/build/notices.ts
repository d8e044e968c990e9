import { existsSync, readdirSync, readFileSync } from 'node:fs';

const read = (file: string): string => readFileSync(file, 'utf8').trim();
const section = (title: string, text: string): string =>
  `${'='.repeat(100)}\n${title}\n${'='.repeat(100)}\n\n${text}\n`;

function packageNotice(folder: string): string {
  const { name, version, license } = JSON.parse(read(`${folder}/package.json`));
  // The prebuilt libraries list their licences in their README.
  const pattern = name.startsWith('@img/sharp-') ? /^(licen[cs]e|readme)/i : /^(licen[cs]e|copying|notice)/i;
  const texts = readdirSync(folder)
    .filter((file) => pattern.test(file))
    .map((file) => read(`${folder}/${file}`));
  return section(`${name} ${version} (${license ?? 'see below'})`, texts.join('\n\n'));
}

/** The licence of da-mcp and of every package that one of these files belongs to, then the named files of licenses/. */
export function noticesFor(files: readonly string[], others: Readonly<Record<string, string>> = {}): string {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  return [
    section('da-mcp', read('LICENSE')),
    section(
      'The language packs, from tessdata_fast (Apache-2.0); all but English without their word lists',
      read('tessdata/LICENSE'),
    ),
    ...Object.entries({ 'Inside tesseract.js-core': 'tesseract-core.txt', ...others }).map(([title, file]) =>
      section(title, read(`licenses/${file}`)),
    ),
    ...[...folders]
      .filter((folder) => existsSync(`${folder}/package.json`))
      .sort()
      .map(packageNotice),
  ].join('\n');
}
