// Each of these runs inside the page, so that no round trip of the test driver is timed. They share no code,
// since only a function's own text is sent there.

export interface OpenTimes {
  firstRows: number;
  allRows: number;
}

export async function timeOpening(path: string): Promise<OpenTimes> {
  const start = performance.now();
  const times: number[] = [];
  location.hash = `#/trace?trace=${encodeURIComponent(path)}`;
  for (const selector of ['[role=treegrid] [aria-level]', '[role=treegrid][aria-busy=false]']) {
    // To look in each frame would keep the page drawing frames that it has no need of.
    while (!document.querySelector(selector)) {
      await new Promise((resolve) => {
        const observer = new MutationObserver(() => resolve(observer.disconnect()));
        observer.observe(document.body, { subtree: true, childList: true, attributes: true });
      });
    }
    await new Promise(requestAnimationFrame);
    // A task that is queued in a frame runs once that frame is painted.
    await new Promise((resolve) => setTimeout(resolve));
    times.push(performance.now() - start);
  }
  return { firstRows: times[0]!, allRows: times[1]! };
}

declare global {
  interface Window {
    /** For each key or click: the time until the new row and its detail were both painted. */
    stepTimes: number[];
  }
}

export function watchSteps(): void {
  window.stepTimes = [];
  for (const type of ['keydown', 'mousedown']) {
    window.addEventListener(
      type,
      ({ timeStamp }) => {
        const before = document.querySelector<HTMLElement>('[data-cursor]')?.dataset.eventId;
        void (async () => {
          for (let isShown = false; !isShown;) {
            await new Promise(requestAnimationFrame);
            const id = document.querySelector<HTMLElement>('[data-cursor]')?.dataset.eventId;
            isShown = id !== before && document.querySelector<HTMLElement>('.detail')?.dataset.eventId === id;
          }
          setTimeout(() => window.stepTimes.push(performance.now() - timeStamp));
        })();
      },
      { capture: true },
    );
  }
}

/** From the last key of the search text to its matches on screen. */
export async function timeSearch(text: string): Promise<{ ms: number; hint: string }> {
  const input = document.querySelector<HTMLInputElement>('.timeline-search input')!;
  input.select();
  const start = performance.now();
  document.execCommand('insertText', false, text);
  let hint = '';
  while (!hint.includes('match')) {
    await new Promise((resolve) => {
      const observer = new MutationObserver(() => resolve(observer.disconnect()));
      observer.observe(input.parentElement!, { subtree: true, childList: true, characterData: true });
    });
    hint = input.parentElement?.textContent ?? '';
  }
  await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve));
  return { ms: performance.now() - start, hint };
}
