// The live picture that the side panel shows inside a confirmation. Unlike the HUD's picture, it takes no input.

import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { live } from "../host";
import { findSession, findTab, scopeOf } from "../sessions";
import type { Confirmation, State } from "../types";

/** Draws the frames of the tab in `scope`. The scope is read only on mounting, so also pass it as the key. */
function LiveCanvas({ scope }: { scope: string }): VNode {
  const ref = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    live.onFrame = ({ picture }) => {
      const canvas = ref.current;
      if (canvas) {
        canvas.width = picture.width;
        canvas.height = picture.height;
        canvas.getContext("2d")?.drawImage(picture, 0, 0);
      }
      picture.close();
    };
    live.watch(scope);
    return () => live.watch("");
  }, []);
  return <canvas ref={ref} class="picture" role="img" aria-label="The page that this is about" />;
}

/** Shows the tab that a confirmation is about, or nothing if there is no such tab. */
export function Picture({ state, confirmation }: { state: State; confirmation: Confirmation }): VNode | null {
  const session = findSession(state.sessions, confirmation);
  const tab = findTab(session, confirmation.tab);
  if (!session || !tab) return null;
  const scope = scopeOf(session, tab);
  return <LiveCanvas key={scope} scope={scope} />;
}
