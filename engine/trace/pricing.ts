import { calcPrice, type TieredPrices } from '@pydantic/genai-prices';
import { isDate } from './dates.ts';
import type { Usage } from './usage.ts';

/** US dollars for a million tokens. Cache prices default to the input price. */
export interface ModelPrice {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** By model name, as a trace spells it or without its provider and date. */
export type PriceOverrides = Readonly<Record<string, ModelPrice>>;

export interface BillingDetails {
  /** How many of the `cacheWrite` tokens went to the dearer one-hour cache. */
  cacheWrite1h?: number;
  /** When the tokens were used; some prices have changed over time. */
  time?: number;
  /** The usage is a sum of several requests, so its size says nothing of a long-context tier. */
  summed?: boolean;
}

/** Gives undefined for a model with no known price. */
export type Pricer = (model: string | undefined, usage: Usage, details?: BillingDetails) => number | undefined;

type Rate = number | TieredPrices;
type Rates = Record<keyof Usage | 'cacheWrite1h', Rate>;

// Off-peak prices change on the half hour.
const PRICE_PERIOD_MS = 30 * 60_000;

/** The price table is large: load this module with `await import()`. */
export function createPricer(overrides: PriceOverrides = {}): Pricer {
  // A look-up in the table costs a thousand times the arithmetic, so each model gets one.
  const lookups = new Map<string, (time: number | undefined) => Rates | undefined>();
  return (model, usage, { cacheWrite1h = 0, time, summed } = {}) => {
    if (model === undefined) return undefined;
    let ratesAt = lookups.get(model);
    if (!ratesAt) lookups.set(model, (ratesAt = lookUp(model, overrides)));
    const rates = ratesAt(time);
    if (!rates) return undefined;
    const context = summed ? 0 : usage.input + usage.cacheRead + usage.cacheWrite;
    const longLived = Math.min(cacheWrite1h, usage.cacheWrite);
    const microUsd =
      usage.input * rateFor(rates.input, context) +
      usage.output * rateFor(rates.output, context) +
      usage.cacheRead * rateFor(rates.cacheRead, context) +
      (usage.cacheWrite - longLived) * rateFor(rates.cacheWrite, context) +
      longLived * rateFor(rates.cacheWrite1h, context);
    return microUsd / 1_000_000;
  };
}

/** A request that passes a tier's start pays that tier's rate on all its tokens. */
function rateFor(rate: Rate, context: number): number {
  if (typeof rate === 'number') return rate;
  let price = rate.base;
  for (const tier of rate.tiers) if (context > tier.start) price = tier.price;
  return price;
}

function lookUp(model: string, overrides: PriceOverrides): (time: number | undefined) => Rates | undefined {
  const names = spellings(model);
  const override = names.map((name) => (Object.hasOwn(overrides, name) ? overrides[name] : undefined)).find(Boolean);
  if (override) {
    const { input, output, cacheRead = input, cacheWrite = input } = override;
    const rates = { input, output, cacheRead, cacheWrite, cacheWrite1h: cacheWrite };
    return () => rates;
  }
  const name = names.find((it) => calcPrice({}, it));
  if (name === undefined) return () => undefined;
  const current = tableRates(name);
  if (!Array.isArray(calcPrice({}, name)?.model.prices)) return () => current;
  const byPeriod = new Map<number, Rates | undefined>();
  return (time) => {
    if (!isDate(time)) return current;
    const period = Math.floor(time / PRICE_PERIOD_MS);
    if (!byPeriod.has(period)) byPeriod.set(period, tableRates(name, new Date(time)));
    return byPeriod.get(period);
  };
}

/** `anthropic/claude-sonnet-4-5-20250929[1m]`, then without each of its suffix, provider and date. */
function spellings(model: string): string[] {
  const plain = model.replace(/\[\w+\]$/, '');
  const bare = plain.replace(/^.*\/|^(?:[a-z]+\.)?anthropic\./, '').replace(/-v\d+:\d+$/, '');
  return [...new Set([model, plain, bare, bare.replace(/[-@]\d{4}-?\d{2}-?\d{2}$/, '')])];
}

function tableRates(model: string, timestamp?: Date): Rates | undefined {
  const prices = calcPrice({}, model, { timestamp })?.model_price;
  const { input_mtok: input, output_mtok: output } = prices ?? {};
  if (!prices || input === undefined || output === undefined) return undefined;
  const cacheWrite = prices.cache_write_mtok ?? input;
  const cacheRead = prices.cache_read_mtok ?? input;
  return { input, output, cacheRead, cacheWrite, cacheWrite1h: prices.cache_write_1h_mtok ?? cacheWrite };
}
