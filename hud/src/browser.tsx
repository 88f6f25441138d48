// A session's tabs, as a browser shows them.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ignoreRepeats } from "./clicks";
import { scopeOf } from "./host";
import { attempt, Empty, IconButton, onSubmit, toast } from "./parts";
import { Screen } from "./screen";
import type { Session, Tab } from "./types";

function Address({ url, open }: { url: string; open: (url: string) => Promise<boolean> }): VNode {
  // What is being typed must outlast the page's own changes of address.
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <form class="address" onSubmit={onSubmit(async ({ url: given = "" }) => (await open(given)) && setTyped(null))}>
      <input
        name="url"
        aria-label="Address"
        placeholder="Enter an address"
        autocomplete="off"
        spellcheck={false}
        value={typed ?? (url === "about:blank" ? "" : url)}
        onFocus={(event) => event.currentTarget.select()}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onBlur={() => setTyped(null)}
      />
    </form>
  );
}

function Dialog({
  dialog,
  steer,
}: {
  dialog: NonNullable<Tab["dialog"]>;
  steer: (action: string, text?: string) => unknown;
}): VNode {
  return (
    <form
      class="dialog"
      aria-label="The page's dialog"
      onClick={ignoreRepeats}
      onSubmit={onSubmit(({ action = "accept", text }) => steer(action, text))}
    >
      <strong>{dialog.type === "beforeunload" ? "Leave this page?" : "The page says"}</strong>
      <p>{dialog.message}</p>
      {dialog.type === "prompt" && <input name="text" aria-label="Your answer" defaultValue={dialog.default} />}
      <div class="controls">
        <button class="primary">OK</button>
        {dialog.type !== "alert" && (
          <button name="action" value="dismiss">
            Dismiss
          </button>
        )}
      </div>
    </form>
  );
}

export function Browser({
  session,
  tab,
  view,
}: {
  session: Session;
  tab: Tab | undefined;
  view: (id: string) => void;
}): VNode {
  const [marks, setMarks] = useState(false);
  const scope = scopeOf(session, tab);
  const steer = (action: string, text?: string): Promise<boolean> => attempt("steer", scope, { action, text });
  const bookmark = async (): Promise<unknown> =>
    (await attempt("add_bookmark", scope, { url: tab?.url, title: tab?.title })) && toast("Bookmarked.");
  const close = (one: Tab) => (event: MouseEvent) => {
    ignoreRepeats(event);
    void attempt("steer", scopeOf(session, one), { action: "close" });
  };
  useEffect(() => document.querySelector(".tab.shown")?.scrollIntoView({ block: "nearest" }), [tab?.id]);
  return (
    <section class={session.held ? "card browser held" : "card browser"} aria-label="Browser">
      <div class="strip">
        {session.tabs.map((one) => (
          <div key={one.id} class={one === tab ? "tab shown" : "tab"}>
            <button
              type="button"
              class="plain"
              aria-current={one === tab}
              title={one.inUse ? `${one.id}, which the agent is on` : one.id}
              onClick={() => view(one.id)}
            >
              <i class={one.isLoading ? "dot loading" : one.inUse ? "dot active" : "dot"} />
              <span>{one.url === "about:blank" ? "New tab" : one.title || one.url || "New tab"}</span>
            </button>
            <IconButton icon="close" label={`Close ${one.id}`} onClick={close(one)} />
          </div>
        ))}
        <IconButton icon="plus" label="New tab" onClick={() => void steer("new")} />
      </div>
      <div class="toolbar">
        {(["back", "forward", "reload"] as const).map((action) => (
          <IconButton
            key={action}
            icon={action}
            label={action.replace(/^./, (first) => first.toUpperCase())}
            disabled={!tab}
            onClick={() => void steer(action)}
          />
        ))}
        <Address url={tab?.url ?? ""} open={(url) => steer("open", url)} />
        {tab && !tab.isActive && (
          <button type="button" onClick={() => void steer("switch")}>
            Make active
          </button>
        )}
        <IconButton icon="bookmark" label="Bookmark this page" disabled={!tab} onClick={() => void bookmark()} />
        <IconButton
          icon="marks"
          label="Show the marks"
          pressed={marks}
          disabled={!tab}
          onClick={() => setMarks(!marks)}
        />
      </div>
      <div class="stage">
        {!tab ? (
          <Empty title="No page is open">
            Pages show here as an agent opens them. Enter an address above, or <a href="#manual">connect an agent</a>.
          </Empty>
        ) : tab.crashed ? (
          <Empty title="This page has crashed">Reload it to go on.</Empty>
        ) : (
          <Screen key={scope} scope={scope} marks={marks} />
        )}
        {tab?.dialog && <Dialog key={tab.dialog.message} dialog={tab.dialog} steer={steer} />}
      </div>
    </section>
  );
}
