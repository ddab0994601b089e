import { parentPort } from 'node:worker_threads';
import { type NewContent, parseBatch } from './batch.ts';

// A rejection here ends the worker, and the pool passes the error on.
parentPort?.on('message', async (batch: NewContent[]) => parentPort?.postMessage(await parseBatch(batch)));
