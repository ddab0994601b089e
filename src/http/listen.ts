import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';
import { InvalidArgumentError } from 'commander';
import { codeOf, messageOf, PithError } from '../support/error.ts';
import { httpUrl } from './guard.ts';

export const LOOPBACK = '127.0.0.1';

/** Starts listening and gives the server's URL. Port 0 takes any free one. */
export async function listen(server: Server, port: number, host: string = LOOPBACK): Promise<string> {
  // Node takes an empty host for every address.
  if (!host.trim()) throw new PithError('invalid_argument', '--host is empty.');
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    if (codeOf(error) === 'EADDRINUSE') {
      throw new PithError('port_in_use', `Port ${port} is in use. Choose another with --port.`);
    }
    throw new PithError('cannot_listen', `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`);
  }
  return `${httpUrl(host)}:${(server.address() as AddressInfo).port}`;
}

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Expected a port from 0 to 65535.');
}
