// Draws a tab's latest frame on a canvas, with the marks and the pointer's trail on top.

import type { Frame, Point, PointerSample, Rect } from "./types";

/** A control's number, and its box in the viewport. */
export interface Mark {
  id: number;
  rect: Rect;
}

const MARK_COLOR = "#6d28d9";
/** The height on screen of the badge that shows a mark's number. */
const BADGE_PIXELS = 13;
/** Below this scale the badges shrink with the page, so that they do not cover it. */
const MIN_BADGE_SCALE = 0.6;

const TRAIL_COLOR = "#f0532d";
/** How long a point of the pointer's trail takes to fade. */
const TRAIL_MS = 1500;
const POINTER_RADIUS = 5;
// A press is drawn as a ring that grows as it fades.
const RING_RADIUS = 12;
const RING_GROWTH = 18;

/** Owns the drawing on one canvas. CSS fits the canvas inside its box, centred and at the top. */
export class Painter {
  readonly #canvas: HTMLCanvasElement;
  #frame: Frame | undefined;
  #trail: (PointerSample & { receivedAt: number })[] = [];
  #animationFrame = 0;
  /** The marks to draw. Call `paint` after changing them. */
  marks: Mark[] = [];
  /** The number of frames received. Tests and benchmarks read it from the canvas's data-frames attribute. */
  frameCount = 0;

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
  }

  /** Draws a new frame, and releases the previous frame's bitmap. */
  showFrame(frame: Frame): void {
    this.#frame?.picture.close();
    this.#frame = frame;
    this.frameCount++;
    this.#canvas.dataset["frames"] = String(this.frameCount);
    this.paint();
  }

  /** Adds positions to the pointer's trail. */
  extendTrail(points: PointerSample[]): void {
    this.#trail.push(...points.map((point) => ({ ...point, receivedAt: performance.now() })));
    this.paint();
  }

  /** Converts a mouse event's position to page coordinates. It returns null until there is a frame. */
  toPagePoint({ clientX, clientY }: MouseEvent): Point | null {
    if (!this.#frame) return null;
    const box = this.#canvas.getBoundingClientRect();
    const scale = this.#scaleOf(this.#frame);
    return { x: (clientX - box.left - this.#leftMarginOf(this.#frame)) / scale, y: (clientY - box.top) / scale };
  }

  /** Converts a box of the page to one within the canvas's box. It returns undefined until there is a frame. */
  toCanvasRect({ x, y, width, height }: Rect): Rect | undefined {
    if (!this.#frame) return undefined;
    const scale = this.#scaleOf(this.#frame);
    return {
      x: this.#leftMarginOf(this.#frame) + x * scale,
      y: y * scale,
      width: width * scale,
      height: height * scale,
    };
  }

  /** Redraws everything. */
  paint(): void {
    const context = this.#canvas.getContext("2d");
    if (!this.#frame || !context) return;
    const { picture, width, height } = this.#frame;
    // Draw at the displayed size, since the browser's own scaling of a canvas is coarse.
    const scale = this.#scaleOf(this.#frame);
    this.#canvas.width = Math.ceil(width * scale * devicePixelRatio);
    this.#canvas.height = Math.ceil(height * scale * devicePixelRatio);
    context.scale(this.#canvas.width / width, this.#canvas.height / height);
    context.imageSmoothingQuality = "medium";
    context.drawImage(picture, 0, 0, width, height);
    this.#paintMarks(context, width, BADGE_PIXELS / Math.max(scale, MIN_BADGE_SCALE));
    this.#paintTrail(context);
  }

  /** Returns the factor by which a frame is scaled to fit the canvas's box. */
  #scaleOf({ width, height }: Frame): number {
    const box = this.#canvas.getBoundingClientRect();
    return Math.min(box.width / width, box.height / height);
  }

  #leftMarginOf(frame: Frame): number {
    return (this.#canvas.getBoundingClientRect().width - frame.width * this.#scaleOf(frame)) / 2;
  }

  #paintMarks(context: CanvasRenderingContext2D, pageWidth: number, badgeHeight: number): void {
    const fontSize = 0.8 * badgeHeight;
    const padding = 0.2 * badgeHeight;
    context.font = `600 ${fontSize}px system-ui, sans-serif`;
    context.strokeStyle = MARK_COLOR;
    for (const { id, rect } of this.marks) {
      const badgeWidth = context.measureText(String(id)).width + 2 * padding;
      // Keep the badge off the control's label, which is usually to the right of a small control such as a checkbox.
      const isSmall = rect.width < 2 * badgeHeight;
      const preferredLeft = isSmall ? rect.x - badgeWidth : rect.x + rect.width;
      const left = Math.max(0, Math.min(preferredLeft, pageWidth - badgeWidth));
      const top = Math.max(0, rect.y);
      context.strokeRect(rect.x, rect.y, rect.width, rect.height);
      context.fillStyle = MARK_COLOR;
      context.fillRect(left, top, badgeWidth, badgeHeight);
      context.fillStyle = "#fff";
      context.fillText(String(id), left + padding, top + fontSize);
    }
  }

  /** Draws the fading trail and a dot at the pointer, and schedules a repaint until the trail has faded. */
  #paintTrail(context: CanvasRenderingContext2D): void {
    const now = performance.now();
    const last = this.#trail.at(-1);
    if (!last) return;
    this.#trail = this.#trail.filter((point) => point === last || now - point.receivedAt < TRAIL_MS);
    context.fillStyle = TRAIL_COLOR;
    context.strokeStyle = TRAIL_COLOR;
    context.lineWidth = 3;
    for (const [i, point] of this.#trail.entries()) {
      const previous = this.#trail[i - 1] ?? point;
      const faded = Math.min(1, (now - point.receivedAt) / TRAIL_MS);
      context.globalAlpha = 1 - faded;
      context.beginPath();
      context.moveTo(previous.x, previous.y);
      context.lineTo(point.x, point.y);
      context.stroke();
      if (point.pressed) {
        beginCircle(context, point, RING_RADIUS + RING_GROWTH * faded);
        context.stroke();
      }
    }
    context.globalAlpha = 0.85;
    beginCircle(context, last, POINTER_RADIUS);
    context.fill();
    cancelAnimationFrame(this.#animationFrame);
    if (now - last.receivedAt < TRAIL_MS) this.#animationFrame = requestAnimationFrame(() => this.paint());
  }
}

function beginCircle(context: CanvasRenderingContext2D, centre: Point, radius: number): void {
  context.beginPath();
  context.arc(centre.x, centre.y, radius, 0, 2 * Math.PI);
}
