import { PithError } from '../support/error.ts';
import { maskSecrets } from '../support/secrets.ts';

/** A JSON value with its secrets masked, and whether it had any. */
export function masked<Value>(value: Value): { value: Value; hadSecrets: boolean } {
  let hadSecrets = false;
  // A value is often known for a secret only by its name, so the two are looked at together.
  const maskText = (text: string, name: string): string => {
    const label = `${name}="`;
    const result = maskSecrets(`${label}${text}"`).slice(label.length, -1);
    hadSecrets ||= result !== text;
    return result;
  };
  const walk = (inner: unknown, name: string): unknown => {
    if (typeof inner === 'string') return maskText(inner, name);
    if (typeof inner !== 'object' || inner === null) return inner;
    if (Array.isArray(inner)) return inner.map((item) => walk(item, name));
    const fields = new Map<string, unknown>();
    for (const [field, item] of Object.entries(inner)) {
      let free = maskText(field, '');
      while (fields.has(free)) free += '*';
      fields.set(free, walk(item, field));
    }
    return Object.fromEntries(fields);
  };
  return { value: walk(value, '') as Value, hadSecrets };
}

/** An entry's value, which its key may name as a secret. */
export function maskedValue(key: string, value: unknown): { value: unknown; hadSecrets: boolean } {
  const result = masked({ [key]: value });
  return { ...result, value: Object.values(result.value)[0] };
}

/** A name cannot be masked: two secrets would become one name. */
export function refuseSecretNames(names: Record<string, string | undefined>): void {
  for (const [parameter, name = ''] of Object.entries(names)) {
    if (maskSecrets(name) !== name)
      throw new PithError('invalid_argument', `${parameter}: holds a secret, and names are stored as they are`);
  }
}
