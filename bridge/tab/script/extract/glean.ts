// The text that shows, for the host's memory, taken a few milliseconds at a time so that no call waits for it.

import { currentStamp } from "../act/activity";
import { beginPass } from "../dom/pass";
import { collapse, tidy } from "../dom/text";
import { hasPassword } from "../semantics/values";
import { type Sink, type Visit, walk } from "../view/walk";

export interface Gleaning {
  url: string;
  title: string;
  /** All so far, but "" from a later slice that is not the last. */
  text: string;
  done: boolean;
  /** Set if time ran out, and the text is all of the browser's own, which has no shadow roots and knows less of what is hidden. */
  rough: boolean;
  hasPassword: boolean;
}

const LONGEST = 2 << 20;

/** Where the present reading goes on, or null if it has ended. */
let next: Element | null = null;
let began = { url: "", stamp: -1 };
let gathered = "";

class Gleaner implements Sink {
  readonly repeats = true;
  done = false;
  out = "";
  stoppedAt: Element | null = null;
  #menus = 0;
  #opened = 0;

  constructor(private readonly until: number) {}

  #edge({ look }: Visit): void {
    if (!look.css.inline || look.tag === "br") this.out += look.display === "table-cell" ? " " : "\n";
    else if (look.css.isApart("margin-left") || look.css.isApart("margin-right")) this.out += " ";
  }

  open(visit: Visit): void {
    if (!this.done && !visit.resumed && ++this.#opened % 32 === 0 && performance.now() > this.until)
      [this.done, this.stoppedAt] = [true, visit.look.el];
    if (visit.role === "navigation") this.#menus++;
    if (!this.done && !visit.resumed) this.#edge(visit);
  }

  close(visit: Visit): void {
    if (visit.role === "navigation") this.#menus--;
    if (!this.done) this.#edge(visit);
  }

  text(text: string): void {
    if (!this.done && this.#menus === 0) this.out += collapse(text);
  }

  joins(): boolean {
    return true;
  }
}

/**
 * Reads for so many milliseconds. The mode "begin" starts again unless the page is unchanged, "more" goes on,
 * and "last" is "begin" for a page that is being left, and so cannot be read further.
 */
export function glean(mode: "begin" | "more" | "last", millis: number): Gleaning {
  beginPass();
  const [url, stamp] = [location.href, currentStamp()];
  if (url !== began.url || (mode !== "more" && stamp !== began.stamp))
    [next, began, gathered] = [document.body, { url, stamp }, ""];
  const lost = next !== null && !next.isConnected;
  if (next && !lost) {
    const gleaner = new Gleaner(performance.now() + millis);
    walk(document.body, gleaner, { from: next });
    gathered += gleaner.out;
    next = gathered.length < LONGEST ? gleaner.stoppedAt : null;
  }
  const rough = lost || (next !== null && mode === "last");
  const text = rough ? document.body.innerText : next && mode === "more" ? "" : gathered;
  const done = rough || next === null;
  return {
    url,
    title: tidy(document.title),
    text: text.slice(0, LONGEST).toWellFormed(),
    done,
    rough,
    hasPassword: (done || mode !== "more") && hasPassword(),
  };
}

let release: ((last: Gleaning | null) => void) | null = null;

/** Answers with the page's text as it leaves for another document, or with null once it is asked again. */
export function parting(wanted: boolean, millis: number): Promise<Gleaning | null> | null {
  release?.(null);
  if (!wanted) return null;
  return new Promise((resolve) => {
    const listening = new AbortController();
    release = (last) => {
      listening.abort();
      release = null;
      resolve(last);
    };
    // An app may draw its next page before it changes the URL, so only a new document counts.
    const leave = (event: NavigateEvent): void => {
      if (!event.destination.sameDocument) release?.(glean("last", millis));
    };
    navigation.addEventListener("navigate", leave, { signal: listening.signal });
  });
}
