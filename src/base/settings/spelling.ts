// A misspelt setting would be ignored, and with it a limit that the user relies on.
import { distance } from 'fastest-levenshtein';
import { UsageError } from '../errors.ts';
import { APP_BINDING_PREFIX, SECRET_PREFIX, TITLE_BINDING_PREFIX } from '../secrets.ts';

const OUR_PREFIX = /^DA[_-]?MCP[_-]?/i;
const NAMED_PREFIXES = [SECRET_PREFIX, APP_BINDING_PREFIX, TITLE_BINDING_PREFIX];
const CHARACTERS_PER_EDIT = 4;
const MAX_EDITS = 2;
/** Words that people use for the same thing. */
const SYNONYMS: readonly (readonly [RegExp, string])[] = [
  [/allowed|allowlist|whitelist/, 'allow'],
  [/denied|denylist|blocked|blocklist|blacklist|block/, 'deny'],
  [/disabled/, 'disable'],
  [/applications?|programs?/, 'apps'],
];

const wordsOf = (name: string): string[] => name.replace(OUR_PREFIX, '').toLowerCase().split(/[_-]/);

function normalised(words: readonly string[]): string {
  return SYNONYMS.reduce((text, [synonym, word]) => text.replace(synonym, word), words.join(''));
}

/** The known name that this one was probably meant to be: it has a typo or two, or the same words in another order. */
export function nearMiss(name: string, known: readonly string[]): string | undefined {
  const words = wordsOf(name);
  const given = [normalised(words), normalised(words.toReversed())];
  const misses = known.flatMap((candidate) => {
    const wanted = normalised(wordsOf(candidate));
    const edits = Math.min(
      distance(words.join(''), wordsOf(candidate).join('')),
      ...given.map((text) => distance(text, wanted)),
    );
    const isSwapped = given[0].length === wanted.length && [...given[0]].sort().join() === [...wanted].sort().join();
    const maxEdits = isSwapped ? MAX_EDITS : Math.min(MAX_EDITS, Math.floor(wanted.length / CHARACTERS_PER_EDIT));
    return edits <= maxEdits ? { candidate, edits } : [];
  });
  return misses.sort((a, b) => a.edits - b.edits).at(0)?.candidate;
}

/** For a variable that ends in the name of a secret: the right spelling, if what comes before that name is a near miss. */
function nearMissWithName(variable: string): string | undefined {
  const words = wordsOf(variable);
  for (let count = 1; count < words.length; count++) {
    const prefix = nearMiss(words.slice(0, count).join('_'), NAMED_PREFIXES);
    if (prefix) return `${prefix}${words.slice(count).join('_').toUpperCase()}`;
  }
  return undefined;
}

/** Other unknown variables pass, as installers, newer versions and Kubernetes set some with this prefix. */
export function checkVariables(environment: NodeJS.ProcessEnv, known: readonly string[]): void {
  for (const variable of Object.keys(environment)) {
    if (!OUR_PREFIX.test(variable) || !environment[variable]?.trim()) continue;
    const capitals = variable.toUpperCase();
    const isKnown = known.includes(process.platform === 'win32' ? capitals : variable);
    if (isKnown || NAMED_PREFIXES.some((prefix) => capitals.startsWith(prefix))) continue;
    const meant = nearMiss(variable, known) ?? nearMissWithName(variable);
    if (meant) throw new UsageError(`${variable} is not a setting. Did you mean ${meant}? Rename it, or unset it.`);
  }
}
