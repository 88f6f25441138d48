// Reads the page's visible text for the host's memory of visited pages. It works in slices of a few milliseconds, so
// that other calls are not held up for long.

import { currentStamp } from "../act/activity";
import { beginPass } from "../dom/pass";
import { collapse, tidy } from "../dom/text";
import { hasPassword } from "../semantics/values";
import { type Sink, type Visit, walk } from "../view/walk";

export interface PageText {
  url: string;
  title: string;
  /** The text so far. It is "" for a slice in the mode "more" that does not finish the reading. */
  text: string;
  done: boolean;
  /**
   * Set if the walk could not finish, so that the text is the body's innerText. That has no shadow roots, and includes
   * some hidden text.
   */
  rough: boolean;
  hasPassword: boolean;
}

const MAX_TEXT_LENGTH = 2 << 20;

/** The element at which the next slice starts, or null if the reading has finished. */
let resumeAt: Element | null = null;
/** The URL and the change stamp that the page had when the reading began. */
let source = { url: "", stamp: -1 };
let gathered = "";

/** Collects text until a deadline, leaving out navigation menus. */
class TextCollector implements Sink {
  readonly wantsAllText = true;
  done = false;
  out = "";
  stoppedAt: Element | null = null;
  #navigationDepth = 0;
  #opened = 0;

  constructor(private readonly deadline: number) {}

  #separate({ look }: Visit): void {
    if (!look.css.inline || look.tag === "br") this.out += look.display === "table-cell" ? " " : "\n";
    else if (look.css.isApart("margin-left") || look.css.isApart("margin-right")) this.out += " ";
  }

  open(visit: Visit): void {
    if (!this.done && !visit.resumed) this.#checkDeadline(visit.look.el);
    if (visit.role === "navigation") this.#navigationDepth++;
    if (!this.done && !visit.resumed) this.#separate(visit);
  }

  /** Stops the walk at `el` if time is up. The clock is read only for every 32nd element. */
  #checkDeadline(el: Element): void {
    this.#opened++;
    if (this.#opened % 32 !== 0 || performance.now() <= this.deadline) return;
    this.done = true;
    this.stoppedAt = el;
  }

  close(visit: Visit): void {
    if (visit.role === "navigation") this.#navigationDepth--;
    if (!this.done) this.#separate(visit);
  }

  text(text: string): void {
    if (!this.done && this.#navigationDepth === 0) this.out += collapse(text);
  }

  joins(): boolean {
    return true;
  }
}

/**
 * Reads one slice, for about `millis` milliseconds. The mode "begin" starts over unless the page is unchanged, and
 * "more" continues. "last" is like "begin", for a page that is being left and so gets no further slice.
 */
export function glean(mode: "begin" | "more" | "last", millis: number): PageText {
  beginPass();
  const url = location.href;
  const stamp = currentStamp();
  if (url !== source.url || (mode !== "more" && stamp !== source.stamp)) {
    resumeAt = document.body;
    source = { url, stamp };
    gathered = "";
  }
  const lostPlace = resumeAt !== null && !resumeAt.isConnected;
  if (resumeAt && !lostPlace) {
    const collector = new TextCollector(performance.now() + millis);
    walk(document.body, collector, { from: resumeAt });
    gathered += collector.out;
    resumeAt = gathered.length < MAX_TEXT_LENGTH ? collector.stoppedAt : null;
  }
  const rough = lostPlace || (resumeAt !== null && mode === "last");
  let text = gathered;
  if (rough) text = document.body.innerText;
  else if (resumeAt && mode === "more") text = "";
  const done = rough || resumeAt === null;
  return {
    url,
    title: tidy(document.title),
    text: text.slice(0, MAX_TEXT_LENGTH).toWellFormed(),
    done,
    rough,
    hasPassword: (done || mode !== "more") && hasPassword(),
  };
}

let finishParting: ((last: PageText | null) => void) | null = null;

/**
 * Resolves with the page's text when the page navigates to another document. Calling it again resolves the earlier
 * promise with null, and with `wanted` unset that is all it does.
 */
export function parting(wanted: boolean, millis: number): Promise<PageText | null> | null {
  finishParting?.(null);
  if (!wanted) return null;
  return new Promise((resolve) => {
    const listening = new AbortController();
    finishParting = (last) => {
      listening.abort();
      finishParting = null;
      resolve(last);
    };
    // A single-page app may render its next page before it changes the URL, so only a new document counts.
    const onNavigate = (event: NavigateEvent): void => {
      if (!event.destination.sameDocument) finishParting?.(glean("last", millis));
    };
    navigation.addEventListener("navigate", onNavigate, { signal: listening.signal });
  });
}
