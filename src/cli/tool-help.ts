// `da-mcp tools`, and the help of one tool.
import { quote, UsageError } from '../base/errors.ts';
import { NAME } from '../base/product.ts';
import type { Settings } from '../base/settings.ts';
import { Policy } from '../server/policy.ts';
import { type JsonSchema, jsonSchemaOf } from '../server/tool-listing.ts';
import { meaningOf } from '../tools/argument-meanings.ts';
import { TOOLS } from '../tools/list.ts';
import type { Tool } from '../tools/tool.ts';

function columns(rows: readonly (readonly [string, string])[]): string[] {
  const width = Math.min(30, Math.max(...rows.map(([left]) => left.length)));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`.trimEnd());
}

function placeholderOf({ enum: options, type, properties, items }: JsonSchema): string {
  if (options) return options.join('|');
  if (properties && Object.keys(properties).length > 0) return `{${Object.keys(properties).join(', ')}}`;
  return items ? `[${placeholderOf(items)}, …]` : String(type);
}

function helpOf(tool: Tool): string[] {
  const { properties = {}, required = [] } = jsonSchemaOf(tool);
  const rows = Object.entries(properties).map(([name, property]) => {
    const isRequired = required.includes(name);
    const remark = isRequired ? '(required)' : property.default !== undefined && `(default: ${property.default})`;
    const flag = property.type === 'boolean' ? `--${name}` : `--${name} <${placeholderOf(property)}>`;
    return [flag, [meaningOf(tool.name, name, property.description), remark].filter(Boolean).join(' ')] as const;
  });
  const usage = `Usage: ${NAME} call [--session NAME] ${tool.name}`;
  if (rows.length === 0) return [usage, '', tool.description];
  return [
    `${usage} [--name value… | '{"name": value}' | @FILE]`,
    '',
    tool.description,
    '',
    'Arguments, with lists and objects as JSON:',
    ...columns(rows),
  ];
}

/** Lists the tools that the settings leave, or describes one. */
export function showTools(name: string | undefined, settings: Settings): number {
  const { offered } = new Policy(TOOLS, settings);
  const tool = TOOLS.find((candidate) => candidate.name === name || candidate.name === `da_${name}`);
  if (name !== undefined && !tool)
    throw new UsageError(`There is no tool ${quote(name)}. \`${NAME} tools\` lists them.`);
  const summaries = offered.map(({ name, description }) => [name, description.split(/(?<=.{12}\.)\s/)[0]] as const);
  const lines = tool ? helpOf(tool) : [...columns(summaries), '', `\`${NAME} tools NAME\` gives a tool's arguments.`];
  console.log(lines.join('\n'));
  return 0;
}
