import type { Span } from './secret.ts';

export const placeholderOf = (name: string): string => `[secret ${name}]`;

/** Sorts spans, and joins those that overlap. One secret may be part of another, and the longer one then names both. */
export function joinSpans(spans: readonly Span[], text: string): Span[] {
  const joined: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = joined.at(-1);
    const belongsToLast =
      last && (span.start < last.end || (span.name === last.name && /^-*$/.test(text.slice(last.end, span.start))));
    if (belongsToLast) joined[joined.length - 1] = { ...last, end: Math.max(last.end, span.end) };
    else joined.push(span);
  }
  return joined;
}

/** The text from `start` to `end`, with a placeholder for each of the sorted spans that reaches into it. */
export function maskSpans(text: string, spans: readonly Span[], start = 0, end = text.length): string {
  let masked = '';
  let done = start;
  for (const span of spans) {
    if (span.end <= start || span.start >= end || start === end) continue;
    masked += text.slice(done, Math.max(done, span.start)) + placeholderOf(span.name);
    done = span.end;
  }
  return masked + text.slice(done, Math.max(done, end));
}

/** Masks texts as if they were one, with a space between each two, so that a secret may run from one into the next. */
export function maskAcross(texts: readonly string[], find: (whole: string) => Span[]): readonly string[] {
  const whole = texts.join(' ');
  const spans = joinSpans(find(whole), whole);
  if (spans.length === 0) return texts;
  let start = 0;
  let first = 0;
  return texts.map((text) => {
    const end = start + text.length;
    while (first < spans.length && spans[first].end <= start) first++;
    let last = first;
    while (last < spans.length && spans[last].start < end) last++;
    const masked = maskSpans(whole, spans.slice(first, last), start, end);
    start = end + 1;
    return masked;
  });
}
