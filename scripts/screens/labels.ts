/** A piece of visible text, and the box (left, top, width, height) in which a click would hit it. */
export interface Target {
  readonly text: string;
  readonly box: readonly number[];
  /** One of the product's kinds, or `other` where none is plainly right. */
  readonly kind: string;
  readonly checked?: boolean;
}

/** A form's field, with the label that the program itself relates to it. */
export interface LabelledField {
  readonly label: string;
  readonly box: readonly number[];
  readonly type: string;
}

/** `NAME.json`, beside `NAME.png`. */
export interface Labels {
  readonly source: string;
  readonly targets: readonly Target[];
  readonly fields?: readonly LabelledField[];
}
