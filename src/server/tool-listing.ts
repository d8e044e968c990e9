import * as z from 'zod';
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

/** With every limit. */
export function jsonSchemaOf(tool: Tool): JsonSchema {
  const schema = schemas.get(tool) ?? (z.toJSONSchema(tool.schema, { io: 'input' }) as JsonSchema);
  schemas.set(tool, schema);
  return schema;
}

/** Limits that no sensible call meets cost tokens in every conversation, so only an error tells of them. */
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

export function listed(tool: Tool): ListedTool {
  // No action is idempotent: clients would retry it.
  const annotations: ListedTool['annotations'] =
    tool.effect === 'reads' ? { readOnlyHint: true } : { readOnlyHint: false, destructiveHint: true };
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: { ...brief(jsonSchemaOf(tool)), type: 'object' },
    annotations,
  };
}
