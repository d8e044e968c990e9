// Scores a server on labelled screens. Each becomes the wallpaper, where only its pixels can be read.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Point, Rect } from '../../src/base/geometry.ts';
import { Agent } from '../../test/desktops/client.ts';
import { X11Desktop } from '../../test/desktops/x11.ts';
import type { Labels, Target } from './labels.ts';

interface Found {
  readonly text: string;
  readonly kind: string;
  readonly checked?: boolean;
  readonly bbox: Rect;
  readonly center: Point;
}

type Measure = 'found' | 'listed' | 'wrongPlace' | 'lookalike' | 'kind' | 'state';

const CONTROLS = ['button', 'input', 'checkbox', 'radio', 'menu', 'menu-item'];

export class Score {
  readonly misses: string[] = [];
  readonly #verdicts = new Map<Measure, boolean[]>();

  add(measure: Measure, verdict: boolean): void {
    this.#verdicts.set(measure, [...(this.#verdicts.get(measure) ?? []), verdict]);
  }

  share(measure: Measure): number {
    const verdicts = this.#verdicts.get(measure) ?? [];
    return verdicts.filter(Boolean).length / verdicts.length;
  }

  toString(): string {
    return [...this.#verdicts]
      .map(([measure, { length }]) => `${measure} ${this.share(measure).toFixed(3)} of ${length}`)
      .join(', ');
  }
}

const hits = ({ x, y }: Point, { box: [left, top, width, height] }: Target): boolean =>
  x >= left - 2 && x <= left + width + 2 && y >= top - 2 && y <= top + height + 2;
const touches = ({ x, y, width, height }: Rect, { box }: Target): boolean =>
  x < box[0] + box[2] && box[0] < x + width && y < box[1] + box[3] && box[1] < y + height;
const lettersOf = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^a-z\d]/g, '')
    .replace(/[l1]/g, 'i')
    .replaceAll('0', 'o');

/** Other numbers that must not match: one with a digit changed, and one without its decimal point. */
const lookalikesOf = (text: string): string[] =>
  [text.replace(/[2-9]/, (digit) => (digit === '8' ? '3' : '8')), text.replace(/(?<=\d)\.(?=\d)/, '')].filter(
    (other) => other !== text,
  );

async function scoreScreen(agent: Agent, name: string, targets: readonly Target[], score: Score): Promise<void> {
  const { elements } = (await agent.call<{ elements: Found[] }>('da_ocr')).data;
  const find = async (text: string): Promise<Found[]> =>
    (await agent.try<{ matches: Found[] } | undefined>('da_find_text', { text })).data?.matches ?? [];
  for (const target of targets) {
    const matches = await find(target.text);
    const match = matches.find(({ center }) => hits(center, target));
    const there = elements.filter(({ bbox }) => touches(bbox, target)).map(({ text }) => text);
    score.add('found', match !== undefined);
    score.add('listed', lettersOf(there.join('')).includes(lettersOf(target.text)));
    const twins = targets.filter(({ text }) => lettersOf(text) === lettersOf(target.text));
    score.add('wrongPlace', matches.length > 0 && !twins.some((twin) => hits(matches[0].center, twin)));
    for (const other of lookalikesOf(target.text))
      score.add(
        'lookalike',
        (await find(other)).some(({ center }) => hits(center, target)),
      );
    if (target.kind !== 'other')
      score.add('kind', target.kind === 'label' ? !CONTROLS.includes(match?.kind ?? '') : match?.kind === target.kind);
    if (target.checked !== undefined) score.add('state', match?.checked === target.checked);
    if (!match) score.misses.push(`${name}: ${target.text}`);
  }
}

export function screensIn(
  folder: string,
): { file: string; width: number; height: number; targets: readonly Target[] }[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith('.png'))
    .map((name) => {
      const file = join(folder, name);
      const png = readFileSync(file);
      const { targets }: Labels = JSON.parse(readFileSync(file.replace(/png$/, 'json'), 'utf8'));
      return { file, width: png.readUInt32BE(16), height: png.readUInt32BE(20), targets };
    });
}

export async function scoreFolder(folder: string, env: Record<string, string> = {}): Promise<Score> {
  const score = new Score();
  for (const { file, width, height, targets } of screensIn(folder)) {
    const desktop = await X11Desktop.start({ width, height, windowManager: false });
    const agent = await Agent.start({ env: { ...desktop.env, DA_MCP_SCALE: '1', ...env } });
    try {
      desktop.show(file);
      await scoreScreen(agent, basename(file), targets, score);
    } finally {
      await agent.stop();
      await desktop.stop();
    }
  }
  return score;
}
