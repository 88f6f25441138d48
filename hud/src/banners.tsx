// The banners above the page: requests for help, confirmations, and problems that need the person.

import type { RefObject, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { tryCall } from "./calls";
import { ignoreDoubleClick, useStablePosition } from "./clicks";
import { RequestBanners } from "./requests";
import { isFrom, sessionLabelOf, sessionScopeOf, type SessionItem } from "./sessions";
import type { Confirmation, Session, State, Tab } from "./types";

/** A confirmation whose page is displayed. The person can allow an action only here, where they can see the page. */
function ConfirmationBanner({
  confirmation,
  picture,
}: {
  confirmation: Confirmation;
  picture: VNode | undefined;
}): VNode {
  const [buttons, isStable] = useStablePosition<HTMLSpanElement>();
  const answer = (refuse: boolean) => () =>
    void tryCall("confirm", sessionScopeOf(confirmation), { id: confirmation.id, refuse });
  const needsURL = confirmation.url && !confirmation.what.includes(confirmation.url);
  return (
    <div class="banner" role="group" aria-label={`Confirmation ${confirmation.id}`} onClick={ignoreDoubleClick}>
      <div>
        <strong>{sessionLabelOf(confirmation)} needs your confirmation</strong>{" "}
        {confirmation.tab && <span class="quiet">in {confirmation.tab}</span>}
        <p class="mono">{confirmation.what}</p>
        {needsURL && <p class="quiet">{confirmation.url}</p>}
        {confirmation.values && (
          <dl class="values" tabindex={0} aria-label="What it may send">
            {confirmation.values.map(({ name, value }, i) => (
              <div key={i}>
                <dt>{name}</dt>
                <dd class="mono">{value}</dd>
              </div>
            ))}
          </dl>
        )}
        {picture}
      </div>
      <span class="controls" ref={buttons}>
        <button type="button" class="primary" disabled={!isStable} onClick={answer(false)}>
          Allow once
        </button>
        <button type="button" disabled={!isStable} onClick={answer(true)}>
          Refuse
        </button>
      </span>
    </div>
  );
}

/** A confirmation whose page is not displayed. The banner only offers to show that page. */
function OtherPageBanner({ confirmation, onShow }: { confirmation: Confirmation; onShow: () => void }): VNode {
  return (
    <div
      class="banner elsewhere"
      role="group"
      aria-label={`Confirmation ${confirmation.id}`}
      onClick={ignoreDoubleClick}
    >
      <div>
        <strong>{sessionLabelOf(confirmation)} needs your confirmation</strong>{" "}
        <span class="quiet">for a page that is not shown</span>
        <p class="mono">{confirmation.what}</p>
      </div>
      <button type="button" onClick={onShow}>
        Show its page
      </button>
    </div>
  );
}

function Notice({ title, text }: { title: string; text: string }): VNode {
  return (
    <div class="banner">
      <div>
        <strong>{title}</strong>
        <p>{text}</p>
      </div>
    </div>
  );
}

/** Returns a ref for a list that scrolls to each new child, unless that would move buttons under the pointer. */
function useRevealedChildren(): RefObject<HTMLDivElement | null> {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const list = ref.current;
    if (!list) return undefined;
    const observer = new MutationObserver((records) => {
      const added = records.flatMap((record) => [...record.addedNodes]).find((node) => node instanceof HTMLElement);
      const isPointedAt = list.matches(":hover") && matchMedia("(hover: hover)").matches;
      if (added && !isPointedAt) added.scrollIntoView({ block: "nearest" });
    });
    observer.observe(list, { childList: true });
    return () => observer.disconnect();
  }, []);
  return ref;
}

interface BannersProps {
  /** Undefined until the host's first message, and null while the connection is lost. */
  state: State | null | undefined;
  /** The displayed session, if any. */
  session: Session | undefined;
  /** The displayed tab, if any. */
  tab: Tab | undefined;
  /** Called when the person asks to see the page of a request or a confirmation. */
  onShow: (item: SessionItem) => void;
  /** For the side panel, which shows no page below the banners: the one confirmation that gets a live picture. */
  preview?: { confirmation: Confirmation; picture: VNode } | undefined;
}

/** All the banners, for every session. */
export function Banners({ state, session, tab, onShow, preview }: BannersProps): VNode {
  const isPageDisplayed = (confirmation: Confirmation): boolean => {
    if (preview) return confirmation === preview.confirmation;
    if (!isFrom(confirmation, session)) return false;
    const isAboutOpenTab = session?.tabs.some(({ id }) => id === confirmation.tab);
    return !isAboutOpenTab || confirmation.tab === tab?.id;
  };
  const list = useRevealedChildren();
  const confirmations = state?.confirmations ?? [];
  const forThisPage = confirmations.filter(isPageDisplayed);
  const forOtherPages = confirmations.filter((confirmation) => !isPageDisplayed(confirmation));
  const hasAskedForHelp = state?.requests.some((request) => isFrom(request, session));
  return (
    <div ref={list} class="banners" aria-live="polite">
      {state === null && (
        <Notice title="Gateway is not connected" text="If it has stopped, run gw-browser hud for a new link." />
      )}
      {state?.trouble && <Notice title="No tool runs until the settings are corrected" text={state.trouble} />}
      {state && <RequestBanners state={state} session={session} onShow={onShow} />}
      {forThisPage.map((confirmation) => (
        <ConfirmationBanner key={confirmation.id} confirmation={confirmation} picture={preview?.picture} />
      ))}
      {forOtherPages.map((confirmation) => (
        <OtherPageBanner key={confirmation.id} confirmation={confirmation} onShow={() => onShow(confirmation)} />
      ))}
      {tab?.gate && !hasAskedForHelp && (
        <Notice
          title={`This page has ${tab.gate.kind === "age" ? "an age check" : "a CAPTCHA"}`}
          text="The agent may not pass it. Work it in the picture, and then hand the session back."
        />
      )}
    </div>
  );
}
