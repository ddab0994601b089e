import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { statePaths } from '../../src/config/paths.ts';
import { Engine } from '../../src/operations/engine.ts';
import { callOperation } from '../../src/operations/pipeline.ts';
import { parseToolsets } from '../../src/operations/registry.ts';
import { builtFile } from '../../src/support/package.ts';

export const PITH = builtFile('pith.js');

export type Files = Record<string, string | Uint8Array>;

/** A scratch repository with a scratch home, removed when the test ends. */
export class Project {
  readonly scratch = realpathSync(mkdtempSync(join(tmpdir(), 'pith-')));
  readonly root = join(this.scratch, 'project');
  readonly home = join(this.scratch, 'home');
  readonly pithHome = join(this.scratch, 'pith-home');
  readonly env = {
    PATH: process.env.PATH ?? '',
    HOME: this.home,
    USERPROFILE: this.home,
    PITH_HOME: this.pithHome,
    OLLAMA_HOST: process.env.OLLAMA_HOST ?? '',
  };
  private readonly cleanups: (() => unknown)[] = [];
  private ownEngine?: Engine;

  constructor(files: Files = {}, { git = true } = {}) {
    for (const folder of [this.root, this.home]) mkdirSync(folder);
    if (git) this.git('init', '-q', '-b', 'main');
    this.write(files);
    onTestFinished(async () => {
      for (const cleanup of this.cleanups.reverse()) await cleanup();
      rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  /** A long-lived engine, as in a server. */
  get engine() {
    this.ownEngine ??= this.newEngine();
    return this.ownEngine;
  }

  newEngine({ pithHome = this.pithHome, longLived = true } = {}) {
    const engine = new Engine({ longLived, paths: statePaths(pithHome) });
    this.onEnd(() => engine.close());
    return engine;
  }

  onEnd(cleanup: () => unknown) {
    this.cleanups.push(cleanup);
  }

  path(relative: string) {
    return join(this.root, relative);
  }

  write(files: Files) {
    for (const [relative, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(relative)), { recursive: true });
      writeFileSync(this.path(relative), content);
    }
  }

  remove(relative: string) {
    rmSync(this.path(relative), { recursive: true, force: true });
  }

  configure(toml: string) {
    mkdirSync(this.pithHome, { recursive: true });
    writeFileSync(join(this.pithHome, 'config.toml'), toml);
  }

  git(...args: string[]) {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    return execFileSync('git', [...identity, ...args], {
      cwd: this.root,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  commit() {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', 'change');
  }

  /** Calls a tool in this process, through the whole pipeline. */
  async call(tool: string, args = {}, { engine = this.engine, ...session } = {}) {
    const defaults = { surface: 'mcp', folder: this.root, format: 'both', toolsets: parseToolsets(['all']) } as const;
    return callOperation(engine, { ...defaults, identity: { connectionId: 'test' }, ...session }, tool, args);
  }

  /** `path:symbol` of each search hit. */
  async search(query: string, args = {}, session = {}) {
    const reply = await this.call('search_source', { query, ...args }, session);
    if (reply.isError) throw new Error(reply.text);
    return reply.structured.hits.map(({ path, symbol }) => (symbol ? `${path}:${symbol}` : path));
  }

  /** The index as it is on disk now. */
  async snapshot(engine = this.engine) {
    const config = engine.configFile.current();
    const index = engine.indexOf(engine.repositories(this.root, config).find());
    await index.update({ config });
    return index.snapshot();
  }

  async indexedPaths(engine = this.engine) {
    return (await this.snapshot(engine)).files.map(({ path }) => path);
  }

  /** Runs the built command. */
  run(args: string[], { cwd = this.root, env = {}, input = '' } = {}) {
    return spawnSync(process.execPath, [PITH, ...args], { cwd, env: { ...this.env, ...env }, input, encoding: 'utf8' });
  }

  start(args: string[], { cwd = this.root, env = {} } = {}) {
    const child = spawn(process.execPath, [PITH, ...args], { cwd, env: { ...this.env, ...env } });
    this.onEnd(() => child.kill('SIGKILL'));
    return child;
  }
}

/** Enough distinct Python to keep the indexer busy for several batches. */
export function manyFiles(count: number, functionsEach = 20): Files {
  const body = (file: number) =>
    Array.from({ length: functionsEach }, (_, n) => `def work_${file}_${n}(value):\n    return value + ${n}\n`).join(
      '\n',
    );
  return Object.fromEntries(Array.from({ length: count }, (_, file) => [`pkg${file % 20}/mod${file}.py`, body(file)]));
}
