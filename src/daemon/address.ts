import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdtempSync } from 'node:fs';
import type { Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { StatePaths } from '../config/paths.ts';
import { makePrivateFolder, PRIVATE_FILE_MODE } from '../storage/private-files.ts';
import { replaceFile } from '../storage/replace-file.ts';
import { removePath } from '../support/locked-files.ts';
import { VERSION } from '../support/package.ts';
import { type DaemonRecord, recordFile } from './protocol.ts';

// The shortest limit among the systems; a longer path is cut without an error.
const MAX_SOCKET_PATH_BYTES = 103;

/** Listens where only this user can connect, and tells clients where. The caller holds the daemon's lock. */
export async function publish(
  server: Server,
  paths: StatePaths,
  commands: string[],
): Promise<{ address: string; withdraw(): void }> {
  const { address, leftover } = chooseAddress(paths);
  await once(server.listen(address), 'listening');
  if (leftover) chmodSync(address, PRIVATE_FILE_MODE);
  const file = recordFile(paths);
  const record: DaemonRecord = { pid: process.pid, version: VERSION, address, commands };
  replaceFile(file, JSON.stringify(record));
  return {
    address,
    withdraw() {
      server.close();
      removePath(file, { force: true });
      if (leftover) removePath(leftover, { recursive: true, force: true });
    },
  };
}

function chooseAddress({ state }: StatePaths): { address: string; leftover?: string } {
  // Only its owner may write to a named pipe, and a random name cannot be taken beforehand.
  if (process.platform === 'win32') return { address: `\\\\.\\pipe\\pith-${randomUUID()}` };
  const usual = join(state, 'daemon');
  if (Buffer.byteLength(join(usual, 'pith.sock')) > MAX_SOCKET_PATH_BYTES) {
    const folder = mkdtempSync(join(tmpdir(), 'pith-'));
    return { address: join(folder, 'pith.sock'), leftover: folder };
  }
  // A new folder, so that it is private from the start and holds no socket of a daemon that was killed.
  removePath(usual, { recursive: true, force: true });
  makePrivateFolder(usual);
  return { address: join(usual, 'pith.sock'), leftover: usual };
}
