import {
  BACKSLASH,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  escapeJson,
  lowestByte,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  quoteBits,
  skipSpace,
  stringEnd,
  UNCLOSED,
  valueEnd,
  viewOf,
} from './json-scan.ts';
import { DEEPEST_NESTING } from './limits.ts';
import { lineEnd, type Lines } from './lines.ts';
import { cutWord, hashWord, planForField, type Plan } from './skim-plan.ts';
import { END, NEXT_VALUE, SAME_VALUE, START_ARRAY, START_OBJECT, STEP_BITS, type Skimmed } from './skimmed.ts';

/** A clipped string that holds JSON also keeps its end, where some formats put an exit code. */
const TAIL_BYTES = 80;
const ELLIPSIS = Buffer.from('\\u2026');
const FALSE = 0x66;
const ZERO = 0x30;

/**
 * Copies from JSON lines only what an outline names. Decoding is most of the cost of reading a log, and most
 * of a log is payloads that no row shows. Each method takes the place of a value and gives the place after it.
 */
export class Skimmer {
  private readonly plan: Plan;
  /** For each plan, where the last string that it kept whole starts and ends. */
  private readonly latest: Int32Array;
  private bytes: Buffer = Buffer.alloc(0);
  private view = viewOf(this.bytes);
  /** Where the line ends, and where all the lines do. */
  private limit = 0;
  private end = 0;
  private out = Buffer.alloc(0);
  private outView = viewOf(this.out);
  private written = 0;
  private steps = new Uint16Array(0);
  private stepCount = 0;

  constructor(plans: readonly Plan[]) {
    this.plan = plans[0]!;
    this.latest = new Int32Array(2 * plans.length);
  }

  /** Undefined unless each line is plainly one record. */
  skim(lines: Lines): Skimmed | undefined {
    const { bytes, offset, start, end } = lines;
    [this.bytes, this.view, this.end, this.written, this.stepCount] = [bytes, viewOf(bytes), end, 0, 0];
    this.latest.fill(0);
    this.makeRoom(end - start);
    if (this.steps.length <= end - start) this.steps = new Uint16Array(bytes.length);
    const starts: number[] = [];
    this.out[this.written++] = OPEN_ARRAY;
    for (let at = start; at < end; at = this.limit + 1) {
      this.limit = lineEnd(lines, at);
      starts.push(offset + at);
      const after = bytes[at] === OPEN_OBJECT ? this.object(at, this.plan) : UNCLOSED;
      if (after === UNCLOSED || skipSpace(bytes, after, this.limit) < this.limit) return undefined;
    }
    starts.push(lines.next);
    this.steps[this.stepCount++] = END;
    if (this.written > 1) this.written--;
    this.out[this.written++] = CLOSE_ARRAY;
    return {
      values: this.out.toString('latin1', 0, this.written),
      steps: this.steps.slice(0, this.stepCount),
      starts: new Float64Array(starts),
    };
  }

  private object(at: number, plan: Plan): number {
    const { bytes, view, limit } = this;
    this.step(plan, START_OBJECT);
    at = skipSpace(bytes, at + 1, limit);
    while (at < limit && bytes[at] === QUOTE) {
      const name = at;
      let hash = 0;
      let word = view.getInt32(++at, true);
      let quote = quoteBits(word);
      while (quote === 0) {
        hash = hashWord(hash, word);
        at = (at + 4) | 0;
        if (at >= limit) return UNCLOSED;
        quote = quoteBits((word = view.getInt32(at, true)));
      }
      const rest = lowestByte(quote);
      const nameEnd = (at = (at + rest + 1) | 0);
      const inner = planForField(plan, hashWord(hash, cutWord(word, rest)), view, name + 1, nameEnd - name - 2);
      if (bytes[at] !== COLON && bytes[(at = skipSpace(bytes, at, limit))] !== COLON) return UNCLOSED;
      at = skipSpace(bytes, at + 1, limit);

      if (inner === undefined) at = valueEnd(bytes, view, at, limit, DEEPEST_NESTING);
      else if (inner.kind === 'whole' && inner.name !== undefined) at = this.whole(at, inner);
      else at = this.field(name, nameEnd, at, inner);
      if (at === UNCLOSED) return UNCLOSED;
      at = skipSpace(bytes, at, limit);
      if (bytes[at] !== COMMA) break;
      at = skipSpace(bytes, at + 1, limit);
    }
    this.steps[this.stepCount++] = END;
    return at < limit && bytes[at] === CLOSE_OBJECT ? at + 1 : UNCLOSED;
  }

  /** A field of which the plan keeps nothing is left out: decoding costs by the field, not by the byte. */
  private field(name: number, nameEnd: number, at: number, plan: Plan): number {
    const { written, stepCount } = this;
    if (plan.name === undefined) this.copyValue(name, nameEnd);
    const end = this.value(at, plan);
    if (this.stepCount === stepCount + (plan.kind === 'fields' && this.bytes[at] === OPEN_OBJECT ? 2 : 0)) {
      this.written = written;
      this.stepCount = stepCount;
    }
    return end;
  }

  private value(at: number, plan: Plan): number {
    const { bytes } = this;
    const first = bytes[at];
    if (plan.kind === 'fields' && first === OPEN_OBJECT) return this.object(at, plan);
    if (plan.kind === 'fields' && first === OPEN_ARRAY) return this.array(at, plan);
    if (plan.text && first === QUOTE) return this.value(at, plan.text);
    const end = valueEnd(bytes, this.view, at, this.limit, DEEPEST_NESTING);
    if (end === UNCLOSED || (plan.pattern && !plan.pattern.test(bytes.toString('latin1', at, end)))) return end;
    if (plan.kind === 'flag' && (first === FALSE || (first === ZERO && end === at + 1))) return end;
    const isLong = plan.kind === 'clip' && end - at > plan.length;
    if (isLong && first === QUOTE) this.clippedString(at, end, plan.length);
    else if (isLong && (first === OPEN_OBJECT || first === OPEN_ARRAY)) this.clippedValue(at, end, plan.length);
    else this.copy(at, end);
    this.out[this.written++] = COMMA;
    this.step(plan, NEXT_VALUE);
    return end;
  }

  /** Types, models and session ids mostly repeat, and then need neither copying nor decoding. */
  private whole(at: number, plan: Plan): number {
    const { bytes, latest } = this;
    const end = valueEnd(bytes, this.view, at, this.limit, DEEPEST_NESTING);
    if (end === UNCLOSED) return end;
    const slot = 2 * plan.id;
    if (bytes[at] === QUOTE && latest[slot + 1]! - latest[slot]! === end - at && this.isSame(latest[slot]!, at, end)) {
      this.step(plan, SAME_VALUE);
      return end;
    }
    latest[slot] = at;
    latest[slot + 1] = end;
    this.copyValue(at, end);
    this.step(plan, NEXT_VALUE);
    return end;
  }

  /** From the end, where ids and times differ. It may look at three bytes before each, of the field's name. */
  private isSame(earlier: number, from: number, to: number): boolean {
    const { view } = this;
    const shift = earlier - from;
    for (let at = to - 4; at > from - 4; at -= 4) {
      if (view.getInt32(at, true) !== view.getInt32(at + shift, true)) return false;
    }
    return true;
  }

  private array(at: number, plan: Plan): number {
    const { bytes, limit } = this;
    this.step(plan, START_ARRAY);
    at = skipSpace(bytes, at + 1, limit);
    while (at < limit && bytes[at] !== CLOSE_ARRAY) {
      at = bytes[at] === OPEN_OBJECT ? this.object(at, plan) : this.element(at, plan);
      if (at === UNCLOSED) return UNCLOSED;
      at = skipSpace(bytes, at, limit);
      if (bytes[at] !== COMMA) break;
      at = skipSpace(bytes, at + 1, limit);
    }
    this.steps[this.stepCount++] = END;
    return at < limit && bytes[at] === CLOSE_ARRAY ? at + 1 : UNCLOSED;
  }

  private element(at: number, plan: Plan): number {
    const end = valueEnd(this.bytes, this.view, at, this.limit, DEEPEST_NESTING);
    this.copyValue(at, end);
    this.step(plan, NEXT_VALUE);
    return end;
  }

  private step({ id }: Plan, kind: number): void {
    this.steps[this.stepCount++] = (id << STEP_BITS) | kind;
  }

  private copyValue(from: number, to: number): void {
    this.copy(from, to);
    this.out[this.written++] = COMMA;
  }

  private clippedValue(at: number, end: number, length: number): void {
    while (at < end) {
      if (this.bytes[at] === QUOTE) at = this.clippedString(at, stringEnd(this.bytes, this.view, at, end), length);
      else this.out[this.written++] = this.bytes[at++]!;
    }
  }

  private clippedString(at: number, end: number, length: number): number {
    const isLong = end - at > length + TAIL_BYTES;
    const headEnd = isLong ? this.boundary(at + 1 + length, at + 1) : end;
    const hasTail = isLong && this.bytes[at + 1] === OPEN_OBJECT;
    const tailStart = hasTail ? this.boundary(end - TAIL_BYTES, headEnd) : end - 1;
    this.copy(at, headEnd);
    if (tailStart - headEnd < ELLIPSIS.length) {
      this.copy(headEnd, end);
      return end;
    }
    for (const byte of ELLIPSIS) this.out[this.written++] = byte;
    this.copy(tailStart, end);
    return end;
  }

  /** The nearest place, from `at` back to `least`, that lies inside no character and no escape. */
  private boundary(at: number, least: number): number {
    const { bytes } = this;
    for (; at > least; at--) {
      if ((bytes[at]! & 0xc0) === 0x80 || bytes[at - 1] === BACKSLASH) continue;
      let back = 2;
      while (back <= 5 && bytes[at - back] !== BACKSLASH) back++;
      if (back > 5 || bytes[at] === BACKSLASH) break;
    }
    return at;
  }

  /** The spans are short, and a call into the runtime costs more than this loop. It may write three bytes too many. */
  private copy(from: number, to: number): void {
    const { view, outView } = this;
    const shift = this.written - from;
    let bits = 0;
    for (let at = from; at < to; at += 4) {
      const word = view.getInt32(at, true);
      outView.setInt32(at + shift, word, true);
      bits |= word;
    }
    if ((bits & 0x80808080) !== 0) this.copyEscaped(from, to);
    else if (to > from) this.written = to + shift;
  }

  /** All that is written stays ASCII, since text of one byte for each character parses faster. */
  private copyEscaped(from: number, to: number): void {
    const text = this.bytes.toString('utf8', from, to).replace(/[^\0-\x7f]+/g, escapeJson);
    this.makeRoom(text.length + this.end - to);
    this.written += this.out.write(text, this.written, 'latin1');
  }

  /** For what this many more bytes may give, which is never more while they are ASCII. */
  private makeRoom(bytes: number): void {
    const room = this.written + bytes + 16;
    if (this.out.length >= room) return;
    const larger = Buffer.allocUnsafeSlow(room + (room >> 2));
    this.out.copy(larger, 0, 0, this.written);
    this.outView = viewOf((this.out = larger));
  }
}
