/** So few fit on V8's own heap, which matters to a search: it makes a reader for each record. */
const FIRST_SLOTS = 4;
/** The two halves of a hash, and a number. */
const ENTRY_SIZE = 3;

/**
 * Numbers by id, for the hundreds of thousands of ids in a large log. It holds a 64-bit hash in place of each
 * id, in flat arrays: a `Map` of that many strings took a fifth of the time to read such a log.
 */
export class IdTable {
  /**
   * Each is 0, or holds an entry's place, counted from 1, in its low bits and some of its hash in the others.
   * So a new id costs one look at far memory, which is most of the time that a look-up takes.
   */
  private slots = new Int32Array(FIRST_SLOTS);
  /** In the order of arrival. The first is unused, and holds the hash of `id`. */
  private entries = new Int32Array(ENTRY_SIZE * FIRST_SLOTS);
  private size = 0;
  /** A `set` usually follows a `get` of the same id. */
  private id: string | undefined;

  get(id: string): number | undefined {
    const place = this.slots[this.find(id)]! & (this.slots.length - 1);
    return place === 0 ? undefined : this.entries[ENTRY_SIZE * place + 2];
  }

  /** `value` is a whole number that fits in 31 bits. */
  set(id: string, value: number): void {
    const slot = this.find(id);
    const { slots, entries } = this;
    const mask = slots.length - 1;
    if (slots[slot] === 0) slots[slot] = (entries[0]! & ~mask) | ++this.size;
    const at = ENTRY_SIZE * (slots[slot]! & mask);
    entries[at] = entries[0]!;
    entries[at + 1] = entries[1]!;
    entries[at + 2] = value;
    if (this.size * 3 > slots.length * 2) this.grow();
  }

  private find(id: string): number {
    const { entries } = this;
    if (id !== this.id) {
      let low = 0x811c9dc5 | 0;
      let high = id.length;
      for (let at = 0; at < id.length; at += 2) {
        const pair = id.charCodeAt(at) | (at + 1 < id.length ? id.charCodeAt(at + 1) << 16 : 0);
        low = Math.imul(low ^ pair, 0x9e3779b1);
        low ^= low >>> 15;
        high = Math.imul(((high << 13) | (high >>> 19)) + pair, 0x5bd1e995);
      }
      this.id = id;
      entries[0] = low;
      entries[1] = high;
    }
    return this.slotOf(entries[0]!, entries[1]!);
  }

  private slotOf(low: number, high: number): number {
    const { slots, entries } = this;
    const mask = slots.length - 1;
    for (let slot = low & mask; ; slot = (slot + 1) & mask) {
      const held = slots[slot]!;
      if (held === 0) return slot;
      const at = ENTRY_SIZE * (held & mask);
      if (((held ^ low) & ~mask) === 0 && entries[at] === low && entries[at + 1] === high) return slot;
    }
  }

  private grow(): void {
    const slots = (this.slots = new Int32Array(this.slots.length * 4));
    const entries = new Int32Array(ENTRY_SIZE * slots.length);
    entries.set(this.entries);
    this.entries = entries;
    for (let place = 1; place <= this.size; place++) {
      const low = entries[ENTRY_SIZE * place]!;
      slots[this.slotOf(low, entries[ENTRY_SIZE * place + 1]!)] = (low & ~(slots.length - 1)) | place;
    }
  }
}
