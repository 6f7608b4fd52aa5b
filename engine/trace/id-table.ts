/** So few fit on V8's own heap, which matters to a search: it makes a reader for each record. */
const FIRST_SLOTS = 4;

/**
 * Numbers by id, for the hundreds of thousands of ids in a large log. It holds a 64-bit hash in place of each
 * id, in flat arrays: a `Map` of that many strings took a fifth of the time to read such a log.
 */
export class IdTable {
  /** Half of each hash, and 0 in an empty slot. Most ids are new, and these alone tell so from the processor's cache. */
  private lows = new Int32Array(FIRST_SLOTS);
  /** For each slot, the other half and the number. */
  private entries = new Int32Array(2 * FIRST_SLOTS);
  private size = 0;
  /** A `set` usually follows a `get` of the same id. */
  private id: string | undefined;
  private readonly hash = new Int32Array(2);

  get(id: string): number | undefined {
    const slot = this.find(id);
    return this.lows[slot] === 0 ? undefined : this.entries[2 * slot + 1];
  }

  /** `value` is a whole number that fits in 31 bits. */
  set(id: string, value: number): void {
    const slot = this.find(id);
    if (this.lows[slot] === 0) this.size += 1;
    this.fill(slot, this.hash[0]!, this.hash[1]!, value);
    if (this.size * 3 > this.lows.length * 2) this.grow();
  }

  private find(id: string): number {
    const { hash } = this;
    if (id !== this.id) {
      let low = 0x811c9dc5 | 0;
      let high = id.length;
      for (let at = 0; at < id.length; at++) {
        const code = id.charCodeAt(at);
        low = Math.imul(low ^ code, 0x01000193);
        high = Math.imul(((high << 13) | (high >>> 19)) + code, 0x5bd1e995);
      }
      this.id = id;
      hash[0] = low ^ (low >>> 15) || 1;
      hash[1] = high;
    }
    return this.slotOf(hash[0]!, hash[1]!);
  }

  private slotOf(low: number, high: number): number {
    const { lows, entries } = this;
    const mask = lows.length - 1;
    for (let slot = low & mask; ; slot = (slot + 1) & mask) {
      if (lows[slot] === 0 || (lows[slot] === low && entries[2 * slot] === high)) return slot;
    }
  }

  private fill(slot: number, low: number, high: number, value: number): void {
    this.lows[slot] = low;
    this.entries[2 * slot] = high;
    this.entries[2 * slot + 1] = value;
  }

  private grow(): void {
    const { lows, entries } = this;
    this.lows = new Int32Array(lows.length * 4);
    this.entries = new Int32Array(entries.length * 4);
    for (let from = 0; from < lows.length; from++) {
      const low = lows[from]!;
      const high = entries[2 * from]!;
      if (low !== 0) this.fill(this.slotOf(low, high), low, high, entries[2 * from + 1]!);
    }
  }
}
