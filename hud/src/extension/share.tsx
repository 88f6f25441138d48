// The side panel's button that shares the person's current tab with a session.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { tryCall } from "../calls";
import { grant, grantedTargets, loadGrants, revoke } from "./grants";

/** The tab beside the panel. */
interface CurrentTab {
  id: number;
  isGranted: boolean;
}

async function readCurrentTab(): Promise<CurrentTab | undefined> {
  const [tabs, grants] = await Promise.all([chrome.tabs.query({ active: true, currentWindow: true }), loadGrants()]);
  const id = tabs[0]?.id;
  if (id === undefined) return undefined;
  return { id, isGranted: grants.has(id) };
}

/** Grants a tab, and has the host add it to the session in `scope`. The grant is revoked if the host refuses. */
async function shareTab(tabId: number, scope: string): Promise<void> {
  await grant(tabId, "shared");
  const targets = await grantedTargets();
  const target = targets.find((candidate) => candidate.tabId === tabId);
  const shared = await tryCall("share", scope, { tab: target?.id ?? "none" });
  if (!shared) await revoke(tabId);
}

/** Shares the tab beside the panel with the session in `scope`, or takes that tab back. */
export function ShareButton({ scope }: { scope: string }): VNode {
  const [tab, setTab] = useState<CurrentTab>();
  useEffect(() => {
    const refresh = (): void => void readCurrentTab().then(setTab);
    chrome.tabs.onActivated.addListener(refresh);
    chrome.storage.session.onChanged.addListener(refresh);
    refresh();
  }, []);
  const toggle = (): void => {
    if (!tab) return;
    if (tab.isGranted) void revoke(tab.id);
    else void shareTab(tab.id, scope);
  };
  return (
    <button type="button" class="primary" disabled={!tab} onClick={toggle}>
      {tab?.isGranted ? "Take this tab back" : "Share this tab"}
    </button>
  );
}
