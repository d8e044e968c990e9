/** A piece of visible text, and the box (left, top, width, height) in which a click would hit it. */
export interface Target {
  readonly text: string;
  readonly box: readonly number[];
  /** One of the product's kinds, or `other` where none is plainly right. */
  readonly kind: string;
  readonly checked?: boolean;
}

/** `NAME.json`, beside `NAME.png`. */
export interface Labels {
  readonly source: string;
  readonly targets: readonly Target[];
}
