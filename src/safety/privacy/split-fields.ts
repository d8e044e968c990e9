/** A card number takes four boxes, and a recovery phrase up to this many. */
const MAX_BOXES = 24;

/**
 * The places of the neighbouring fields whose values, put together, pass the test. `first` is where such a run starts.
 * An empty field ends a run.
 */
export function fieldsHolding(values: readonly string[], isSecret: (text: string, first: number) => boolean): number[] {
  const places = new Set<number>();
  for (let first = 0; first < values.length; first++) {
    let text = '';
    for (let last = first; last < first + MAX_BOXES && values[last]; last++) {
      text += values[last];
      if (isSecret(text, first)) for (let place = first; place <= last; place++) places.add(place);
    }
  }
  return [...places];
}
