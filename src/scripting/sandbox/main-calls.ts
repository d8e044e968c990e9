// Many scripts put their work into an async function, and call it without `await`. QuickJS reports no unhandled
// rejection, so such a script would count as done whatever became of that function.

/** The script's one parameter: a list of promises, which the sandbox awaits once the script has returned. */
export const MAIN_CALLS = '__mainCalls';

const ASYNC_NAME = /\basync\s+function\s+(\w+)|\b(\w+)\s*=\s*async\b/g;

/** Adds to that list each outermost statement that calls one of the script's async functions. Lines keep their numbers. */
export function withMainCallsKept(code: string, compiles: (body: string) => boolean): string {
  const calls = Array.from(code.matchAll(ASYNC_NAME), ([, declared, assigned]) => `${declared ?? assigned}\\s*\\(`);
  const statement = new RegExp(`(?:^|[;}\\n])[ \\t]*(?=${['\\(\\s*async\\b', ...calls].join('|')})`, 'g');
  // The code before a place compiles by itself only if that place is outside all blocks, strings and templates.
  return code.replace(statement, (lead, at: number) =>
    compiles(code.slice(0, at + lead.length)) ? `${lead}${MAIN_CALLS}[${MAIN_CALLS}.length] = ` : lead,
  );
}
