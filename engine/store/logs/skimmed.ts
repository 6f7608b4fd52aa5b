import type { LogRecord } from '../../agents/importer.ts';
import { parseJson } from '../../agents/parsing/fields.ts';
import { emptyBatch, type Batch } from './records.ts';
import type { Plan } from './skim-plan.ts';

/**
 * Lines reduced to an outline, with their values apart from their structure. `JSON.parse` spends most of its
 * time on the names of fields, and a plan knows those already.
 */
export interface Skimmed {
  /** A JSON array. Where a plan stands for any field, the field's name comes before its value. */
  values: string;
  /** Each holds the id of a plan above its lowest `STEP_BITS`, and in those what to build. */
  steps: Uint16Array<ArrayBuffer>;
  /** Where each line starts in the file, and then where the last one ends. */
  starts: Float64Array<ArrayBuffer>;
}

export const STEP_BITS = 3;
export const NEXT_VALUE = 0;
/** The string that this plan kept last. */
export const SAME_VALUE = 1;
export const START_OBJECT = 2;
export const START_ARRAY = 3;
export const END = 4;

/** Builds the records that a `Skimmer` with the same plans has described. */
export class SkimmedReader {
  private readonly names: readonly (string | undefined)[];
  private readonly latest: unknown[];
  private values: readonly unknown[] = [];
  private steps: Uint16Array = new Uint16Array(0);
  private valuesRead = 0;
  private stepsRead = 0;

  constructor(plans: readonly Plan[]) {
    this.names = plans.map(({ name }) => name);
    this.latest = plans.map(() => undefined);
  }

  /** Undefined if a value is no JSON. */
  read({ values, steps, starts }: Skimmed): Batch | undefined {
    const parsed = parseJson(values);
    if (!Array.isArray(parsed)) return undefined;
    [this.values, this.steps, this.valuesRead, this.stepsRead] = [parsed, steps, 0, 0];
    const batch = emptyBatch(starts.at(-1) ?? 0);
    batch.records = this.array() as LogRecord[];
    batch.lineCount = batch.records.length;
    for (let line = 0; line < batch.lineCount; line++)
      batch.spans.push(starts[line]!, starts[line + 1]! - starts[line]!);
    return this.valuesRead === parsed.length ? batch : undefined;
  }

  private value(step: number): unknown {
    switch (step & ((1 << STEP_BITS) - 1)) {
      case NEXT_VALUE:
        return (this.latest[step >> STEP_BITS] = this.values[this.valuesRead++]);
      case SAME_VALUE:
        return this.latest[step >> STEP_BITS];
      case START_OBJECT:
        return this.object();
      default:
        return this.array();
    }
  }

  private object(): LogRecord {
    const record: Record<string, unknown> = {};
    for (let step; (step = this.steps[this.stepsRead++]!) !== END;) {
      const name = this.names[step >> STEP_BITS] ?? (this.values[this.valuesRead++] as string);
      const value = this.value(step);
      // To assign it would change the prototype.
      if (name !== '__proto__') record[name] = value;
    }
    return record;
  }

  private array(): unknown[] {
    const items: unknown[] = [];
    for (let step; (step = this.steps[this.stepsRead++]!) !== END;) items.push(this.value(step));
    return items;
  }
}
