// The side panel's Terminal pane, in which the person runs their own agent. The program runs on the host's machine.

import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import type { RefObject, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { call, openSocket, sendJSON } from "../host";
import { showError, showToast } from "../toast";
import { Empty } from "../widgets";

/** The most recently started terminal and its connection. */
let current: { socket: WebSocket; terminal: Terminal } | undefined;

/** Focuses the terminal on the next frame, by when its pane has become visible. */
function focusTerminal(): void {
  requestAnimationFrame(() => current?.terminal.focus());
}

/**
 * Puts text on the terminal's command line, and returns false if no terminal is running. The host quotes the text,
 * and removes any characters that could submit the line.
 */
export function pasteIntoTerminal(text: string): boolean {
  const sent = sendJSON(current?.socket, { paste: text });
  if (sent) focusTerminal();
  return sent;
}

/** Has the host start its terminal program, and shows that program in `container` until the connection closes. */
async function startTerminal(
  container: RefObject<HTMLElement | null>,
  setRunning: (running: boolean) => void,
): Promise<void> {
  const { message: ticket } = await call<{ message: string }>("terminal");
  const socket = openSocket("/terminal", ticket);
  const terminal = new Terminal({ fontSize: 12.5 });
  const fitAddon = new FitAddon();
  current = { socket, terminal };
  const resizeObserver = new ResizeObserver(() => {
    fitAddon.fit();
    sendJSON(socket, { columns: terminal.cols, rows: terminal.rows });
  });
  socket.binaryType = "arraybuffer";
  socket.addEventListener("open", () => {
    setRunning(true);
    if (!container.current) return;
    terminal.loadAddon(fitAddon);
    terminal.open(container.current);
    terminal.onData((keys) => sendJSON(socket, { keys }));
    resizeObserver.observe(container.current);
    focusTerminal();
  });
  socket.addEventListener("message", ({ data }: MessageEvent<ArrayBuffer>) => terminal.write(new Uint8Array(data)));
  socket.addEventListener("close", ({ reason }) => {
    resizeObserver.disconnect();
    terminal.dispose();
    setRunning(false);
    showToast(reason || "The terminal has ended.");
  });
}

/** The Terminal pane: the running terminal, or a button that starts it. */
export function TerminalPane(): VNode {
  const container = useRef<HTMLDivElement>(null);
  const [running, setRunning] = useState(false);
  const start = (): void => {
    startTerminal(container, setRunning).catch((error: Error) => showError(error.message));
  };
  return (
    <>
      <div class="shell" ref={container} hidden={!running} />
      {!running && (
        <Empty title="Your agent, beside the page">
          <button type="button" class="primary" onClick={start}>
            Start the terminal
          </button>
        </Empty>
      )}
    </>
  );
}
