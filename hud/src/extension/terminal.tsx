// The person's own agent, on a terminal of the host's.

import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { call, socketTo } from "../host";
import { Empty, toast } from "../parts";

let socket: WebSocket | undefined;
let focus = (): void => {};

/** Puts a text on the terminal's line. The host quotes it, and takes out all that could send it. */
export function paste(text: string): boolean {
  if (socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify({ paste: text }));
  focus();
  return true;
}

export function Shell(): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [running, setRunning] = useState(false);
  const start = async (): Promise<void> => {
    const { message: ticket } = await call<{ message: string }>("terminal");
    const [own, screen, fit] = [
      (socket = socketTo("/terminal", ticket)),
      new Terminal({ fontSize: 12.5 }),
      new FitAddon(),
    ];
    const send = (message: object): void =>
      void (own.readyState === WebSocket.OPEN && own.send(JSON.stringify(message)));
    const resized = new ResizeObserver(() => {
      fit.fit();
      send({ columns: screen.cols, rows: screen.rows });
    });
    own.binaryType = "arraybuffer";
    own.addEventListener("open", () => {
      setRunning(true);
      if (!box.current) return;
      screen.loadAddon(fit);
      screen.open(box.current);
      screen.onData((keys) => send({ keys }));
      resized.observe(box.current);
      (focus = () => void requestAnimationFrame(() => screen.focus()))();
    });
    own.addEventListener("message", ({ data }: MessageEvent<ArrayBuffer>) => screen.write(new Uint8Array(data)));
    own.addEventListener("close", ({ reason }) => {
      resized.disconnect();
      screen.dispose();
      setRunning(false);
      toast(reason || "The terminal has ended.");
    });
  };
  return (
    <>
      <div class="shell" ref={box} hidden={!running} />
      {!running && (
        <Empty title="Your agent, beside the page">
          <button
            type="button"
            class="primary"
            onClick={() => void start().catch((error: Error) => toast(error.message, true))}
          >
            Start the terminal
          </button>
        </Empty>
      )}
    </>
  );
}
