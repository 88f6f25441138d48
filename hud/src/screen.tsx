// The live picture, with the pointer's trail and the marks drawn over it.

import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { forwardInput } from "./gestures";
import { call, live } from "./host";
import type { Frame, Point, Trace } from "./types";

interface Mark {
  id: number;
  rect: Point & { width: number; height: number };
}

const TRAIL_MS = 1500;
const MARKS_MS = 500;
const BADGE_PIXELS = 13;

class Painter {
  frame: Frame | undefined;
  marks: Mark[] = [];
  /** Counts the frames that have come. */
  frames = 0;
  #trail: (Trace & { at: number })[] = [];
  #due = 0;

  constructor(private readonly canvas: HTMLCanvasElement) {}

  show(frame: Frame): void {
    this.frame?.picture.close();
    this.frame = frame;
    this.canvas.dataset["frames"] = String(++this.frames);
    this.paint();
  }

  trace(points: Trace[]): void {
    this.#trail.push(...points.map((point) => ({ ...point, at: performance.now() })));
    this.paint();
  }

  /** The canvas is drawn whole inside its box, at the top. */
  place({ clientX, clientY }: MouseEvent): Point | null {
    if (!this.frame) return null;
    const [box, scale] = [this.canvas.getBoundingClientRect(), this.#scale(this.frame)];
    return {
      x: (clientX - box.left - (box.width - this.frame.width * scale) / 2) / scale,
      y: (clientY - box.top) / scale,
    };
  }

  paint(): void {
    const context = this.canvas.getContext("2d");
    if (!this.frame || !context) return;
    const { picture, width, height } = this.frame;
    // Drawn at the size that it shows at, since the browser's own scaling of a canvas is coarse.
    const scale = this.#scale(this.frame);
    [this.canvas.width, this.canvas.height] = [
      Math.ceil(width * scale * devicePixelRatio),
      Math.ceil(height * scale * devicePixelRatio),
    ];
    context.scale(this.canvas.width / width, this.canvas.height / height);
    context.imageSmoothingQuality = "medium";
    context.drawImage(picture, 0, 0, width, height);
    this.#paintMarks(context, BADGE_PIXELS / Math.max(scale, 0.6));
    this.#paintTrail(context);
  }

  #scale({ width, height }: Frame): number {
    const box = this.canvas.getBoundingClientRect();
    return Math.min(box.width / width, box.height / height);
  }

  /** A number stands beside its control, on the side where a label is least likely to be. */
  #paintMarks(context: CanvasRenderingContext2D, tall: number): void {
    context.font = `600 ${0.8 * tall}px system-ui, sans-serif`;
    for (const { id, rect } of this.marks) {
      const wide = context.measureText(String(id)).width + 0.4 * tall;
      const beside = rect.width < 2 * tall ? rect.x - wide : rect.x + rect.width;
      const [left, top] = [Math.max(0, Math.min(beside, (this.frame?.width ?? 0) - wide)), Math.max(0, rect.y)];
      context.fillStyle = context.strokeStyle = "#6d28d9";
      context.strokeRect(rect.x, rect.y, rect.width, rect.height);
      context.fillRect(left, top, wide, tall);
      context.fillStyle = "#fff";
      context.fillText(String(id), left + 0.2 * tall, top + 0.8 * tall);
    }
  }

  #paintTrail(context: CanvasRenderingContext2D): void {
    const now = performance.now();
    this.#trail = this.#trail.filter((point, i, all) => now - point.at < TRAIL_MS || i === all.length - 1);
    context.fillStyle = context.strokeStyle = "#f0532d";
    context.lineWidth = 3;
    for (const [i, { x, y, at, pressed }] of this.#trail.entries()) {
      const [age, from] = [Math.min(1, (now - at) / TRAIL_MS), this.#trail[i - 1] ?? { x, y }];
      context.globalAlpha = 1 - age;
      context.beginPath();
      context.moveTo(from.x, from.y);
      context.lineTo(x, y);
      context.stroke();
      context.beginPath();
      context.arc(x, y, pressed ? 12 + 18 * age : 0, 0, 2 * Math.PI);
      context.stroke();
    }
    const last = this.#trail.at(-1);
    if (!last) return;
    context.globalAlpha = 0.85;
    context.beginPath();
    context.arc(last.x, last.y, 5, 0, 2 * Math.PI);
    context.fill();
    cancelAnimationFrame(this.#due);
    if (now - last.at < TRAIL_MS) this.#due = requestAnimationFrame(() => this.paint());
  }
}

export function Screen({ scope, marks }: { scope: string; marks: boolean }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const keys = useRef<HTMLTextAreaElement>(null);
  const painter = useRef<Painter | null>(null);

  useEffect(() => {
    if (!canvas.current || !keys.current) return undefined;
    const own = (painter.current = new Painter(canvas.current));
    const listening = new AbortController();
    forwardInput(canvas.current, keys.current, (event) => own.place(event), listening.signal);
    live.onFrame = (frame) => own.show(frame);
    live.onPoints = (points) => own.trace(points);
    live.watch(scope);
    const sizes = new ResizeObserver(() => own.paint());
    sizes.observe(canvas.current);
    return () => {
      sizes.disconnect();
      listening.abort();
      live.watch("");
    };
  }, []);

  useEffect(() => {
    const own = painter.current;
    if (!own || !marks) return undefined;
    let [wanted, markedAt] = [true, -1];
    const refresh = async (): Promise<void> => {
      const { frames } = own;
      // It fails while the agent is working on the tab, and is tried again.
      const got = frames === markedAt ? null : await call<{ marks: Mark[] | null }>("marks", scope).catch(() => null);
      if (!wanted) return;
      if (got) [own.marks, markedAt] = [got.marks ?? [], frames];
      own.paint();
      setTimeout(() => void refresh(), MARKS_MS);
    };
    void refresh();
    return () => {
      [wanted, own.marks] = [false, []];
      own.paint();
    };
  }, [marks]);

  return (
    <div class="screen">
      <canvas
        ref={canvas}
        tabindex={0}
        role="application"
        aria-label="The page. Click it, or press Enter, to work it."
      />
      <textarea
        ref={keys}
        class="keys"
        tabindex={-1}
        aria-label="Typing goes to the page. Shift+Escape leaves it."
        autocapitalize="off"
        spellcheck={false}
      />
      <p class="hint" aria-hidden="true">
        Typing goes to the page · <kbd>Shift</kbd> <kbd>Esc</kbd> leaves it
      </p>
    </div>
  );
}
