// jsonc-parser's own edits reformat neighbouring lines and drop comments, so these go by its offsets instead.
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { type ConfigFormat, lineEndOf, withValue } from './formats.ts';

const treeOf = (text: string, errors: ParseError[] = []): Node | undefined =>
  parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
const spliced = (text: string, start: number, end: number, insert = ''): string =>
  text.slice(0, start) + insert + text.slice(end);
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1))?.[0] ?? '';

/** Where the next token starts, if it is a comma. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Goes first in its object, where no comma or comment of the user's has to move. */
function insert(text: string, object: Node, key: string, value: unknown): string {
  const at = object.offset + 1;
  const comma = object.children?.length ? ',' : '';
  const first = object.children?.[0];
  if (!/^[\r\n]/.test(text.slice(at, at + 1)))
    return spliced(text, at, at, `${JSON.stringify(key)}: ${JSON.stringify(value)}${comma}`);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const newLine = lineEndOf(text) + (first ? indentAt(text, first.offset) : indentAt(text, object.offset) + step);
  return spliced(
    text,
    at,
    at,
    `${newLine}${JSON.stringify(key)}: ${JSON.stringify(value, undefined, step).replaceAll('\n', newLine)}${comma}`,
  );
}

function remove(text: string, property: Node): string {
  const end = property.offset + property.length;
  const siblings = property.parent?.children ?? [];
  const before = siblings[siblings.indexOf(property) - 1];
  const following = commaAfter(text, property);
  const lead = text.slice(0, property.offset).trimEnd().length;
  // The line break before it may be what ends a comment.
  const start = /^,?[ \t]*[\r\n]/.test(text.slice(end, end + 200)) ? lead : property.offset;
  if (following !== undefined) return spliced(spliced(text, following, following + 1), start, end);
  const preceding = before && commaAfter(text, before);
  return preceding === undefined
    ? spliced(text, start, end)
    : spliced(spliced(text, start, end), preceding, preceding + 1);
}

/** Whether a reader that knows no comments or trailing commas takes it. */
export function isStrictJson(text: string): boolean {
  const errors: ParseError[] = [];
  parseTree(text, errors, { disallowComments: true, allowEmptyContent: true });
  return errors.length === 0;
}

export const JSON_FORMAT: ConfigFormat = {
  parse(text) {
    const errors: ParseError[] = [];
    const tree = treeOf(text, errors);
    if (errors.length === 0) return tree ? getNodeValue(tree) : {};
    throw new Error(
      `line ${text.slice(0, errors[0].offset).split(/\r\n|\n|\r/).length}: ${printParseErrorCode(errors[0].error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase()}`,
    );
  },

  set(text, path, value) {
    const tree = treeOf(text);
    const eol = lineEndOf(text);
    if (!tree) return JSON_FORMAT.set(`${text}${/[^\r\n]$/.test(text) ? eol : ''}{${eol}}${eol}`, path, value);
    const node = findNodeAtLocation(tree, [...path]);
    if (node)
      return value === undefined
        ? remove(text, node.parent as Node)
        : spliced(text, node.offset, node.offset + node.length, JSON.stringify(value));
    if (value === undefined) return text;
    const parent = findNodeAtLocation(tree, path.slice(0, -1));
    const key = path[path.length - 1];
    return parent?.type === 'object'
      ? insert(text, parent, key, value)
      : JSON_FORMAT.set(text, path.slice(0, -1), withValue({}, [key], value));
  },
};
