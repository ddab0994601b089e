import { type FSWatcher, statfsSync, watch } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { codeOf } from '../support/error.ts';

const MAX_WATCHED_FOLDERS = 30_000;
// The kernel drops events silently once 16,384 are queued, so a burst of half that is not trusted.
const MAX_TRUSTED_EVENTS = 8192;
// ext4, XFS, Btrfs, ZFS, F2FS, bcachefs, tmpfs, overlayfs. Network and VM mounts miss changes made on the other side.
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0xca451a4e, 0x01021994, 0x794c7630,
]);

// One kernel queue serves every watch in the process, so a burst in one tree can cost another its events.
let eventsSeen = 0;

/**
 * Tells which paths changed, without missing any. Only inotify allows that: its event is queued before the write
 * returns, so draining the queue is proof of having seen every earlier write. Other systems report with a delay.
 */
export class FolderWatch {
  private readonly watchers = new Map<string, FSWatcher>();
  private changed = new Set<string>();
  private eventsAtLastDrain = eventsSeen;
  private broken = false;

  static isReliableAt(root: string): boolean {
    return process.platform === 'linux' && LOCAL_FILE_SYSTEMS.has(statfsSync(root).type);
  }

  get isWorking(): boolean {
    return !this.broken;
  }

  /** `prefix` is put before each reported name. */
  add(folder: string, prefix: string): void {
    if (this.broken) return;
    if (this.watchers.size >= MAX_WATCHED_FOLDERS) {
      this.close();
      return;
    }
    try {
      const watcher = watch(folder, { persistent: false }, (_, name) => {
        if (++eventsSeen - this.eventsAtLastDrain < MAX_TRUSTED_EVENTS) this.changed.add(prefix + name);
      });
      this.watchers.set(
        prefix,
        watcher.on('error', () => this.close()),
      );
    } catch (error) {
      // A folder that has just gone or cannot be read is reported by its parent when that changes.
      if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes(codeOf(error) ?? '')) this.close();
    }
  }

  remove(prefix: string): void {
    this.watchers.get(prefix)?.close();
    this.watchers.delete(prefix);
  }

  /** The paths changed since the last call, or nothing if some may have been missed. */
  async drain(): Promise<Set<string> | undefined> {
    // Two turns of the event loop hold one whole poll for events.
    await setImmediate();
    await setImmediate();
    const complete = !this.broken && eventsSeen - this.eventsAtLastDrain < MAX_TRUSTED_EVENTS;
    const changed = this.changed;
    this.changed = new Set();
    this.eventsAtLastDrain = eventsSeen;
    return complete ? changed : undefined;
  }

  close(): void {
    this.broken = true;
    for (const prefix of this.watchers.keys()) this.remove(prefix);
  }
}
