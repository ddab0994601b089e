export type JsonPath = (string | number)[];

/** The value at a path in JSON of unknown shape. */
export function valueAt(value: unknown, ...path: JsonPath): unknown {
  let current = value;
  for (const key of path) current = (current as Record<string | number, unknown> | null | undefined)?.[key];
  return current;
}

export function listAt(value: unknown, ...path: JsonPath): unknown[] {
  const list = valueAt(value, ...path);
  return Array.isArray(list) ? list : [];
}

export function textAt(value: unknown, ...path: JsonPath): string | undefined {
  const text = valueAt(value, ...path);
  return typeof text === 'string' ? text : undefined;
}

export function parseJson(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}
