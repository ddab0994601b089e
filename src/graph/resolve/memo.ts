import type { FileModel } from '../model/model.ts';

interface Entry {
  value: unknown;
  cost: number;
  height: number;
}

interface Frame {
  key: unknown;
  file: FileModel;
  deepest: number;
  isCut: boolean;
}

// What one site may cost, counted as if nothing were cached, so that caching cannot change a result.
const MAX_STEPS = 20_000;
const MAX_DEPTH = 120;

const EXHAUSTED = Symbol('exhausted');

/**
 * Caches the resolver's steps so that their order never shows. A step that meets itself gets no value, and whatever
 * was computed from that gap is not kept.
 */
export class Memo {
  private readonly tables = new WeakMap<FileModel, Map<unknown, Entry>>();
  private readonly answers = new WeakMap<FileModel, Map<object, unknown>>();
  private readonly stack: Frame[] = [];
  private steps = 0;

  /** The file whose step is being computed. */
  get current(): FileModel | undefined {
    return this.stack.at(-1)?.file;
  }

  /** Runs one question about a file within its budget. Questions do not nest. */
  ask<T>(file: FileModel, question: () => T): T | undefined {
    this.steps = 0;
    this.stack.push({ key: question, file, deepest: 0, isCut: false });
    try {
      return question();
    } catch (error) {
      if (error !== EXHAUSTED) throw error;
      return undefined;
    } finally {
      this.stack.length = 0;
    }
  }

  /** Asks once about something of a file. A question that runs out of budget gets `otherwise`. */
  answer<T extends object>(file: FileModel, subject: object, question: () => T, otherwise: T): T {
    const answers = this.answers.get(file) ?? new Map<object, unknown>();
    if (answers.size === 0) this.answers.set(file, answers);
    const answer = (answers.get(subject) as T | undefined) ?? this.ask(file, question) ?? otherwise;
    answers.set(subject, answer);
    return answer;
  }

  forget(file: FileModel): void {
    this.tables.delete(file);
    this.answers.delete(file);
  }

  /** `compute` may depend on nothing but `key`, which belongs to `file`. */
  remember<T>(file: FileModel, key: unknown, compute: () => T): T | undefined {
    const { stack } = this;
    const table = this.tables.get(file) ?? new Map<unknown, Entry>();
    if (table.size === 0) this.tables.set(file, table);
    const known = table.get(key);
    this.spend(known?.cost ?? 1, known?.height ?? 1);
    if (known) return known.value as T;
    if (stack.some((frame) => frame.key === key && frame.file === file)) {
      stack[stack.length - 1].isCut = true;
      return undefined;
    }
    const before = this.steps - 1;
    const frame: Frame = { key, file, deepest: stack.length + 1, isCut: false };
    stack.push(frame);
    const value = compute();
    stack.pop();
    const caller = stack[stack.length - 1];
    caller.deepest = Math.max(caller.deepest, frame.deepest);
    if (frame.isCut) caller.isCut = true;
    else table.set(key, { value, cost: this.steps - before, height: frame.deepest - stack.length });
    return value;
  }

  /** Counts work that is not cached. */
  spend(cost: number, height = 0): void {
    const depth = this.stack.length + height;
    const frame = this.stack[this.stack.length - 1];
    frame.deepest = Math.max(frame.deepest, depth);
    this.steps += cost;
    if (this.steps > MAX_STEPS || depth > MAX_DEPTH) throw EXHAUSTED;
  }
}

export function remember<T>(file: FileModel, key: unknown, compute: () => T): T | undefined {
  return file.workspace.memo.remember(file, key, compute);
}
