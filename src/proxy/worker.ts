import { parentPort, workerData } from 'node:worker_threads';
import type { UserFilter } from '../config/shell.ts';
import { shortenResult } from './shorten-result.ts';
import type { ShellResult } from './tool-results.ts';

parentPort?.on('message', (result: ShellResult) =>
  parentPort?.postMessage(shortenResult(result, workerData as UserFilter[])),
);
