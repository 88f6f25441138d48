// The side panel's Marks pane: the controls in the agent's viewport, and the details of the selected control.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useCall } from "../calls";
import { showError } from "../toast";
import { Empty } from "../widgets";
import { pasteIntoTerminal } from "./terminal";

const REFRESH_MS = 1000;

interface Mark {
  id: number;
  /** The control's line in a view. */
  line: string;
}

/** The host's reply to the "inspect" call. */
interface InspectReply {
  html: string;
  attributes: Record<string, string>;
  box: { width: number; height: number };
}

interface MarksProps {
  scope: string;
  /** Names the session and the tab, so that the agent in the terminal can find a mark that it is sent. */
  tabDescription: string;
  /** Called after a mark has been sent to the terminal. */
  onSent: () => void;
}

function MarkDetails({ mark, scope, tabDescription, onSent }: MarksProps & { mark: Mark }): VNode {
  const { reply, error } = useCall<InspectReply>("inspect", scope, { mark_id: mark.id });
  const send = (): void => {
    const pasted = pasteIntoTerminal(`${mark.line} in ${tabDescription}`);
    if (pasted) onSent();
    else showError("Start the terminal first.");
  };
  const size = reply && `${Math.round(reply.box.width)} × ${Math.round(reply.box.height)}`;
  const attributes = Object.entries(reply?.attributes ?? {});
  return (
    <section class="card padded element" aria-label="Element">
      <button type="button" class="primary" onClick={send}>
        Send to the terminal
      </button>
      <p class="quiet">{error || size}</p>
      <pre>{attributes.map(([name, value]) => `${name}: ${value}\n`)}</pre>
      <pre>{reply?.html}</pre>
    </section>
  );
}

/** The Marks pane. */
export function Marks(props: MarksProps): VNode {
  const { reply, error } = useCall<{ marks: Mark[] | null }>("marks", props.scope, {}, REFRESH_MS);
  const [selected, setSelected] = useState<Mark>();
  const marks = reply?.marks ?? [];
  return (
    <>
      <ul class="card marks" aria-label="Marks">
        {marks.map((mark) => (
          <li key={mark.id}>
            <button type="button" aria-pressed={mark.id === selected?.id} onClick={() => setSelected(mark)}>
              {mark.line}
            </button>
          </li>
        ))}
      </ul>
      {marks.length === 0 && (
        <Empty title="No marks">{error || "The controls on the screen of this session's tab are listed here."}</Empty>
      )}
      {selected && <MarkDetails {...props} mark={selected} />}
    </>
  );
}
