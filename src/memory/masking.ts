import { PithError } from '../support/error.ts';
import { maskOf, maskSecrets } from '../support/secrets.ts';

const MAX_DEPTH = 200;
/** A name is read again for each item of its list, and only its end can make one a secret. */
const NAME_END_LENGTH = 100;

// Source is masked only where a secret is beyond doubt. In a note, its name and a secret's look are enough.
const ASSIGNED = String.raw`["']?[ \t]{0,4}[:=][ \t]{0,4}["']?`;
const PASSWORD = new RegExp(String.raw`(pass(?:wd|word|phrase)${ASSIGNED})([^\s"'\x60]{8,200})`, 'gi');
const TOKEN = new RegExp(String.raw`((?:token|secret|api[_-]?key)${ASSIGNED}|\bBearer )([\w+/-]{16,4096})`, 'gi');
/** A variable, placeholder, path or call, which says where a password is. */
const REFERENCE = /^[$<[{%/~]|^\w+:\/\/|^[\w.]+[([]|^[A-Z\d]+(?:_[A-Z\d]+)+\W?$/;

/** A JSON value with its secrets masked, and whether it had any. */
export function masked<Value>(value: Value): { value: Value; hadSecrets: boolean } {
  let hadSecrets = false;
  // A value is often known for a secret only by its name, so the two are looked at together.
  const maskText = (text: string, name: string): string => {
    const label = `${name.slice(-NAME_END_LENGTH)}="`;
    const result = maskNote(`${label}${text}"`).slice(label.length, -1);
    hadSecrets ||= result !== text;
    return result;
  };
  const walk = (inner: unknown, name: string, depth: number): unknown => {
    if (typeof inner === 'string') return maskText(inner, name);
    if (typeof inner !== 'object' || inner === null) return inner;
    if (depth > MAX_DEPTH) throw new PithError('too_large', `The value is nested more than ${MAX_DEPTH} levels deep.`);
    if (Array.isArray(inner)) return inner.map((item) => walk(item, name, depth + 1));
    const fields = new Map<string, unknown>();
    for (const [field, item] of Object.entries(inner)) {
      let free = maskText(field, '');
      while (fields.has(free)) free += ` ${fields.size}`;
      fields.set(free, walk(item, field, depth + 1));
    }
    return Object.fromEntries(fields);
  };
  return { value: walk(value, '', 0) as Value, hadSecrets };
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

function maskNote(text: string): string {
  const maskIf = (isSecret: (value: string) => boolean) => (whole: string, name: string, value: string) =>
    /\d/.test(value) && isSecret(value) ? name + maskOf(value.length) : whole;
  const isPassword = (value: string): boolean => /\p{L}/u.test(value) && !REFERENCE.test(value);
  // Names and paths have no long stretch without a separator.
  const isToken = (value: string): boolean => /(?=[a-z]{0,40}\d)[a-z\d]{16}/i.test(value);
  return maskSecrets(text).replace(PASSWORD, maskIf(isPassword)).replace(TOKEN, maskIf(isToken));
}
