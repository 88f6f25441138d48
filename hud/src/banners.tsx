// What waits for the person.

import type { VNode } from "preact";
import { scopeOf } from "./host";
import { attempt, clock, onSubmit } from "./parts";
import type { Confirmation, HelpRequest, State, Tab } from "./types";

function Request({ request, show }: { request: HelpRequest; show: (() => void) | undefined }): VNode {
  const answer = onSubmit(({ note, verdict }) => attempt("answer", scopeOf({ name: request.session, isolated: false }), { id: request.id, note, cancel: verdict === "cancel" }));
  return (
    <form class="banner" aria-label={`Request ${request.id}`} onSubmit={answer}>
      <div>
        <strong>{request.session} asks for your help</strong> <span class="quiet">and waits until {clock(request.requestedAt + request.timeoutSeconds * 1000)}</span>
        <p>{request.reason}</p>
      </div>
      {show && (
        <button type="button" onClick={show}>
          Show its page
        </button>
      )}
      <input name="note" aria-label="Note for the agent" placeholder="A note for the agent" autocomplete="off" />
      <span class="controls">
        <button class="primary">Done</button>
        <button name="verdict" value="cancel">
          Cancel
        </button>
      </span>
    </form>
  );
}

function Confirm({ asked }: { asked: Confirmation }): VNode {
  const answer = (refuse: boolean) => () => void attempt("confirm", scopeOf({ name: asked.session, isolated: false }), { id: asked.id, refuse });
  return (
    <div class="banner">
      <div>
        <strong>{asked.session} needs your confirmation</strong>
        <p class="mono">{asked.what}</p>
      </div>
      <span class="controls">
        <button type="button" class="primary" onClick={answer(false)}>
          Allow once
        </button>
        <button type="button" onClick={answer(true)}>
          Refuse
        </button>
      </span>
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

interface Props {
  /** Undefined until the host has first answered, and null once it has gone. */
  state: State | null | undefined;
  tab: Tab | undefined;
  shown: string;
  show: (session: string) => void;
}

export function Banners({ state, tab, shown, show }: Props): VNode {
  return (
    <div class="banners" aria-live="polite">
      {state === null && <Notice title="Gateway is not connected" text="If it has stopped, run gw-browser hud for a new link." />}
      {state?.trouble && <Notice title="No tool runs until the settings are corrected" text={state.trouble} />}
      {state?.requests.map((request) => (
        <Request key={request.id} request={request} show={request.session === shown ? undefined : () => show(request.session)} />
      ))}
      {state?.confirmations.map((asked) => (
        <Confirm key={asked.id} asked={asked} />
      ))}
      {tab?.gate && !state?.requests.some((request) => request.session === shown) && (
        <Notice title={`This page has ${tab.gate.kind === "age" ? "an age check" : "a CAPTCHA"}`} text="The agent may not pass it. Work it in the picture, and then hand the session back." />
      )}
    </div>
  );
}
