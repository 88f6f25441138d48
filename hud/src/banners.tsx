// What waits for the person.

import type { VNode } from "preact";
import { ignoreRepeats, useSteady } from "./clicks";
import { scopeOf } from "./host";
import { attempt, clock, onSubmit } from "./parts";
import type { Confirmation, HelpRequest, Session, State, Tab } from "./types";

/** A request, a confirmation, or anything else that comes from a session. */
export interface Asker {
  id?: string | number;
  session: string;
  isolated?: boolean;
  tab?: string;
}

/** An isolated session may have the same name as a lasting one. */
export function isFrom(asker: Asker, session: Session | undefined): boolean {
  return asker.session === session?.name && Boolean(asker.isolated) === session.isolated;
}

const labelOf = (asker: Asker): string => asker.session + (asker.isolated ? " (isolated)" : "");
const scopeOfAsker = (asker: Asker): string => scopeOf({ name: asker.session, isolated: Boolean(asker.isolated) });

function Request({ request, show }: { request: HelpRequest; show: (() => void) | undefined }): VNode {
  const [buttons, isSteady] = useSteady<HTMLSpanElement>();
  const answer = onSubmit(({ note, verdict }) =>
    attempt("answer", scopeOfAsker(request), { id: request.id, note, cancel: verdict === "cancel" }),
  );
  return (
    <form class="banner" aria-label={`Request ${request.id}`} onSubmit={answer} onClick={ignoreRepeats}>
      <div>
        <strong>{labelOf(request)} asks for your help</strong>{" "}
        <span class="quiet">and waits until {clock(request.requestedAt + request.timeoutSeconds * 1000)}</span>
        <p>{request.reason}</p>
      </div>
      {show && (
        <button type="button" onClick={show}>
          Show its page
        </button>
      )}
      <input name="note" aria-label="Note for the agent" placeholder="A note for the agent" autocomplete="off" />
      <span class="controls" ref={buttons}>
        <button class="primary" disabled={!isSteady}>
          Done
        </button>
        <button name="verdict" value="cancel" disabled={!isSteady}>
          Cancel
        </button>
      </span>
    </form>
  );
}

/** A confirmation whose own page is in view. Only this can be allowed. */
function Confirm({ asked, picture }: { asked: Confirmation; picture: VNode | undefined }): VNode {
  const [buttons, isSteady] = useSteady<HTMLSpanElement>();
  const answer = (refuse: boolean) => () => void attempt("confirm", scopeOfAsker(asked), { id: asked.id, refuse });
  return (
    <div class="banner" role="group" aria-label={`Confirmation ${asked.id}`} onClick={ignoreRepeats}>
      <div>
        <strong>{labelOf(asked)} needs your confirmation</strong>{" "}
        {asked.tab && <span class="quiet">in {asked.tab}</span>}
        <p class="mono">{asked.what}</p>
        {asked.url && !asked.what.includes(asked.url) && <p class="quiet">{asked.url}</p>}
        {asked.values && (
          <dl class="values" tabindex={0} aria-label="What it may send">
            {asked.values.map(({ name, value }, i) => (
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
        <button type="button" class="primary" disabled={!isSteady} onClick={answer(false)}>
          Allow once
        </button>
        <button type="button" disabled={!isSteady} onClick={answer(true)}>
          Refuse
        </button>
      </span>
    </div>
  );
}

/** A confirmation whose page is not in view. */
function ConfirmElsewhere({ asked, show }: { asked: Confirmation; show: () => void }): VNode {
  return (
    <div class="banner elsewhere" role="group" aria-label={`Confirmation ${asked.id}`} onClick={ignoreRepeats}>
      <div>
        <strong>{labelOf(asked)} needs your confirmation</strong>{" "}
        <span class="quiet">for a page that is not shown</span>
        <p class="mono">{asked.what}</p>
      </div>
      <button type="button" onClick={show}>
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

interface Props {
  /** Undefined until the host has first answered, and null once it has gone. */
  state: State | null | undefined;
  /** The session that is in view, if any, and its tab. */
  session: Session | undefined;
  tab: Tab | undefined;
  show: (asker: Asker) => void;
  /** For where no page is shown below the banners: the one confirmation that is shown with a picture of its own. */
  pictured?: { confirmation: Confirmation; picture: VNode } | undefined;
}

export function Banners({ state, session, tab, show, pictured }: Props): VNode {
  const isInView = (asked: Confirmation): boolean => {
    if (pictured) return asked === pictured.confirmation;
    const hasTab = session?.tabs.some((one) => one.id === asked.tab);
    return isFrom(asked, session) && (!hasTab || asked.tab === tab?.id);
  };
  const confirmations = state?.confirmations ?? [];
  return (
    <div class="banners" aria-live="polite">
      {state === null && (
        <Notice title="Gateway is not connected" text="If it has stopped, run gw-browser hud for a new link." />
      )}
      {state?.trouble && <Notice title="No tool runs until the settings are corrected" text={state.trouble} />}
      {state?.requests.map((request) => (
        <Request key={request.id} request={request} show={isFrom(request, session) ? undefined : () => show(request)} />
      ))}
      {confirmations.filter(isInView).map((asked) => (
        <Confirm key={asked.id} asked={asked} picture={pictured?.picture} />
      ))}
      {confirmations
        .filter((asked) => !isInView(asked))
        .map((asked) => (
          <ConfirmElsewhere key={asked.id} asked={asked} show={() => show(asked)} />
        ))}
      {tab?.gate && !state?.requests.some((request) => isFrom(request, session)) && (
        <Notice
          title={`This page has ${tab.gate.kind === "age" ? "an age check" : "a CAPTCHA"}`}
          text="The agent may not pass it. Work it in the picture, and then hand the session back."
        />
      )}
    </div>
  );
}
