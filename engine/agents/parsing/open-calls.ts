/** A turn rarely has more calls at once. */
const MOST_RECENT = 8;

/** Calls that wait for their results, by id. */
export class OpenCalls<Call> {
  /** Most results come within their turn, and so never pay for hashing an id. */
  private readonly recent: { id: string; call: Call }[] = [];
  private older = new Map<string, Call>();

  get(id: string): Call | undefined {
    return this.recent[this.placeOf(id)]?.call ?? this.older.get(id);
  }

  set(id: string, call: Call): void {
    this.delete(id);
    if (this.recent.push({ id, call }) <= MOST_RECENT) return;
    for (const waiting of this.recent.splice(0)) this.older.set(waiting.id, waiting.call);
  }

  /**
   * In V8 a long-lived `Map` that is filled and emptied keeps all that passed through it until a full
   * collection, which for a large log is every call's arguments. So an empty one is replaced.
   */
  delete(id: string): void {
    const { recent } = this;
    const at = this.placeOf(id);
    if (at < recent.length) {
      recent[at] = recent.at(-1)!;
      recent.pop();
    } else if (this.older.size > 0 && this.older.delete(id) && this.older.size === 0) this.older = new Map();
  }

  /** The length of the list if it is not there. */
  private placeOf(id: string): number {
    let at = 0;
    while (at < this.recent.length && this.recent[at]!.id !== id) at++;
    return at;
  }
}
