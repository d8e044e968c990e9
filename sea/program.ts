import { dirname } from 'node:path';
import { Script } from 'node:vm';

/** Runs the bundled program. V8 ignores compiled code that another platform or version made. */
export function runProgram(source: string, cachedData: Uint8Array | undefined, load: NodeJS.Require): Script {
  const script = new Script(source, { filename: 'da-mcp.cjs', cachedData });
  script.runInThisContext()(load, process.execPath, dirname(process.execPath));
  return script;
}
