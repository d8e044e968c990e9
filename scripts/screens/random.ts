const WORDS = `account address advanced archive backup balance billing bookmark browser budget calendar camera channel
  chapter comment contact copy country customer dashboard default delivery device display document download draft editor
  export family favourite filter folder format gallery history holiday import inbox invoice journal keyboard language layout
  library licence manage margin meeting message mobile monthly network number office option order overview package password
  payment picture player policy preview printer privacy profile project quality quarter receipt refresh region release
  reminder report request restore review schedule search security server session setting shipping signal source status
  storage summary support system target template ticket toolbar transfer update upload vendor version volume wallet weekly
  window wizard yearly zoom Oslo Kyoto Lima Quebec Zurich Ingrid Javier Xavier Wanda Umberto`.split(/\s+/);

/** Seeded, so that a screen can be made again. */
export class Random {
  #state: number;
  readonly #used = new Set<string>();

  readonly #phrases: readonly string[] | undefined;

  /** With `phrases`, those are used in place of English words. */
  constructor(seed: number, phrases?: readonly string[]) {
    this.#phrases = phrases;
    this.#state = Math.imul(seed + 1, 0x9e3779b1);
  }

  int(low: number, high: number): number {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return low + Math.floor((this.#state / 2 ** 32) * (high - low + 1));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.int(0, choices.length - 1)];
  }

  /** No two phrases of one screen are the same. */
  phrase(minWords: number, maxWords = minWords): string {
    const text = this.#phrases
      ? this.pick(this.#phrases)
      : Array.from({ length: this.int(minWords, maxWords) }, () => this.pick(WORDS)).join(' ');
    if (this.#used.has(text)) return this.phrase(minWords, maxWords);
    this.#used.add(text);
    return text[0].toUpperCase() + text.slice(1);
  }

  figure(): string {
    const digits = (count: number): string => String(this.int(10 ** (count - 1), 10 ** count - 1));
    return this.pick([
      `${digits(2)}.${digits(2)}`,
      `$${digits(1)},${digits(3)}.${digits(2)}`,
      `20${digits(2)}-0${digits(1)}-${this.int(10, 28)}`,
      `${this.pick(['INV', 'PO', 'KX', 'TR'])}-${digits(4)}`,
      digits(5),
      `${this.int(10, 23)}:${this.int(10, 59)}`,
    ]);
  }

  /** Text in which one lost mark or one slip makes another value. */
  exactFigure(): string {
    const hex = (): string => this.int(0x100000, 0xffffff).toString(16);
    return this.pick([
      `-${this.int(1, 99)}.${this.int(10, 99)}`,
      `-${this.int(1, 999)}`,
      `${this.int(0, 9)}.${this.int(1, 9)}`,
      `10.${this.int(0, 255)}.${this.int(0, 99)}.${this.int(1, 99)}`,
      hex() + hex(),
    ]);
  }
}
