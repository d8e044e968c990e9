// Reads lines in whichever language each is in. English goes first, and other packs are loaded only on evidence.
import { allFinished } from '../../base/async.ts';
import type { Run } from '../detect/runs.ts';
import { type Gray, median } from '../gray.ts';
import type { Packs } from '../ocr/languages.ts';
import type { Order } from '../ocr/pool.ts';
import type { Language } from '../ocr/recogniser.ts';
import type { Transcriber } from '../ocr/transcriber.ts';
import { type Transcript, textOf } from '../ocr/transcript.ts';
import type { Line } from '../phrases.ts';
import { ENGLISH, HAN_PACKS, isCjkPack, OTHER_SCRIPT_PACKS } from './catalogue.ts';
import { latinPacksFor, unreadSamples } from './evidence.ts';
import { isTraditional } from './han-forms.ts';
import { bestReading, hasOtherScript, mergeReadings } from './merge.ts';
import { mnemonicRun, withMnemonic } from './mnemonics.ts';

/** With every word read as surely as this, a line has no other script in it. */
const SURE_ENGLISH = 0.86;
/** A pack is used if it reads a sample as surely as this. */
const SURE_SAMPLE = 0.64;
const KANA_WORD = /[\p{sc=Hiragana}\p{sc=Katakana}]{3}/u;
const MIN_GAIN = 0.1;
const FIRST_SAMPLES = 3;
/** An unsure CJK line is read again at other sizes. */
const SURE_CJK = 0.68;

export interface ReadOrder extends Order {
  /** The packs that the caller or the setting named. Then no others are looked for. */
  readonly named?: readonly Language[];
  /** The built-in packs for the text that is looked for. */
  readonly hinted?: readonly string[];
}

function isWorthReading({ run, transcript }: Line, { name }: Language): boolean {
  if (!transcript) return isCjkPack(name) && run.shape === 'square' && run.box.height >= 10;
  if (isCjkPack(name))
    return (
      run.box.height >= 9 &&
      (transcript.words.length === 0 || transcript.words.some(({ confidence }) => confidence < SURE_ENGLISH))
    );
  return transcript.confidence < SURE_ENGLISH || /\p{L}/u.test(textOf(transcript.words));
}

/** How much better a pack has read each sample than it was read before. */
function gainsOf(transcripts: readonly Transcript[], samples: readonly Line[]): number[] {
  return transcripts.map((transcript, at) => {
    const isRead =
      hasOtherScript(transcript) && textOf(transcript.words).length > 1 && transcript.confidence >= SURE_SAMPLE;
    return isRead ? Math.max(0, transcript.confidence - Number(samples[at].transcript?.confidence)) : 0;
  });
}

export class LineReader {
  readonly #transcriber: Transcriber;
  readonly #packs: Packs;
  /** The packs for other scripts, in the order in which they are tried: the locale's or the last one found first. */
  #scripts: readonly string[];
  readonly #localePack: string | undefined;

  constructor(transcriber: Transcriber, packs: Packs, localePack?: string) {
    this.#transcriber = transcriber;
    this.#packs = packs;
    this.#localePack = localePack;
    this.#scripts = OTHER_SCRIPT_PACKS.toSorted((a, b) => Number(b === localePack) - Number(a === localePack));
  }

  /** Pictures are not read, but keep a reading that they were given before. */
  async readEnglish(gray: Gray, runs: readonly Run[], order: Order): Promise<Line[]> {
    const language = this.#packs.builtIn(ENGLISH);
    const wanted = runs.filter(({ shape }) => shape === 'text');
    const transcripts = await this.#transcriber.read({ gray, runs: wanted, language }, order);
    return [
      ...wanted.map((run, index) => ({ run, transcript: transcripts[index] })),
      ...runs
        .filter(({ shape }) => shape !== 'text')
        .map((run) => ({ run, transcript: this.#transcriber.known(run, language) })),
    ];
  }

  /** Reads lines again in the languages that they are in. `before` are those that the same page had last time. */
  async readAll(
    gray: Gray,
    english: readonly Line[],
    before: readonly string[],
    order: ReadOrder,
  ): Promise<{ lines: Line[]; languages: readonly Language[] }> {
    if (order.named) return { lines: await this.readIn(gray, english, order.named, order), languages: order.named };
    const latin = latinPacksFor(english);
    const names = new Set([...before, ...latin]);
    if (this.#localePack) names.add(this.#localePack);
    const builtIn = (): Language[] => [...names].map((name) => this.#packs.builtIn(name));
    let lines = await this.readIn(gray, english, builtIn(), order);
    for (
      let found = await this.#findScript(gray, lines, names, order);
      found;
      found = await this.#findScript(gray, lines, names, order)
    ) {
      names.add(found);
      lines = await this.readIn(gray, english, builtIn(), order);
    }
    // A hint comes last. Ideographs name three packs, which would mix their forms if the screen has settled on one.
    const { hinted = [] } = order;
    if (hinted.length > 0 && !hinted.some((name) => names.has(name))) {
      for (const name of hinted) names.add(name);
      lines = await this.readIn(gray, english, builtIn(), order);
    }
    return { lines, languages: builtIn() };
  }

  /** Gives each line the best of its English reading and its readings in these languages. */
  async readIn(
    gray: Gray,
    english: readonly Line[],
    languages: readonly Language[],
    order: Order,
    isCareful = false,
  ): Promise<Line[]> {
    if (languages.length === 0) return [...english];
    const readings = await allFinished(
      languages.map(async (language) => {
        const runs = english.filter((line) => isWorthReading(line, language)).map(({ run }) => run);
        const batch = { gray, runs, language };
        const transcripts = await (isCareful
          ? this.#transcriber.readCarefully(batch, order)
          : this.#transcriber.read(batch, order));
        return new Map(runs.map((run, at) => [run, transcripts[at]]));
      }),
    );
    return allFinished(
      english.map(async (line) => {
        const { run, transcript = { words: [], confidence: 0.9 } } = line;
        const others = readings.map((reading) => reading.get(run) ?? { words: [], confidence: 0 });
        const best = bestReading(transcript, others);
        if (best < 0) return line;
        const language = languages[best];
        const isUnsure =
          isCjkPack(language.name) &&
          others[best].confidence < SURE_CJK &&
          run.box.width > 1.5 * run.box.height &&
          others[best].confidence > 0.35;
        const [other] = isUnsure
          ? await this.#transcriber.readCarefully({ gray, runs: [run], language }, order)
          : [others[best]];
        const merged = mergeReadings(transcript, other);
        const brackets = mnemonicRun(gray, run, merged);
        const [key] = brackets ? await this.readCarefully(gray, [brackets], [], order) : [];
        return {
          run,
          language: language.name,
          transcript: key?.transcript ? withMnemonic(merged, key.transcript) : merged,
        };
      }),
    );
  }

  /** Reads runs at several sizes: in English and in these languages. */
  async readCarefully(gray: Gray, runs: readonly Run[], languages: readonly Language[], order: Order): Promise<Line[]> {
    const transcripts = await this.#transcriber.readCarefully(
      { gray, runs, language: this.#packs.builtIn(ENGLISH) },
      order,
    );
    const english = runs.map((run, at) => ({ run, transcript: transcripts[at] }));
    return this.readIn(gray, english, languages, order, true);
  }

  /** Tries the packs for other scripts on a few unread lines. Their readings are cached, so a second try is free. */
  async #findScript(
    gray: Gray,
    lines: readonly Line[],
    tried: ReadonlySet<string>,
    order: Order,
  ): Promise<string | undefined> {
    const samples = unreadSamples(gray, lines);
    if (samples.length === 0) return undefined;
    // Loading a pack takes time. The English model is surer of Cyrillic, which looks like Latin, than of ideographs.
    const looksCyrillic = median(samples.map(({ transcript }) => Number(transcript?.confidence))) > 0.48;
    const isLikely = (name: string): number => Number(isCjkPack(name) !== looksCyrillic);
    for (const name of this.#scripts.filter((one) => !tried.has(one)).sort((a, b) => isLikely(b) - isLikely(a))) {
      const readings = await this.#readSamples(gray, samples.slice(0, FIRST_SAMPLES), name, order);
      const gains = gainsOf(readings, samples);
      if (gains.filter((gain) => gain > MIN_GAIN).length < Math.min(2, gains.length / 2)) continue;
      const hasKana = readings.some(({ words }, at) => gains[at] > MIN_GAIN && KANA_WORD.test(textOf(words)));
      const found = HAN_PACKS.includes(name) && !hasKana ? await this.#chooseHanPack(gray, samples, order) : name;
      this.#scripts = [found, ...this.#scripts.filter((other) => other !== found)];
      return tried.has(found) ? undefined : found;
    }
    return undefined;
  }

  /** Each of the three packs reads much of the others' text. */
  async #chooseHanPack(gray: Gray, samples: readonly Line[], order: Order): Promise<string> {
    const readings = await allFinished(HAN_PACKS.map((name) => this.#readSamples(gray, samples, name, order)));
    const totals = readings.map((transcripts) => gainsOf(transcripts, samples).reduce((a, b) => a + b));
    const best = HAN_PACKS[totals.indexOf(Math.max(...totals))];
    if (best === 'jpn') return best;
    const [simplified, traditional] = ['chi_sim', 'chi_tra'].map((name) => readings[HAN_PACKS.indexOf(name)]);
    const verdict = isTraditional(
      gray,
      samples.map(({ run }) => run),
      simplified,
      traditional,
    );
    return verdict === undefined ? best : verdict ? 'chi_tra' : 'chi_sim';
  }

  #readSamples(gray: Gray, samples: readonly Line[], name: string, order: Order): Promise<Transcript[]> {
    return this.#transcriber.read(
      { gray, runs: samples.map(({ run }) => run), language: this.#packs.builtIn(name) },
      order,
    );
  }
}
