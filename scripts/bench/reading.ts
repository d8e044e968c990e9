// Reading the screen: accuracy and time on screens that nothing was tuned to, and memory over many screens.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { Agent } from '../../test/desktops/client.ts';
import { sleep } from '../../test/desktops/processes.ts';
import { X11Desktop } from '../../test/desktops/x11.ts';
import { makeProgramScreen } from '../screens/program-screens.ts';
import { Random } from '../screens/random.ts';
import { scoreFolder, screensIn } from '../screens/score.ts';
import { makeWebScreen } from '../screens/web-screens.ts';
import { median, timed } from './timing.ts';

/** The reader is tuned on seeds below 100. */
const FIRST_UNSEEN_SEED = 1000;
const FOLDER = 'build/screens';

export async function unseenScreens(): Promise<string[]> {
  mkdirSync(FOLDER, { recursive: true });
  for (let seed = FIRST_UNSEEN_SEED; seed < FIRST_UNSEEN_SEED + 30; seed++) {
    if (!existsSync(`${FOLDER}/web-${seed}.json`)) await makeWebScreen(FOLDER, seed);
    if (seed < FIRST_UNSEEN_SEED + 14 && !existsSync(`${FOLDER}/program-${seed}.json`))
      await makeProgramScreen(FOLDER, seed);
  }
  return screensIn(FOLDER).map(({ file }) => file);
}

/** Writes a picture with a notice drawn on it. */
async function withNotice(base: ReturnType<typeof sharp>, lines: readonly string[], file: string): Promise<string> {
  const rows = lines.map(
    (line, row) => `<text x="20" y="${26 + 24 * row}" font-family="DejaVu Sans" font-size="15">${line}</text>`,
  );
  const notice = `<svg width="420" height="${16 + 24 * lines.length}"><rect width="100%" height="100%" fill="#ffd" stroke="#888"/>${rows.join('')}</svg>`;
  await base
    .composite([{ input: Buffer.from(notice), left: 200, top: 120 }])
    .png({ compressionLevel: 1 })
    .toFile(file);
  return file;
}

const blank = (width: number, height: number): ReturnType<typeof sharp> =>
  sharp({ create: { width, height, channels: 3, background: '#fff' } });

async function timeScreen({ file, width, height }: ReturnType<typeof screensIn>[number]): Promise<number[]> {
  const desktop = await X11Desktop.start({ width, height, windowManager: false });
  const agent = await Agent.start({ env: desktop.env });
  const scratch = join(desktop.home, 'screen.png');
  try {
    desktop.show(await withNotice(blank(width, height), ['Starting'], scratch));
    const cold = await timed(() => agent.call('da_ocr'));
    await sleep(500);
    desktop.show(file);
    const first = await timed(() => agent.call('da_ocr'));
    desktop.show(await withNotice(sharp(file), ['Upload finished'], scratch));
    const changed = await timed(() => agent.call('da_find_text', { text: 'Upload finished' }));
    const resident = agent.residentMegabytes();
    desktop.show(file);
    const native = await timed(() => {
      desktop.run('scrot', '-o', scratch);
      desktop.run('env', 'OMP_THREAD_LIMIT=1', 'tesseract', scratch, '-', '--psm', '11', 'tsv');
    });
    return [cold, first, changed, native, first / native, changed / native, resident];
  } finally {
    await agent.stop();
    await desktop.stop();
  }
}

async function memoryOverScreens(count: number): Promise<string> {
  const desktop = await X11Desktop.start({ windowManager: false });
  const agent = await Agent.start({ env: desktop.env });
  const sizes: number[] = [];
  try {
    for (let seed = 0; seed < count; seed++) {
      const random = new Random(seed);
      const lines = Array.from({ length: 12 }, () => `${random.phrase(2)} ${random.figure()}`);
      desktop.show(await withNotice(blank(1280, 720), lines, join(desktop.home, 'screen.png')));
      await agent.call('da_ocr');
      sizes.push(agent.residentMegabytes());
    }
  } finally {
    await agent.stop();
    await desktop.stop();
  }
  return Array.from({ length: 5 }, (_, fifth) =>
    median(sizes.slice((fifth * count) / 5, ((fifth + 1) * count) / 5)).toFixed(0),
  ).join(', ');
}

async function memoryAfterThreeScripts(): Promise<number> {
  const desktop = await X11Desktop.start({ windowManager: false });
  const agent = await Agent.start({ env: desktop.env });
  try {
    for (const name of ['ru-gtk3-0', 'zh_CN-qt-1', 'ja-qt-1', 'pl-gtk3-0']) {
      desktop.show(`test/screens/languages/${name}.png`);
      await agent.call('da_ocr');
    }
    return agent.residentMegabytes();
  } finally {
    await agent.stop();
    await desktop.stop();
  }
}

export async function benchReading(): Promise<void> {
  await unseenScreens();
  const score = await scoreFolder(FOLDER);
  console.log(`Unseen screens: ${score}\nMissed: ${score.misses.join(' | ')}`);
  const rows: number[][] = [];
  for (const screen of screensIn(FOLDER)) rows.push(await timeScreen(screen));
  const [cold, first, changed, native, firstRatio, changedRatio] = rows[0].map((_, column) =>
    median(rows.map((row) => row[column])),
  );
  console.log(`Starting the reader ${cold.toFixed(0)} ms; scrot and Tesseract ${native.toFixed(0)} ms`);
  console.log(
    `A new screen ${first.toFixed(0)} ms (${firstRatio.toFixed(2)}x); after a small change ${changed.toFixed(0)} ms (${changedRatio.toFixed(3)}x)`,
  );
  console.log(`Most resident, after a 4K screen: ${Math.max(...rows.map((row) => row[6])).toFixed(0)} MB`);
  console.log(
    `Resident after Russian, Chinese, Japanese and Polish: ${(await memoryAfterThreeScripts()).toFixed(0)} MB`,
  );
  console.log(`Resident over 500 different screens, by hundreds: ${await memoryOverScreens(500)} MB`);
}
