import * as z from 'zod';
import type { Operation } from './operation.ts';

export interface JsonSchema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  default?: unknown;
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  [keyword: string]: unknown;
}

export interface ObjectSchema extends JsonSchema {
  type: 'object';
  properties: Record<string, JsonSchema>;
}

// What Gemini's function declarations accept; any other keyword gets a 400.
const GEMINI_KEYWORDS = new Set([
  'type',
  'description',
  'enum',
  'default',
  'items',
  'properties',
  'required',
  'minimum',
  'maximum',
]);
// Checked on every call anyway, and too dear to list on every turn.
const UNLISTED_KEYWORDS = new Set([
  'minimum',
  'maximum',
  'minLength',
  'maxLength',
  'maxItems',
  'pattern',
  'propertyNames',
]);

/** Every parameter, with its limits. */
export function fullSchema({ input }: Operation): ObjectSchema {
  const schema = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' }) as ObjectSchema;
  return keep(schema, (keyword, value) => keyword !== '$schema' && Math.abs(Number(value)) !== Number.MAX_SAFE_INTEGER);
}

/** What the tool list shows. */
export function advertisedSchema(operation: Operation, { geminiSafe }: { geminiSafe: boolean }): ObjectSchema {
  const schema = fullSchema(operation);
  const listed = Object.entries(schema.properties).filter(([name]) => operation.advertised?.includes(name) ?? true);
  // Gemini has no "any value": every parameter needs a type.
  const typed = listed.map(([name, inner]) => [name, geminiSafe ? { type: 'string', ...inner } : inner]);
  return keep(
    { ...schema, properties: Object.fromEntries(typed) },
    (keyword) => !UNLISTED_KEYWORDS.has(keyword) && (!geminiSafe || GEMINI_KEYWORDS.has(keyword)),
  );
}

function keep<Schema extends JsonSchema>(schema: Schema, wanted: (keyword: string, value: unknown) => boolean): Schema {
  const kept: JsonSchema = Object.fromEntries(
    Object.entries(schema).filter(([keyword, value]) => wanted(keyword, value)),
  );
  if (kept.items) kept.items = keep(kept.items, wanted);
  if (kept.properties) {
    kept.properties = Object.fromEntries(
      Object.entries(kept.properties).map(([name, inner]) => [name, keep(inner, wanted)]),
    );
  }
  return kept as Schema;
}
