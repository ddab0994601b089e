import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { stampAt } from '../storage/stamp.ts';
import { decodeText } from '../support/text.ts';
import { type GitLayout, runGit } from './git.ts';

const OPTIONS = { ignorecase: process.platform !== 'linux', allowRelativePaths: true };

/**
 * The rules of the ignore files from the root down to one folder. The deepest file that has a say decides. Accents are
 * compared composed, as git does on macOS.
 */
export class IgnoreRules {
  static readonly NONE = new IgnoreRules(undefined, '', ignore());

  private constructor(
    private readonly outer: IgnoreRules | undefined,
    private readonly prefix: string,
    private readonly patterns: Ignore,
  ) {}

  /** Adds the ignore file at `file`, whose patterns are relative to `prefix` (empty, or ending in `/`). */
  with(file: string, prefix: string): IgnoreRules {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return this;
    const text = decodeText(readFileSync(file)).normalize();
    // Git gives every repository an exclude file of comments alone, and each file of rules slows the walk.
    return /^[^#\r\n]/m.test(text) ? new IgnoreRules(this, prefix, ignore(OPTIONS).add(text)) : this;
  }

  /** The rules inside a folder that is entered. A file that ignores the folder must not ignore all it holds. */
  entering(folder: string): IgnoreRules {
    if (!this.outer) return this;
    const outer = this.outer.entering(folder);
    const relative = folder.slice(this.prefix.length).normalize();
    if (!this.patterns.ignores(relative))
      return outer === this.outer ? this : new IgnoreRules(outer, this.prefix, this.patterns);
    const readmitted = ignore(OPTIONS)
      .add(this.patterns)
      .add(`!/${relative.replace(/[\\*?[]/g, '\\$&')}`);
    return new IgnoreRules(outer, this.prefix, readmitted);
  }

  /** A folder's path ends in `/`. */
  ignores(path: string): boolean {
    if (!this.outer) return false;
    const { ignored, unignored } = this.patterns.test(path.slice(this.prefix.length).normalize());
    return ignored || (!unignored && this.outer.ignores(path));
  }
}

/** What git knows about ignoring in one checkout that the `.gitignore` files do not say. */
export class GitExcludes {
  /** The user's and the repository's own exclude files. */
  files: string[] = [];
  /** Tracked files that match an ignore rule, which git therefore keeps, and the folders (`a/`) above them. */
  tracked = new Set<string>();
  private inputs = '';
  private answer = '';

  constructor(
    private readonly top: string,
    readonly layout: GitLayout,
  ) {}

  /** Asks git again if its answer could have changed, and says whether it has. */
  async refresh(): Promise<boolean> {
    const indexStamp = stampAt(join(this.layout.gitDir, 'index'));
    const inputs = (): string => [indexStamp, this.files.map(stampAt)].join();
    if (this.inputs === inputs()) return false;
    const [configured, listed] = await Promise.all([
      runGit(this.top, ['config', '--path', 'core.excludesFile']),
      runGit(this.top, ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']),
    ]);
    const userDefault = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
    this.files = [configured?.toString().trim() || userDefault, join(this.layout.commonDir, 'info', 'exclude')];
    this.tracked = new Set(listed?.toString().split('\0').filter(Boolean).flatMap(withFoldersAbove));
    this.inputs = inputs();
    const before = this.answer;
    this.answer = [this.files.map(stampAt), ...this.tracked].join('\0');
    return this.answer !== before;
  }

  /** Makes the next refresh ask git, after a change to an ignore file. */
  expire(): void {
    this.inputs = '';
  }
}

function withFoldersAbove(path: string): string[] {
  return [path, ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1))];
}
