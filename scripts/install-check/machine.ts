import { existsSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import spawn from 'cross-spawn';
import { windowsProgram } from '../../src/support/programs.ts';
import { npmScript } from '../release/npm.ts';

export type Environment = Record<string, string>;

const IS_WINDOWS = process.platform === 'win32';
/** npm clones through git's own shell scripts, which need the last three. */
const POSIX_TOOLS = ['git', 'sh', 'basename', 'sed', 'uname'];

/** A stand-in for a user's machine, outside the checkout: Node, npm, git and a shell, and one small project. */
export class Machine {
  readonly folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'pith install ')));
  readonly project = join(this.folder, 'café');
  readonly prefix = join(this.folder, 'prefix');
  /** For Pith, with a home of its own. */
  readonly env: Environment;

  constructor(readonly node: string) {
    const home = join(this.folder, 'home');
    for (const folder of [home, this.project]) mkdirSync(folder);
    writeFileSync(join(this.project, 'menu.py'), 'def brew_coffee(beans):\n    return beans\n');
    this.env = {
      PATH: [IS_WINDOWS ? this.prefix : join(this.prefix, 'bin'), ...this.programFolders()].join(delimiter),
      HOME: home,
      USERPROFILE: home,
      PITH_HOME: join(this.folder, 'state'),
    };
  }

  /** Its standard output. Fails unless it ends with status 0. */
  run(program: string, args: string[], env: Environment = this.env): string {
    const { status, stdout, stderr, error } = spawn.sync(program, args, { cwd: this.project, env, encoding: 'utf8' });
    if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? stderr + stdout}`);
    return stdout;
  }

  /** With the caller's registry settings and cache, but without what `npm run` says about the checkout. */
  npm(...args: string[]): void {
    const kept = Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD$|NODE$|(PATH|Path)$)/.test(name));
    const env = { ...(Object.fromEntries(kept) as Environment), PATH: this.env.PATH };
    this.run(this.node, [npmScript(), ...args, '--no-audit', '--no-fund'], env);
  }

  private programFolders(): string[] {
    if (IS_WINDOWS) return [dirname(this.node), dirname(onPath('git.exe')), windowsProgram('')];
    const folder = join(this.folder, 'programs');
    mkdirSync(folder);
    const tools = Object.fromEntries(POSIX_TOOLS.map((name) => [name, onPath(name)]));
    const programs = { node: this.node, npm: npmScript(), ...tools };
    for (const [name, target] of Object.entries(programs)) symlinkSync(target, join(folder, name));
    return [folder];
  }
}

function onPath(program: string): string {
  const found = (process.env.PATH ?? '').split(delimiter).find((folder) => existsSync(join(folder, program)));
  if (!found) throw new Error(`${program} is not on PATH.`);
  return join(found, program);
}
