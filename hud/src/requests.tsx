// The banners of the agents' requests for help, while they are open and after they have ended unanswered.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { tryCall } from "./calls";
import { ignoreDoubleClick, useStablePosition } from "./clicks";
import { useDraft } from "./drafts";
import { formatTime } from "./format";
import { live } from "./host";
import { findSession, isFrom, sessionLabelOf, sessionScopeOf, type SessionItem } from "./sessions";
import { showToast } from "./toast";
import type { HelpRequest, Session, State } from "./types";
import { onSubmit } from "./widgets";

function Heading({ request }: { request: HelpRequest }): VNode {
  const agent = sessionLabelOf(request);
  const deadline = formatTime(request.requestedAt + request.timeoutSeconds * 1000);
  const texts: Record<string, string[]> = {
    pending: [`${agent} asks for your help`, `and waits until ${deadline}`],
    timeout: [`The request of ${agent} has timed out`, `at ${deadline}. A note still reaches it, with its next call.`],
  };
  const [title, detail] = texts[request.status] ?? [`The request of ${agent} has ended`, "before your note was sent."];
  return (
    <>
      <strong>{title}</strong> <span class="quiet">{detail}</span>
    </>
  );
}

/** Reports whether the person has handed a session back since the component was mounted, and not taken it again. */
function useHandedBack(isHeld: boolean): boolean {
  const wasHeld = useRef(false);
  wasHeld.current ||= isHeld;
  return wasHeld.current && !isHeld;
}

interface RequestBannerProps {
  request: HelpRequest;
  /** Whether the person holds the request's session. */
  isHeld: boolean;
  /** Undefined if the request's session is already displayed. */
  onShow: (() => void) | undefined;
  onDismiss: () => void;
}

function RequestBanner({ request, isHeld, onShow, onDismiss }: RequestBannerProps): VNode | null {
  const scope = sessionScopeOf(request);
  const isOpen = request.status === "pending";
  // The note belongs to the session, so that it is still there if the agent asks again.
  const [note, changeNote] = useDraft(`note ${scope}`, "");
  const [isSending, setIsSending] = useState(false);
  const [buttons, isStable] = useStablePosition<HTMLSpanElement>();
  const noteInput = useRef<HTMLInputElement>(null);
  const needsReminder = useHandedBack(isHeld) && isOpen && !isSending;
  useEffect(() => {
    if (needsReminder) noteInput.current?.focus();
  }, [needsReminder]);

  const send = async (isCancel: boolean): Promise<boolean> => {
    if (isOpen) {
      await live.flush();
      return tryCall("answer", scope, { id: request.id, note, cancel: isCancel });
    }
    if (isCancel) return true;
    const isSent = await tryCall("late_note", scope, { id: request.id, note });
    if (isSent) showToast("The agent gets your note with its next call.");
    return isSent;
  };
  const submit = onSubmit(async ({ verdict }) => {
    setIsSending(true);
    const isSent = await send(verdict === "cancel");
    setIsSending(false);
    if (!isSent) return;
    changeNote(() => "");
    onDismiss();
  });

  if (!isOpen && request.status !== "timeout" && !note) return null;
  const isDisabled = !isStable || isSending;
  return (
    <form
      class={isOpen ? "banner" : "banner elsewhere"}
      aria-label={`Request ${request.id}`}
      onSubmit={submit}
      onClick={ignoreDoubleClick}
    >
      <div>
        <Heading request={request} />
        <p>{request.reason}</p>
        {needsReminder && (
          <p role="alert">
            <strong>You have handed back, but the agent still waits for your answer. Are you done?</strong>
          </p>
        )}
      </div>
      {onShow && (
        <button type="button" onClick={onShow}>
          Show its page
        </button>
      )}
      <input
        ref={noteInput}
        aria-label="Note for the agent"
        placeholder="A note for the agent"
        autocomplete="off"
        value={note}
        onInput={({ currentTarget: { value } }) => changeNote(() => value)}
      />
      <span class="controls" ref={buttons}>
        <button class="primary" disabled={isDisabled || (!isOpen && !note.trim())}>
          {isOpen ? "Done" : "Send the note"}
        </button>
        <button name="verdict" value="cancel" disabled={isDisabled}>
          {isOpen ? "Cancel" : "Dismiss"}
        </button>
      </span>
    </form>
  );
}

interface RequestBannersProps {
  state: State;
  /** The displayed session, if any. */
  session: Session | undefined;
  onShow: (item: SessionItem) => void;
}

/** A banner for each session that has an open request, or whose last request has ended while this page showed it. */
export function RequestBanners({ state, session, onShow }: RequestBannersProps): VNode {
  const [dismissed, setDismissed] = useState<string[]>([]);
  // The ID of the latest request that was seen open, by its session's scope.
  const latestIDs = useRef(new Map<string, string>()).current;
  for (const request of state.requests) latestIDs.set(sessionScopeOf(request), request.id);
  const shown = [...state.endedRequests, ...state.requests]
    .filter((request) => latestIDs.get(sessionScopeOf(request)) === request.id && !dismissed.includes(request.id))
    .toSorted((a, b) => a.requestedAt - b.requestedAt);
  return (
    <>
      {shown.map((request) => (
        <RequestBanner
          key={request.id}
          request={request}
          isHeld={Boolean(findSession(state.sessions, request)?.held)}
          onShow={isFrom(request, session) ? undefined : () => onShow(request)}
          onDismiss={() => setDismissed((ids) => [...ids, request.id])}
        />
      ))}
    </>
  );
}
