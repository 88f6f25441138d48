// The card that shows a session as a browser window: a tab strip, a toolbar, and the displayed tab's page.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { steer, tryCall } from "./calls";
import { ignoreDoubleClick } from "./clicks";
import { copySelectionOrClipboard } from "./copy";
import { FileField } from "./files";
import { Screen } from "./screen";
import { scopeOf } from "./sessions";
import { showToast } from "./toast";
import type { BrowserPrompt, PageDialog, Session, Tab } from "./types";
import { Empty, IconButton, onSubmit, useBorrowedFocus } from "./widgets";

const NAVIGATION_BUTTONS = [
  { action: "back", label: "Back" },
  { action: "forward", label: "Forward" },
  { action: "reload", label: "Reload" },
] as const;

function AddressBar({ scope, url }: { scope: string; url: string }): VNode {
  // While the person is typing, their draft is shown, so that a navigation in the page cannot overwrite it.
  const [draft, setDraft] = useState<string | null>(null);
  const open = onSubmit(async ({ url: typed = "" }) => {
    if (await steer(scope, "open", typed)) setDraft(null);
  });
  const displayedURL = url === "about:blank" ? "" : url;
  return (
    <form class="address" onSubmit={open}>
      <input
        name="url"
        aria-label="Address"
        placeholder="Enter an address"
        autocomplete="off"
        spellcheck={false}
        value={draft ?? displayedURL}
        onFocus={(event) => event.currentTarget.select()}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onBlur={() => setDraft(null)}
      />
    </form>
  );
}

const DIALOG_TITLES: Record<string, string> = {
  beforeunload: "Leave this page?",
  print: "The page wants to print. Download it as a PDF?",
};

/** Stands in for one of the browser's own prompts, which Gateway is holding back. */
function Prompt({ scope, prompt }: { scope: string; prompt: BrowserPrompt }): VNode {
  const answer = onSubmit(({ action = "dismiss" }) => steer(scope, action));
  return (
    <form class="dialog" aria-label="The browser's prompt" onClick={ignoreDoubleClick} onSubmit={answer}>
      <strong>The page is waiting for an answer to</strong>
      <p>{prompt.message}</p>
      {prompt.takes && <FileField takes={prompt.takes} />}
      <div class="controls">
        {prompt.canAccept && (
          <button name="action" value="accept">
            Allow
          </button>
        )}
        <button name="action" value="dismiss">
          Dismiss
        </button>
      </div>
    </form>
  );
}

/** Stands in for the page's JavaScript dialog, which a screencast does not show. */
function Dialog({ scope, dialog }: { scope: string; dialog: PageDialog }): VNode {
  const answer = onSubmit(({ action = "accept", text }) => steer(scope, action, text));
  const form = useRef<HTMLFormElement>(null);
  useBorrowedFocus(form);
  return (
    <form ref={form} class="dialog" aria-label="The page's dialog" onClick={ignoreDoubleClick} onSubmit={answer}>
      <strong>{DIALOG_TITLES[dialog.type] ?? "The page says"}</strong>
      {dialog.type !== "print" && <p>{dialog.message}</p>}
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

function dotClassOf(tab: Tab): string {
  if (tab.isLoading) return "dot loading";
  return tab.inUse ? "dot active" : "dot";
}

function titleOf(tab: Tab): string {
  if (tab.url === "about:blank") return "New tab";
  return tab.title || tab.url || "New tab";
}

interface BrowserProps {
  session: Session;
  /** The displayed tab, or undefined if the session has no tabs. */
  tab: Tab | undefined;
  /** Called when the person picks a tab to display. That does not change the session's active tab. */
  onSelectTab: (id: string) => void;
}

function TabStrip({ session, tab: displayed, onSelectTab }: BrowserProps): VNode {
  const close = (tab: Tab, click: MouseEvent): void => {
    ignoreDoubleClick(click);
    void steer(scopeOf(session, tab), "close");
  };
  useEffect(() => document.querySelector(".tab.shown")?.scrollIntoView({ block: "nearest" }), [displayed?.id]);
  return (
    <div class="strip">
      {session.tabs.map((tab) => (
        <div key={tab.id} class={tab === displayed ? "tab shown" : "tab"}>
          <button
            type="button"
            class="plain"
            aria-current={tab === displayed}
            title={tab.inUse ? `${tab.id}, which the agent is on` : tab.id}
            onClick={() => onSelectTab(tab.id)}
          >
            <i class={dotClassOf(tab)} />
            <span>{titleOf(tab)}</span>
          </button>
          <IconButton icon="close" label={`Close ${tab.id}`} onClick={(click) => close(tab, click)} />
        </div>
      ))}
      <IconButton icon="plus" label="New tab" onClick={() => void steer(scopeOf(session, displayed), "new")} />
    </div>
  );
}

/** The tab's live picture, or the reason why there is none. */
function Page({ scope, tab, showMarks }: { scope: string; tab: Tab | undefined; showMarks: boolean }): VNode {
  if (!tab) {
    return (
      <Empty title="No page is open">
        Pages show here as an agent opens them. Enter an address above, or <a href="#manual">connect an agent</a>.
      </Empty>
    );
  }
  if (tab.crashed) return <Empty title="This page has crashed">Reload it to go on.</Empty>;
  return <Screen key={scope} scope={scope} showMarks={showMarks} />;
}

/** The browser card of the Live page. */
export function Browser({ session, tab, onSelectTab }: BrowserProps): VNode {
  const [showMarks, setShowMarks] = useState(false);
  const scope = scopeOf(session, tab);
  const bookmark = async (): Promise<void> => {
    const added = await tryCall("add_bookmark", scope, { url: tab?.url, title: tab?.title });
    if (added) showToast("Bookmarked.");
  };
  return (
    <section class={session.held ? "card browser held" : "card browser"} aria-label="Browser">
      <TabStrip session={session} tab={tab} onSelectTab={onSelectTab} />
      <div class="toolbar">
        {NAVIGATION_BUTTONS.map(({ action, label }) => (
          <IconButton
            key={action}
            icon={action}
            label={label}
            disabled={!tab}
            onClick={() => void steer(scope, action)}
          />
        ))}
        <AddressBar scope={scope} url={tab?.url ?? ""} />
        {tab && !tab.isActive && (
          <button type="button" onClick={() => void steer(scope, "switch")}>
            Make active
          </button>
        )}
        <IconButton
          icon="copy"
          label="Copy the selected text"
          disabled={!tab || tab.crashed}
          onClick={() => void copySelectionOrClipboard(scope)}
        />
        <IconButton icon="bookmark" label="Bookmark this page" disabled={!tab} onClick={() => void bookmark()} />
        <IconButton
          icon="marks"
          label="Show the marks"
          pressed={showMarks}
          disabled={!tab}
          onClick={() => setShowMarks(!showMarks)}
        />
      </div>
      <div class="stage">
        <Page scope={scope} tab={tab} showMarks={showMarks} />
        {tab?.dialog && tab.dialog.type !== "print-preview" && (
          <Dialog key={tab.dialog.message} scope={scope} dialog={tab.dialog} />
        )}
        {tab?.prompt && !tab.dialog && <Prompt key={tab.prompt.message} scope={scope} prompt={tab.prompt} />}
      </div>
    </section>
  );
}
