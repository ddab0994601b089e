import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type RequestListener, request } from 'node:http';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { listen } from '../../src/http/listen.ts';
import type { Project } from './project.ts';

export const peerFile = (path: string) => fileURLToPath(new URL(`../peers/${path}`, import.meta.url));

/** Tests that need what `.ci/run` installs under test/peers are skipped without it, except in CI. */
export const lacksPeer = (path: string) => !process.env.CI && !existsSync(peerFile(path));

/** The first line that a server prints, which ends with its address. */
export async function whenReady(child) {
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const ended = once(child, 'close').then(() => Promise.reject(new Error(`The server ended: ${output}`)));
  const [line] = await Promise.race([once(createInterface({ input: child.stdout }), 'line'), ended]);
  return { child, line, address: line.split(' ').at(-1), output: () => output };
}

export const startServer = (project: Project, args: string[], options = {}) => whenReady(project.start(args, options));

export async function stop(child, signal = 'SIGTERM') {
  child.kill(signal);
  return (await once(child, 'close'))[0];
}

/** A loopback server of the test's own. */
export async function mockServer(listener: RequestListener) {
  const server = createServer(listener);
  onTestFinished(() => server.close().closeAllConnections());
  return { server, url: await listen(server, 0) };
}

/** A request with full control of its headers, and its reply undecoded. */
export async function exchange(url: string, { body = undefined, ...options } = {}) {
  const [response] = await once(request(url, { method: body ? 'POST' : 'GET', ...options }).end(body), 'response');
  const bytes = await buffer(response);
  return { status: response.statusCode, headers: response.headers, bytes, text: bytes.toString() };
}
