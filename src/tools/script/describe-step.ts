import { quote } from '../../base/errors.ts';
import type { Data } from '../tool.ts';

const MAX_VALUE_LENGTH = 60;
/** In the order in which they read well. */
const UNLABELLED = ['action', 'name', 'ref', 'text', 'key', 'path', 'argv', 'title'];
const LEFT_OUT = ['timeoutMs', 'observe', 'code', 'steps'];

function brief(value: unknown): string {
  if (typeof value === 'string') return quote(value, MAX_VALUE_LENGTH);
  const json = JSON.stringify(value);
  return json.length > MAX_VALUE_LENGTH ? `${json.slice(0, MAX_VALUE_LENGTH)}…` : json;
}

/** A call in one short line, such as `da_element set "Email" window="Vendor" value="ada@example.org"`. */
export function describeStep(tool: string, args: Data): string {
  const given = Object.keys(args).filter((name) => args[name] !== undefined && !LEFT_OUT.includes(name));
  const unlabelled = UNLABELLED.filter((name) => given.includes(name)).map((name) =>
    name === 'action' ? String(args.action).slice(0, MAX_VALUE_LENGTH) : brief(args[name]),
  );
  const labelled = given.filter((name) => !UNLABELLED.includes(name)).map((name) => `${name}=${brief(args[name])}`);
  return [tool, ...unlabelled, ...labelled].join(' ');
}
