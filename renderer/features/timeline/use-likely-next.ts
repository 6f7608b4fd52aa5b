import { startTransition, useEffect, useState } from 'react';
import type { RowNode } from '../../../engine/trace/timeline/row-tree.ts';
import type { VisibleRows } from '../../../engine/trace/timeline/visible-rows.ts';
import { useLikelyJump } from '../stepping/steps.ts';

/** The place in the list of where the last jump would lead again, or -1. It changes once that jump is painted. */
export function useLikelyNext({ positionOf }: VisibleRows): number {
  const jump = useLikelyJump();
  const [node, setNode] = useState<RowNode>();
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const frame = requestAnimationFrame(() => {
      timer = setTimeout(() => startTransition(() => setNode(jump.to)));
    });
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [jump]);
  let listed = node;
  while (listed && positionOf(listed) < 0) listed = listed.parent;
  return listed ? positionOf(listed) : -1;
}
