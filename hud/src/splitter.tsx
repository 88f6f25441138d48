// The handle between two cards of the Live page, which the pointer or the arrow keys move.

import type { VNode } from "preact";

const MIN_PERCENT = 15;
const MAX_PERCENT = 75;
const KEY_STEP_PERCENT = 5;

interface SplitterProps {
  label: string;
  /** A horizontal splitter sizes the card below it, and a vertical one the card to its right. */
  orientation: "horizontal" | "vertical";
  /** That card's share of the splitter's parent. */
  percent: number;
  /** `isFinal` is false while the pointer is still dragging. */
  onResize: (percent: number, isFinal: boolean) => void;
}

export function Splitter({ label, orientation, percent, onResize }: SplitterProps): VNode {
  const isHorizontal = orientation === "horizontal";
  const resize = (wanted: number, isFinal: boolean): void =>
    onResize(Math.round(Math.min(Math.max(wanted, MIN_PERCENT), MAX_PERCENT)), isFinal);

  const followPointer = (event: PointerEvent): void => {
    const handle = event.currentTarget as HTMLElement;
    const area = handle.parentElement?.getBoundingClientRect();
    if (!area || !handle.hasPointerCapture(event.pointerId)) return;
    const beyondPointer = isHorizontal
      ? (area.bottom - event.clientY - handle.offsetHeight / 2) / area.height
      : (area.right - event.clientX - handle.offsetWidth / 2) / area.width;
    resize(100 * beyondPointer, event.type === "pointerup");
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const percentByKey: Record<string, number> = {
      [isHorizontal ? "ArrowUp" : "ArrowLeft"]: percent + KEY_STEP_PERCENT,
      [isHorizontal ? "ArrowDown" : "ArrowRight"]: percent - KEY_STEP_PERCENT,
      Home: MIN_PERCENT,
      End: MAX_PERCENT,
    };
    const wanted = percentByKey[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    resize(wanted, true);
  };
  return (
    <div
      class={`splitter ${orientation}`}
      role="separator"
      tabindex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={percent}
      aria-valuemin={MIN_PERCENT}
      aria-valuemax={MAX_PERCENT}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={followPointer}
      onPointerUp={followPointer}
      onKeyDown={onKeyDown}
    />
  );
}
