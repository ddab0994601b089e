import { parse, TomlError } from 'smol-toml';
import { stampAt } from '../storage/stamp.ts';
import { readTextFile } from '../storage/text-file.ts';
import { PithError } from '../support/error.ts';
import { valueAt } from '../support/json.ts';
import { type Config, configSchema } from './schema.ts';

/** `config.toml`, read again whenever it changes, so that a running server and a new command agree. */
export class ConfigFile {
  private loaded?: { stamp: number; config: Config };

  constructor(readonly path: string) {}

  current(): Config {
    const stamp = stampAt(this.path);
    if (this.loaded?.stamp !== stamp) {
      this.loaded = { stamp, config: parseConfig(stamp ? readTextFile(this.path, 'invalid_config') : '', this.path) };
    }
    return this.loaded.config;
  }

  /** For what reports or mends a broken config, and so has to run with one. */
  currentOrDefaults(): Config {
    try {
      return this.current();
    } catch {
      return configSchema.parse({});
    }
  }
}

export function parseConfig(text: string, file: string): Config {
  const invalid = (line: number, cause: string): PithError =>
    new PithError('invalid_config', `${file}:${line}: ${cause}`);
  let document: unknown;
  try {
    document = parse(text);
  } catch (error) {
    throw error instanceof TomlError ? invalid(error.line, error.message.split('\n')[0]) : error;
  }
  const result = configSchema.safeParse(document);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const unknown = issue.code === 'unrecognized_keys';
  const key = (unknown ? [...issue.path, issue.keys[0]] : issue.path).map(String);
  throw invalid(lineOfKey(text, key), `${key.join('.')}: ${unknown ? 'no such setting' : issue.message}`);
}

/** The parser keeps no positions, so find the first line by which the key has been given a value. */
function lineOfKey(text: string, key: string[]): number {
  const lines = text.split('\n');
  let statementStart = 1;
  for (let end = 1; end <= lines.length; end++) {
    try {
      if (valueAt(parse(`${lines.slice(0, end).join('\n')}\n`), ...key) !== undefined) return statementStart;
      statementStart = end + 1;
    } catch {
      // The prefix ends inside a value of several lines.
    }
  }
  return key.length > 1 ? lineOfKey(text, key.slice(0, -1)) : 1;
}
