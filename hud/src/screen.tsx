// The live picture of one tab, through which the person can also operate the page.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { forwardKeyboard, forwardMouse, type InputSource } from "./gestures";
import { call, live } from "./host";
import { type Mark, Painter } from "./painter";
import { PopupPanel } from "./popup";
import type { Popup } from "./types";

const MARKS_REFRESH_MS = 500;

/** Paints the frames of the tab in `scope`, and forwards input to that tab. It returns a function that stops both. */
function watchTab(scope: string, painter: Painter, canvas: HTMLElement, textArea: HTMLTextAreaElement): () => void {
  const listeners = new AbortController();
  const source: InputSource = {
    canvas,
    textArea,
    toPagePoint: (event) => painter.toPagePoint(event),
    signal: listeners.signal,
  };
  forwardMouse(source);
  forwardKeyboard(source);
  live.onFrame = (frame) => painter.showFrame(frame);
  live.onPoints = (points) => painter.extendTrail(points);
  live.watch(scope);
  const resizeObserver = new ResizeObserver(() => painter.paint());
  resizeObserver.observe(canvas);
  return () => {
    resizeObserver.disconnect();
    listeners.abort();
    live.watch("");
  };
}

/** Keeps the painter's marks current, fetching them only after a new frame. It returns a function that clears them. */
function pollMarks(scope: string, painter: Painter): () => void {
  let stopped = false;
  let fetchedAtFrame = -1;
  const refresh = async (): Promise<void> => {
    const { frameCount } = painter;
    const isOutdated = frameCount !== fetchedAtFrame;
    // The call fails while the agent is working on the tab. The next refresh retries.
    const reply = isOutdated ? await call<{ marks: Mark[] | null }>("marks", scope).catch(() => null) : null;
    if (stopped) return;
    if (reply) {
      painter.marks = reply.marks ?? [];
      fetchedAtFrame = frameCount;
    }
    painter.paint();
    setTimeout(() => void refresh(), MARKS_REFRESH_MS);
  };
  void refresh();
  return () => {
    stopped = true;
    painter.marks = [];
    painter.paint();
  };
}

/** The live picture of the tab in `scope`. The scope is read only on mounting, so also pass it as the key. */
export function Screen({ scope, showMarks }: { scope: string; showMarks: boolean }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const textArea = useRef<HTMLTextAreaElement>(null);
  const painter = useRef<Painter | null>(null);
  const [opened, setOpened] = useState<{ popup: Popup; key: number } | null>(null);

  useEffect(() => {
    if (!canvas.current || !textArea.current) return undefined;
    let count = 0;
    live.onPopup = (popup) => setOpened(popup && { popup, key: ++count });
    painter.current = new Painter(canvas.current);
    return watchTab(scope, painter.current, canvas.current, textArea.current);
  }, []);

  useEffect(() => {
    if (!painter.current || !showMarks) return undefined;
    return pollMarks(scope, painter.current);
  }, [showMarks]);

  return (
    <div class="screen">
      <canvas
        ref={canvas}
        tabindex={0}
        role="application"
        aria-label="The page. Click it, or press Enter, to work it."
      />
      <textarea
        ref={textArea}
        class="keys"
        tabindex={-1}
        aria-label="Typing goes to the page. Shift+Escape leaves it."
        autocapitalize="off"
        spellcheck={false}
      />
      <p class="hint" aria-hidden="true">
        Typing goes to the page · <kbd>Shift</kbd> <kbd>Esc</kbd> leaves it
      </p>
      {opened && (
        <PopupPanel
          key={opened.key}
          popup={opened.popup}
          box={opened.popup.rect ? painter.current?.toCanvasRect(opened.popup.rect) : undefined}
          onClose={() => setOpened(null)}
        />
      )}
    </div>
  );
}
