import { SWAP_WARNING } from '../desktop/actions/swapped-rows.ts';
import type { CallTool, Connection } from '../scripting/api/connection.ts';
import { type Locator, ScriptDesktop } from '../scripting/api/desktop.ts';
import type { Pipeline } from '../server/pipeline.ts';
import { plainResult } from '../tools/script/plain-result.ts';
import { Assertions } from './assertions.ts';
import type { ArgumentsOf, PlainResultOf } from './tool-types.ts';

/** Runs each step as a call of its own, paced as the steps of a script are. */
export function stepsOf(pipeline: Pipeline): CallTool {
  return async (tool, args) => {
    try {
      const result = plainResult(await pipeline.call(tool, args, { isPaced: true }));
      // A locator's action returns nothing, and must not throw where it is the press itself that moves the rows.
      if (String(result.note).includes(SWAP_WARNING)) process.emitWarning(String(result.note));
      return result;
    } catch (error) {
      // The stack then leads to the line of the program that awaits this step, not into the server.
      if (error instanceof Error) Error.captureStackTrace(error);
      throw error;
    }
  };
}

/** The script API with the built-in tools' types, and with assertions. */
export class Desktop extends ScriptDesktop {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    super(connection);
    this.#connection = connection;
  }

  override call<Name extends string>(tool: Name, args?: ArgumentsOf<Name>): Promise<PlainResultOf<Name>> {
    return this.#connection.call(tool, args);
  }

  /** Assertions that look again until they hold, as in `await desktop.expect(saved).toBeVisible()`. */
  expect(locator: Locator): Assertions {
    return new Assertions(this.#connection, locator);
  }
}
