// Scores the reader on the forms that form-screens.ts has made, for each toolkit or language. It needs `npm run build`.
// node scripts/screens/score-forms.ts FOLDER
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodePicture, toFrame } from '../../src/vision/picture.ts';
import { ScreenReader } from '../../src/vision/reader.ts';
import { scoreForm, type Verdict } from './form-score.ts';

const folder = process.argv[2];
const reader = new ScreenReader({
  readAsset: (name) => readFileSync(`dist/package/assets/${name}`),
  packs: { folders: async () => [], remedy: () => '' },
  log: console.log,
});

async function verdictsOn(name: string): Promise<Verdict[]> {
  const picture = await decodePicture(readFileSync(join(folder, name)));
  const area = { x: 0, y: 0, width: picture.width, height: picture.height };
  const elements = await reader.read(
    { areas: [area], capture: async (_, show) => show(toFrame(picture, area)), signal: new AbortController().signal },
    (reading) => reading.elements(),
  );
  return scoreForm(JSON.parse(readFileSync(join(folder, name.replace(/png$/, 'json')), 'utf8')), elements);
}

const pictures = readdirSync(folder).filter((name) => name.endsWith('.png'));
for (const [group, names] of Map.groupBy(pictures, (name) => name.split('-')[0])) {
  const verdicts: Verdict[] = [];
  for (const name of names) verdicts.push(...(await verdictsOn(name)));
  const shares = [...Map.groupBy(verdicts, ({ measure }) => measure)].map(
    ([measure, all]) => `${measure} ${all.filter(({ isRight }) => isRight).length}/${all.length}`,
  );
  console.log(`${group}: ${shares.sort().join(', ')}`);
}
await reader.close();
