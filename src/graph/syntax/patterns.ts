import type { Binding } from '../model/model.ts';

export interface PatternName {
  name: string;
  steps?: Binding['steps'];
}

const PLAIN = /^(?:\.\.\.|[*&]*(?:mut |ref )?)([\p{L}\p{N}_$#@]+)$/u;
const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|"[^"\n]*"|'[^'\n]*'|\.\.\.|[\p{L}\p{N}_$.]+|\S/gu;

/** Each name has a step for each level, so the work would grow with the square of the depth. */
const MAX_NESTING = 48;

interface Frame {
  isKeyed: boolean;
  /** Nothing after a spread, whose names get no single member. */
  step: string | number | undefined;
  name?: string;
  inDefault: boolean;
}

/** The names that `a`, `a, b`, `[a, b]` or `{a, b: c = 1}` binds, each with the way to its part of the value. */
export function readPattern(text: string): PatternName[] {
  const plain = PLAIN.exec(text);
  if (plain) return [{ name: plain[1] }];
  // What starts like `a[0]` or `a().b` assigns to no name.
  if (!/^[([{]|^[^([]*,/.test(text)) return [];
  const names: PatternName[] = [];
  const frames: Frame[] = [{ isKeyed: false, step: 0, inDefault: false }];
  const firstStep = /^[([{]/.test(text) && /[)\]}]$/.test(text) ? 1 : 0;
  for (const [token] of `${text}\n,`.matchAll(TOKEN)) {
    const frame = frames[frames.length - 1];
    if ('([{'.includes(token)) {
      if (frames.length > MAX_NESTING) break;
      frames.push({ isKeyed: token === '{', step: 0, inDefault: frame.inDefault || frame.name !== undefined });
      frame.name = frame.inDefault ? frame.name : undefined;
    } else if (',)]}'.includes(token)) {
      const steps = frames.slice(firstStep).map(({ step }) => step ?? '...');
      if (frame.name && !frame.name.includes('.')) names.push({ name: frame.name, steps });
      frame.name = undefined;
      frame.inDefault = frames.at(-2)?.inDefault ?? false;
      frame.step = frame.isKeyed ? 0 : Number(frame.step) + 1;
      if (token !== ',' && frames.length > 1) frames.pop();
    } else if (token === '=') frame.inDefault = true;
    else if (frame.inDefault) continue;
    else if (token === '...' || token === '*') frame.step = undefined;
    else if (token === ':') frame.name = undefined;
    else if (/^[\p{L}_$]/u.test(token)) {
      frame.name = token;
      if (frame.isKeyed && frame.step === 0) frame.step = token;
    }
  }
  return names;
}
