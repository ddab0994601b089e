import { createWriteStream, existsSync, openSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { StatePaths } from '../../config/paths.ts';
import { makePrivateFolder, PRIVATE_FILE_MODE } from '../../storage/private-files.ts';
import { messageOf } from '../../support/error.ts';
import { fetchWithProxy } from '../../support/https-proxy.ts';
import { removePath, renamePath } from '../../support/locked-files.ts';
import { clip } from '../../support/text.ts';
import { EmbeddingError } from '../provider.ts';

export const WEIGHTS_FILE = 'model.safetensors';
export const TOKENIZER_FILE = 'tokenizer.json';

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** `owner/name` is a model of the hub. Anything else is a folder, relative to the config file. */
export function modelFolder(model: string, { cache, configFile }: StatePaths): string {
  if (HUB_NAME.test(model)) return join(cache, 'models', model);
  if (model.startsWith('~/')) return join(homedir(), model.slice(2));
  return isAbsolute(model) ? model : resolve(dirname(configFile), model);
}

/** Fails unless the model's files are at hand. */
export function requireModel(model: string, folder: string): void {
  const [missing] = missingFiles(folder);
  if (!missing) return;
  throw HUB_NAME.test(model)
    ? new EmbeddingError('model_missing', `The model ${model} is not on this machine.`)
    : new EmbeddingError('invalid_model', `There is no ${missing} in ${model}.`);
}

/** Fetches what is missing of a hub model. A file appears only when it is whole. */
export async function downloadModel(model: string, paths: StatePaths, signal?: AbortSignal): Promise<void> {
  const folder = modelFolder(model, paths);
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const token = process.env.HF_TOKEN?.match(/[!-~]+/)?.[0];
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  for (const name of HUB_NAME.test(model) ? missingFiles(folder) : []) {
    const partial = join(folder, `${name}.${process.pid}.partial`);
    makePrivateFolder(folder);
    try {
      const response = await fetchWithProxy(new URL(`${hub}/${model}/resolve/main/${name}`), { headers, signal });
      if (!response.ok || !response.body) throw new Error(`the hub answered ${response.status}`);
      // A proxy's sign-in or block page would be kept for good as the model.
      if (response.headers.get('content-type')?.startsWith('text/html')) throw new Error('a web page came instead');
      // The stream would open it later, perhaps after a broken download has been cleaned up.
      const fd = openSync(partial, 'w', PRIVATE_FILE_MODE);
      await pipeline(response.body, createWriteStream(partial, { fd }));
      renamePath(partial, join(folder, name));
    } catch (error) {
      removePath(partial, { force: true });
      signal?.throwIfAborted();
      const cause = clip(messageOf((error as Error).cause ?? error), 200);
      throw new EmbeddingError('download_failed', `Could not download ${name} of ${model} (${cause}).`);
    }
  }
}

function missingFiles(folder: string): string[] {
  return [TOKENIZER_FILE, WEIGHTS_FILE].filter((name) => !existsSync(join(folder, name)));
}
