import { lookUpSymbol } from '../../graph/lookup.ts';
import type { Snapshot } from '../../index/snapshot.ts';

/** Also takes a stack frame's `path:line:column`, and a method as Lua writes it: `Type:method`. */
export function unitsNamed(snapshot: Snapshot, written: string): number[] {
  const text = written.trim().replace(/(:\d+):\d+$/, '$1');
  const units = lookUpSymbol(snapshot, text);
  const dotted = text.replace(/(?<=\w):(?=[A-Za-z_]\w*(\(\))?$)/, '.');
  return units.length || dotted === text ? units : lookUpSymbol(snapshot, dotted);
}
