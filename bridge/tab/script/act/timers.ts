// A document numbers its timers and its frame callbacks in order, whichever world has set them.
// That is all that an isolated world can learn of the page's.

let own = 0;

export function setTimer(call: () => void, ms = 0): number {
  own++;
  return Number(setTimeout(call, ms));
}

/** How many timers the page has set so far. */
export function pageTimers(): number {
  const last = setTimer(() => {});
  clearTimeout(last);
  return last - own;
}

export function clearTimers(): void {
  const MOST = 100_000;
  const [timer, frame] = [setTimer(() => {}), requestAnimationFrame(() => {})];
  for (let back = 0; back < Math.min(MOST, Math.max(timer, frame)); back++) {
    clearInterval(timer - back);
    if (back < frame) cancelAnimationFrame(frame - back);
  }
}
