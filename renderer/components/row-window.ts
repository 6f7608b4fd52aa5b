import { useLayoutEffect, useReducer, useRef, type RefObject } from 'react';
import { flushSync } from 'react-dom';

const OVERSCAN = 2;
const NO_KEYS: ReadonlyMap<unknown, number> = new Map();
const NOTHING_YET = Symbol('nothing was revealed yet');

interface RowWindowOptions {
  count: number;
  rowHeight: number;
  /** What lies above the first row, such as a heading that stays in place. */
  headHeight?: number;
  /** The row to bring into view, or -1. */
  active: number;
  /** The active row is brought into view whenever this changes. */
  revealOn?: unknown;
  /** What is in a row, where rows come and go in the middle of the list. */
  itemAt?: (index: number) => unknown;
  /** The row that is likely to be made active next, or -1. */
  next?: number;
}

export interface RowWindow {
  /** The rows in view, in order. */
  indexes: number[];
  /** Those and the rows that a jump to `next` would show, which then has little left to do but scroll. */
  withNext: number[];
  /** Rows keep their keys through a scroll or a fold. After a jump the new rows have the old ones' keys, and so their elements. */
  keyOf: (index: number) => number;
}

/** In pixels: how far the list is scrolled, and the height that it has for rows. */
interface View {
  top: number;
  room: number;
}

/**
 * Which rows of a long list to draw. It works out where a jump will scroll to, so the rows there are drawn in
 * the same render. A virtualizer that waits for the scroll event renders and lays out twice within one frame.
 */
export function useRowWindow(list: RefObject<HTMLElement | null>, options: RowWindowOptions): RowWindow {
  const { count, rowHeight, headHeight = 0, active, revealOn = active, itemAt = (index) => index, next = -1 } = options;
  const [, redraw] = useReducer((draws: number) => draws + 1, 0);
  const onScreen = useRef({ top: 0, room: 0, keys: NO_KEYS, active: -1, revealed: NOTHING_YET as unknown });
  // oxlint-disable-next-line react/refs -- as state, it would take a second render for each step
  const last = { ...onScreen.current };

  const reveals = last.room > 0 && last.revealed !== revealOn;
  const isStep = last.active >= 0 && Math.abs(active - last.active) === 1;
  const wanted = reveals && active >= 0 ? topShowing(active * rowHeight, rowHeight, last, isStep) : last.top;
  const within = (top: number): number => Math.max(0, Math.min(top, count * rowHeight - last.room));
  function rowsAt(top: number): number[] {
    const first = Math.max(0, Math.floor(top / rowHeight) - OVERSCAN);
    const end = Math.min(count, Math.ceil((top + last.room) / rowHeight) + OVERSCAN);
    return Array.from({ length: end - first }, (_, at) => first + at);
  }
  const top = within(wanted);
  const indexes = rowsAt(top);
  const nextTop = next < 0 ? top : within(topShowing(next * rowHeight, rowHeight, { top, room: last.room }, false));
  const withNext = nextTop === top ? indexes : [...new Set([...indexes, ...rowsAt(nextTop)])].sort((a, b) => a - b);
  const keys = assignKeys(withNext.map(itemAt), last.keys);

  useLayoutEffect(() => {
    Object.assign(onScreen.current, { keys }, reveals && { active, revealed: revealOn });
    if (wanted === last.top) return;
    onScreen.current.top = top;
    list.current?.scrollTo({ top });
  });

  useLayoutEffect(() => {
    const element = list.current;
    if (!element) return;
    const measure = (): void => {
      const view: View = { top: element.scrollTop, room: Math.max(0, element.clientHeight - headHeight) };
      if (view.top === onScreen.current.top && view.room === onScreen.current.room) return;
      Object.assign(onScreen.current, view);
      redraw();
    };
    const follow = (): void => flushSync(measure);
    const observer = new ResizeObserver(follow);
    observer.observe(element);
    element.addEventListener('scroll', follow, { passive: true });
    measure();
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', follow);
    };
  }, [list, headHeight]);

  return { indexes, withNext, keyOf: (index) => keys.get(itemAt(index))! };
}

function assignKeys(items: readonly unknown[], earlier: ReadonlyMap<unknown, number>): Map<unknown, number> {
  const used = [...earlier.values()];
  let unused = Math.max(-1, ...used) + 1;
  const isJump = items.filter((item) => earlier.has(item)).length < items.length / 3;
  return new Map(items.map((item, at) => [item, (isJump ? used[at] : earlier.get(item)) ?? unused++]));
}

/** A step scrolls as little as it can; a jump out of view puts the row in the middle, with its surroundings. */
function topShowing(rowTop: number, rowHeight: number, { top, room }: View, isStep: boolean): number {
  const [above, below] = [top - rowTop, rowTop + rowHeight - top - room];
  if (Math.max(above, below) >= (isStep ? 2 : 1) * rowHeight) return Math.round(rowTop - (room - rowHeight) / 2);
  return above > 0 ? rowTop : top + Math.max(0, below);
}
