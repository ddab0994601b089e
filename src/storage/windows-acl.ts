import { execFileSync } from 'node:child_process';
import { lstatSync, mkdtempSync, readFileSync, type Stats } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { removePath } from '../support/locked-files.ts';
import { windowsProgram } from '../support/programs.ts';
import type { Permissions } from './harden.ts';

export type RunProgram = (name: string, args: string[]) => string;

/** The system and administrators can take any file, as root can. `CO` and `OW` stand for a file's owner. */
const TRUSTED = ['SY', 'BA', 'LA', 'CO', 'OW'];
const EVERYONE = 'WD';

const runProgram: RunProgram = (name, args) =>
  execFileSync(windowsProgram(name), args, { encoding: 'utf8', stdio: 'pipe', windowsHide: true });

/** Access lists, through `icacls`. They are read in their saved form (SDDL), which no display language changes. */
export class AccessLists implements Permissions {
  private readonly byFolder = new Map<string, Map<string, string>>();
  private userSid?: string;

  constructor(private readonly run: RunProgram = runProgram) {}

  isExposed(path: string): boolean {
    return this.strangersOf(path).length > 0;
  }

  /** In one step, so that the path is never more open than before. */
  restrict(path: string, stats: Stats): void {
    const grant = `*${this.user}:${stats.isDirectory() ? '(OI)(CI)' : ''}F`;
    const removals = this.strangersOf(path).flatMap((sid) => ['/remove:g', `*${sid}`]);
    this.run('icacls.exe', [path, '/inheritance:r', '/grant:r', grant, ...removals, '/L', '/Q']);
    this.byFolder.get(dirname(path))?.delete(basename(path));
  }

  private get user(): string {
    this.userSid ??= /S-1-[\d-]+/.exec(this.run('whoami.exe', ['/user', '/fo', 'csv', '/nh']))?.[0];
    if (!this.userSid) throw new Error('whoami did not name the user');
    return this.userSid;
  }

  private strangersOf(path: string): string[] {
    const list = this.listOf(path);
    // A file with no list at all, as on FAT, is open to all.
    if (!list.startsWith('D:') || list.includes('NO_ACCESS_CONTROL')) return [EVERYONE];
    const allowed = [...list.matchAll(/\([OXZ]?A;(?:[^;]*;){4}([^;)]+)/g)].map(([, sid]) => sid);
    return [...new Set(allowed)].filter((sid) => sid !== this.user && !TRUSTED.includes(sid));
  }

  /** One run reads a path and its siblings. `/T` would read the whole tree, but it passes through junctions. */
  private listOf(path: string): string {
    const [folder, name] = [dirname(path), basename(path)];
    const lists = this.byFolder.get(folder) ?? this.save(join(folder, '*'));
    this.byFolder.set(folder, lists);
    const list = lists.get(name) ?? this.save(path).get(name);
    if (list !== undefined) return list;
    // Throws if it was deleted meanwhile.
    lstatSync(path);
    throw new Error('icacls did not give its access list');
  }

  private save(pattern: string): Map<string, string> {
    const scratch = mkdtempSync(join(tmpdir(), 'pith-'));
    const file = join(scratch, 'lists');
    try {
      this.run('icacls.exe', [pattern, '/save', file, '/C', '/L', '/Q']);
      // Each name is followed by a line with its list.
      const pairs = new TextDecoder('utf-16le').decode(readFileSync(file)).matchAll(/(.+)\r\n(.*)\r\n/g);
      return new Map([...pairs].map(([, name, list]) => [name, list]));
    } catch {
      return new Map();
    } finally {
      removePath(scratch, { recursive: true, force: true });
    }
  }
}
