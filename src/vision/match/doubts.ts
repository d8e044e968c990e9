// The query only chooses which runs get a careful look. It has no say in what they are found to read.
import { textOf } from '../ocr/transcript.ts';
import type { Line } from '../phrases.ts';
import { foldText } from './folding.ts';
import type { Query } from './query.ts';
import { unlikeness } from './search.ts';

/** In heights of text: about a tenth of a second of work. */
const BUDGET = 160;
const CLOSE = 0.34;
const FAR = 0.55;
const SURE = 0.9;
const UNSURE = 0.6;

/** Lower means likelier to be the text; undefined, not worth a look. */
function doubtOf(line: Line, query: Query, widely: boolean): number | undefined {
  const { run, transcript } = line;
  const { length } = query.folded;
  if (transcript?.alternatives || run.shape === 'picture') return undefined;
  if (!transcript) return length <= 2 && run.box.height >= 8 ? 1 : undefined;
  if (!widely && transcript.confidence >= SURE) return undefined;
  const folded = foldText(textOf(transcript.words));
  // A line may hold the query, or be one part of a wrapped one.
  const difference = Math.min(
    unlikeness(folded, query),
    folded.length >= 4 && widely ? unlikeness(query.folded, { ...query, folded }) + 0.1 : 1,
  );
  // An unsure number is checked even when it matches, since it may be a different one.
  if (difference <= (widely ? FAR : CLOSE) && (widely || difference > 0 || query.numbers))
    return difference + transcript.confidence / 4;
  const room = run.box.width / run.box.height;
  const fits = room > 0.3 * length && room < 1.5 * length + 2;
  return widely && fits && transcript.confidence < UNSURE ? 1 + transcript.confidence : undefined;
}

export function doubtfulLines(lines: readonly Line[], query: Query, widely: boolean): Line[] {
  const doubts = lines.flatMap((line) => {
    const doubt = doubtOf(line, query, widely);
    return doubt === undefined ? [] : [{ line, doubt }];
  });
  let budget = widely || query.folded.length <= 2 ? BUDGET : BUDGET / 8;
  return doubts
    .sort((a, b) => a.doubt - b.doubt)
    .map(({ line }) => line)
    .filter(({ run: { box } }, index) => {
      budget -= box.width / box.height + 1;
      return budget >= 0 || (widely && index === 0);
    });
}
