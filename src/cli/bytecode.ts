import { accessSync, constants, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

/** The build starts each script with a comment of this many characters of its hash. */
export const HASH_LENGTH = 12;

/**
 * A bundle as one script, with its bytecode kept beside it. That spares the module loader and the compiler, which
 * together take longer than most commands. Node 20 has no such cache of its own.
 */
export class CachedScript {
  private readonly source: string;
  private readonly cacheFile: string;
  private readonly script: Script;

  /** Each `use` runs other functions, so each has its own bytecode. */
  constructor(
    private readonly filename: string,
    use: string,
  ) {
    this.source = readFileSync(filename, 'latin1');
    // A package is built on one platform and run on others, where its bytecode could crash V8.
    const engine = `${process.versions.v8}-${process.platform}-${process.arch}`;
    this.cacheFile = `${filename}.${this.source.slice(2, 2 + HASH_LENGTH)}.${use}.${engine}.bytecode`;
    const cachedData = existsSync(this.cacheFile) ? readFileSync(this.cacheFile) : undefined;
    this.script = new Script(this.source, { filename, cachedData });
  }

  evaluate<Exports>(): Exports {
    const module = { exports: {} as Exports };
    this.script.runInThisContext()(require, module, this.filename);
    return module.exports;
  }

  /** Keeps the functions that have run so far. */
  keepUsed(): void {
    this.keep(() => this.script);
  }

  keepWhole(): void {
    this.keep(() => {
      const { setFlagsFromString } = process.getBuiltinModule('node:v8');
      setFlagsFromString('--no-lazy');
      // Under another name, or V8 would hand back the script that it has.
      const script = new Script(this.source, { filename: this.cacheFile });
      // V8 accepts a cache only under the flags that it was written with.
      setFlagsFromString('--lazy');
      return script;
    });
  }

  private keep(compiled: () => Script): void {
    if (this.script.cachedDataRejected === false) return;
    const draft = `${this.cacheFile}.${process.pid}`;
    try {
      accessSync(dirname(draft), constants.W_OK);
      // V8 trusts what it reads, so the file has to be whole even after a power cut.
      writeFileSync(draft, compiled().createCachedData(), { flush: true, mode: 0o644 });
      renameSync(draft, this.cacheFile);
    } catch {
      // A read-only installation or a full disk only makes the next start slower.
      if (existsSync(draft)) rmSync(draft);
    }
  }
}
