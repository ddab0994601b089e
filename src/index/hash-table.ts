const SLOT = 4;

/** Numbers by 64-bit hash, given as two halves. A `Map` would need a string for each look-up. */
export class HashTable {
  /** Slots of low, high and value + 1, probed in order. */
  private slots = new Int32Array(SLOT * 128);
  private size = 0;

  /** -1 where there is none. */
  get(low: number, high: number): number {
    return this.slots[slotOf(this.slots, low, high) + 2] - 1;
  }

  add(low: number, high: number, value: number): void {
    put(this.slots, low, high, value + 1);
    if (++this.size * 2 * SLOT <= this.slots.length) return;
    const old = this.slots;
    this.slots = new Int32Array(old.length * 4);
    for (let at = 0; at < old.length; at += SLOT) if (old[at + 2]) put(this.slots, old[at], old[at + 1], old[at + 2]);
  }
}

function put(slots: Int32Array, low: number, high: number, stored: number): void {
  const at = slotOf(slots, low, high);
  slots[at] = low;
  slots[at + 1] = high;
  slots[at + 2] = stored;
}

function slotOf(slots: Int32Array, low: number, high: number): number {
  const mask = slots.length - SLOT;
  for (let at = ((high ^ (high >>> 16)) << 2) & mask; ; at = (at + SLOT) & mask) {
    if (slots[at + 2] === 0 || (slots[at] === low && slots[at + 1] === high)) return at;
  }
}

/** A copy with room for `length` numbers, and as many again. */
export function withRoom(numbers: Int32Array, length: number): Int32Array {
  const larger = new Int32Array(2 * length);
  larger.set(numbers);
  return larger;
}
