// The marks on the agent's screen, and one of them in detail.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Empty, toast, useCall } from "../parts";
import { paste } from "./terminal";

interface Mark {
  id: number;
  line: string;
}

interface Details {
  html: string;
  text: string;
  attributes: Record<string, string>;
  box: { width: number; height: number };
}

interface Props {
  scope: string;
  /** Says to the terminal's agent where the marks are. */
  place: string;
  onSent: () => void;
}

const REFRESH_MS = 1000;

function Element({ mark, scope, place, onSent }: Props & { mark: Mark }): VNode {
  const [got, failure] = useCall<Details>("inspect", scope, { mark_id: mark.id });
  const send = (): void => (paste(`${mark.line} in ${place}`) ? onSent() : toast("Start the terminal first.", true));
  return (
    <section class="card padded element" aria-label="Element">
      <button type="button" class="primary" onClick={send}>
        Send to the terminal
      </button>
      <p class="quiet">{failure || (got && `${Math.round(got.box.width)} × ${Math.round(got.box.height)}`)}</p>
      <pre>{Object.entries(got?.attributes ?? {}).map(([name, value]) => `${name}: ${value}\n`)}</pre>
      <pre>{got?.html}</pre>
    </section>
  );
}

export function Marks(props: Props): VNode {
  const [got, failure] = useCall<{ marks: Mark[] | null }>("marks", props.scope, {}, REFRESH_MS);
  const [chosen, choose] = useState<Mark>();
  return (
    <>
      <ul class="card marks" aria-label="Marks">
        {got?.marks?.map((mark) => (
          <li key={mark.id}>
            <button type="button" aria-pressed={mark.id === chosen?.id} onClick={() => choose(mark)}>
              {mark.line}
            </button>
          </li>
        ))}
      </ul>
      {!got?.marks?.length && (
        <Empty title="No marks">{failure || "The controls on the screen of this session's tab are listed here."}</Empty>
      )}
      {chosen && <Element {...props} mark={chosen} />}
    </>
  );
}
