// The Live page: the browser, the panes below it and the timeline beside it, in the sizes that the person gives them.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Browser } from "./browser";
import { useDraft } from "./drafts";
import { Inspector, PANE_NAMES, type PaneName } from "./inspector";
import { savedSizes, saveSize } from "./preferences";
import type { Selection } from "./selection";
import { Splitter } from "./splitter";
import { Timeline } from "./timeline";
import type { TimelineEvent } from "./types";

/** The shares of the page in percent. The lower card has one size for logs, and a larger one for lists to browse. */
const DEFAULT_SIZES = { timeline: 29, logs: 30, lists: 55 };
const LIST_PANES: PaneName[] = ["Memory", "Recordings"];

interface LivePageProps {
  selection: Selection;
  /** The displayed session's events. */
  events: TimelineEvent[];
  /** The decision events of all sessions. */
  decisions: TimelineEvent[];
}

export function LivePage({ selection: { session, tab, selectTab }, events, decisions }: LivePageProps): VNode {
  const [pane, changePane] = useDraft<PaneName>("pane", PANE_NAMES[0]);
  const [sizes, setSizes] = useState({ ...DEFAULT_SIZES, ...savedSizes() });
  const lower = LIST_PANES.includes(pane) ? "lists" : "logs";
  const resizerOf = (name: keyof typeof DEFAULT_SIZES) => (percent: number, isFinal: boolean) => {
    setSizes({ ...sizes, [name]: percent });
    if (isFinal) saveSize(name, percent);
  };
  return (
    <div class="live" style={{ "--lower": `${sizes[lower]}%`, "--side": `${sizes.timeline}%` }}>
      <Browser session={session} tab={tab} onSelectTab={selectTab} />
      <Splitter
        label="Width of the timeline"
        orientation="vertical"
        percent={sizes.timeline}
        onResize={resizerOf("timeline")}
      />
      <Timeline events={events.filter((event) => event.kind !== "decision")} />
      <Splitter
        label="Height of the details"
        orientation="horizontal"
        percent={sizes[lower]}
        onResize={resizerOf(lower)}
      />
      <Inspector
        session={session}
        tab={tab}
        lastRead={events.findLast((event) => event.read)}
        decisions={decisions}
        selected={pane}
        onSelect={(name) => changePane(() => name)}
      />
    </div>
  );
}
