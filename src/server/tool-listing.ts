import * as z from 'zod';
import type { Settings } from '../base/settings.ts';
import type { Tool } from '../tools/tool.ts';

/** The part of JSON Schema that every client loads. */
export interface JsonSchema {
  readonly type?: string;
  readonly description?: string;
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly additionalProperties?: JsonSchema | false;
  readonly required?: readonly string[];
  readonly items?: JsonSchema;
  readonly enum?: readonly string[];
  readonly default?: unknown;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly maxItems?: number;
}

const schemas = new WeakMap<Tool, JsonSchema>();

/** The tool's full schema, with all the limits that `brief` leaves out. */
export function jsonSchemaOf(tool: Tool): JsonSchema {
  const schema = schemas.get(tool) ?? (z.toJSONSchema(tool.schema, { io: 'input' }) as JsonSchema);
  schemas.set(tool, schema);
  return schema;
}

/** Leaves out the limits that no sensible call reaches, as they cost tokens in every conversation. Errors name them. */
function brief(schema: JsonSchema): JsonSchema {
  const { type, description, properties, additionalProperties, required, items, minimum, maximum } = schema;
  const isNarrow = maximum !== undefined && maximum <= 255;
  const entries = Object.entries({
    type,
    description,
    enum: schema.enum,
    default: schema.default,
    ...(isNarrow && { minimum, maximum }),
    items: items && brief(items),
    properties:
      properties && Object.fromEntries(Object.entries(properties).map(([name, property]) => [name, brief(property)])),
    required,
    // Not every client loads an empty schema.
    additionalProperties: additionalProperties && !additionalProperties.type ? undefined : additionalProperties,
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export interface ListedTool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: { type: 'object' };
  readonly annotations: Readonly<Record<string, boolean>>;
}

/**
 * A client runs a read-only tool without asking. So a tool that may write is not marked read-only, or loses that
 * argument.
 */
export function listingOf(tool: Tool, settings?: Pick<Settings, 'fileRoots' | 'readOnly'>): ListedTool {
  const { writingArguments = [] } = tool;
  const mayWrite = settings !== undefined && settings.fileRoots.length > 0 && !settings.readOnly;
  const isReadOnly = settings?.readOnly || (tool.effect === 'reads' && !(mayWrite && writingArguments.length > 0));
  const { properties = {}, ...schema } = jsonSchemaOf(tool);
  const offered = Object.entries(properties).filter(([name]) => mayWrite || !writingArguments.includes(name));
  // No action is idempotent: clients would retry it.
  const annotations: ListedTool['annotations'] = isReadOnly
    ? { readOnlyHint: true }
    : { readOnlyHint: false, destructiveHint: true };
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: { ...brief({ ...schema, properties: Object.fromEntries(offered) }), type: 'object' },
    annotations,
  };
}
