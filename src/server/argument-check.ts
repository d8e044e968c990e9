import type * as z from 'zod';
import { DaError, quote } from '../base/errors.ts';
import { isRecord, tryParseJson } from '../base/json.ts';
import type { Tool } from '../tools/tool.ts';
import { type JsonSchema, jsonSchemaOf } from './tool-listing.ts';

const ENUM_ALIASES: Partial<Record<string, string>> = {
  jpg: 'jpeg',
  colour: 'color',
  minimise: 'minimize',
  maximise: 'maximize',
  down: 'press',
  up: 'release',
};
const MAX_ISSUES = 3;

/** Text that is not JSON stays as it is, so that the schema refuses it. */
function parsedJson(text: string): unknown {
  const value = tryParseJson(text);
  return value === undefined ? text : value;
}

function fromString(text: string, schema: JsonSchema): unknown {
  const word = text.trim().toLowerCase();
  switch (schema.type) {
    case 'number':
    case 'integer':
      return word !== '' && Number.isFinite(Number(word)) ? Number(word) : text;
    case 'boolean':
      return word === 'true' ? true : word === 'false' ? false : text;
    case 'array':
      return word.startsWith('[') ? parsedJson(text) : schema.items?.type === 'string' ? [text] : text;
    case 'object':
      return parsedJson(text);
    default:
      return schema.enum?.find((option) => option === word || option === ENUM_ALIASES[word]) ?? text;
  }
}

/** Some models fill in every optional argument, with an empty or zero value that the argument could not have. */
function isPlaceholder(value: unknown, schema: JsonSchema): boolean {
  if (value === '') return schema.type === 'string' ? schema.enum !== undefined || Number(schema.minLength) > 0 : false;
  if (value === 0) return Number(schema.minimum) > 0 && schema.default === undefined;
  return schema.properties !== undefined && isRecord(value) && Object.values(value).every((item) => !item);
}

/** Takes what models send where its meaning is plain: strings for other types, and null for "not given". */
function coerce(given: unknown, schema: JsonSchema): unknown {
  const value = typeof given === 'string' ? fromString(given, schema) : given;
  if (schema.type === 'string' && (typeof value === 'number' || typeof value === 'boolean')) return String(value);
  const { items, properties = {}, required = [], additionalProperties } = schema;
  if (Array.isArray(value) && items) {
    // One item too many is enough to be refused.
    return value.slice(0, (schema.maxItems ?? value.length) + 1).map((item) => coerce(item, items));
  }
  if (!isRecord(value) || schema.type !== 'object') return value;
  const schemaOf = (name: string): JsonSchema =>
    Object.hasOwn(properties, name) ? properties[name] : additionalProperties || {};
  const isGiven = (name: string, item: unknown): boolean =>
    item === null
      ? schemaOf(name).type === undefined
      : item !== undefined && (required.includes(name) || !isPlaceholder(item, schemaOf(name)));
  const present = Object.entries(value).filter(([name, item]) => isGiven(name, item));
  return Object.fromEntries(present.map(([name, item]) => [name, coerce(item, schemaOf(name))]));
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const name = issue.path.join('.').slice(0, 80) || 'the arguments';
  if (issue.code === 'unrecognized_keys') {
    return `unknown argument ${issue.keys
      .slice(0, MAX_ISSUES)
      .map((key) => quote([...issue.path, key].join('.')))
      .join(', ')}`;
  }
  if (issue.code === 'invalid_type' && issue.input === undefined) return `${name} is missing`;
  return `${name}: ${issue.message.replace(/^Invalid (input|option): /, '').replace(/^T/, 't')}`;
}

function signatureOf({ properties = {}, required = [] }: JsonSchema): string {
  return Object.entries(properties)
    .map(([name, property]) => {
      const inner = signatureOf(property);
      return `${name}${required.includes(name) ? '' : '?'}${inner && ` {${inner}}`}`;
    })
    .join(', ');
}

export function checkArguments(tool: Tool, given: unknown): Record<string, unknown> {
  const schema = jsonSchemaOf(tool);
  const parsed = tool.schema.safeParse(coerce(given ?? {}, schema), { reportInput: true });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const oversized = issues.find(
    (issue) => issue.code === 'too_big' && ['string', 'array'].includes(issue.origin) && Number(issue.maximum) >= 100,
  );
  if (oversized)
    throw new DaError('INPUT_TOO_LARGE', describeIssue(oversized), 'Send less, or split it over several calls.');
  throw new DaError(
    'INVALID_ARGUMENT',
    issues.slice(0, MAX_ISSUES).map(describeIssue).join('; '),
    `${tool.name} takes ${signatureOf(schema) || 'no arguments'}.`,
  );
}
