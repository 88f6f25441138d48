import { expect } from "@playwright/test";

/** @import { Locator, Page } from "@playwright/test" */

/**
 * Returns a pattern for a message that has all of a phrase's words, in any order and case, and does not deny them.
 * @param {string} phrase
 */
export function saying(phrase) {
  const denial =
    "(?:not|no|never|errors?|fail(?:ed|ure)?|invalid|unable|cannot|denied|rejected|declined|wrong|\\p{L}+n['’]t)";
  const whole = (/** @type {string} */ word) => `(?<![\\p{L}\\p{N}])${word}s?(?![\\p{L}\\p{N}])`;
  const words = (phrase.match(/[\p{L}\p{N}]+/gu) ?? []).map(whole);
  if (words.length === 0) throw new Error(`"${phrase}" has no words to look for.`);
  const hasWords = words.map((word) => `(?=.*${word})`).join("");
  if (new RegExp(whole(denial), "iu").test(phrase)) return new RegExp(`^${hasWords}`, "isu");
  const anyWord = `(?:${words.join("|")})`;
  const denied = `${whole(denial)}(?:\\s+\\S+){0,3}\\s+${anyWord}|${anyWord}\\s+fail`;
  return new RegExp(`^${hasWords}(?!.*(?:${denied}))`, "isu");
}

/**
 * Notes what a page shows once a control is there, so that later assertions see only what an action has changed.
 * @param {Page} page
 * @param {Locator} [control]
 */
export async function watchChanges(page, control) {
  await control?.waitFor({ state: "attached" });
  const before = await readPage(page);
  const url = page.url();
  /** @type {Set<string>} */
  const lines = new Set();
  /** @type {{ kind: string, text: string }[]} */
  const faults = [];
  let hasChanged = false;
  const requests = new Set();
  page.on("request", (request) => request.method() !== "GET" && requests.add(request));
  page.on("requestfailed", (request) => requests.delete(request));
  page.on("response", (response) => {
    const request = response.request();
    const isOwnWrite = requests.delete(request) && new URL(request.url()).hostname === new URL(url).hostname;
    const isNewPage = request.isNavigationRequest() && request.frame() === page.mainFrame();
    if ((isOwnWrite || isNewPage) && response.status() >= 400) {
      faults.push({ kind: "http", text: `${response.status()} from ${new URL(request.url()).pathname}` });
    }
  });
  const noteChange = () => (hasChanged = true);
  page.on("framenavigated", noteChange).on("popup", noteChange).on("download", noteChange);

  const update = async () => {
    const now = await readPage(page);
    const count = (/** @type {string[]} */ all, /** @type {string} */ line) =>
      all.filter((each) => each === line).length;
    for (const line of now.lines) if (count(now.lines, line) > count(before.lines, line)) lines.add(line);
    for (const line of now.added) if (!before.lines.includes(line)) lines.add(line);
    for (const line of now.announced) lines.add(line);
    faults.push(...now.faults.filter(({ text }) => !before.faults.some((old) => old.text === text)));
    hasChanged ||= lines.size > 0 || page.isClosed() || now.edits !== before.edits || now.state !== before.state;
  };
  return {
    newLines: () => update().then(() => [...lines]),
    happened: () => update().then(() => hasChanged),
    /** Lists the HTTP errors, alerts and error messages that have come, after giving the page time to answer. */
    async faults(/** @type {("http" | "alert" | "error")[]} */ ...kinds) {
      const deadline = Date.now() + 5000;
      do await new Promise((done) => setTimeout(done, 150));
      while (requests.size > 0 && Date.now() < deadline);
      await update();
      return [...new Set(faults.filter(({ kind }) => kinds.some((each) => each === kind)).map(({ text }) => text))];
    },
  };
}

/**
 * Returns the visible text of all frames.
 * @param {Page} page
 */
export async function shownText(page) {
  return (await readPage(page)).lines.join(" ");
}

/**
 * Reads all frames of a page. A closed page has none.
 * @param {Page} page
 */
async function readPage(page) {
  /** @type {ReturnType<typeof readFrame>[]} */
  const frames = [];
  // A frame without a URL is waiting to be loaded lazily.
  for (const frame of page.frames().filter((each) => each.url())) {
    // Reading fails while a frame navigates.
    await expect(async () => {
      if (!frame.isDetached() && !page.isClosed()) frames.push(await frame.evaluate(readFrame));
    }).toPass({ timeout: 30_000 });
  }
  return {
    edits: frames.reduce((sum, frame) => sum + frame.edits, 0),
    lines: frames.flatMap((frame) => frame.lines),
    added: frames.flatMap((frame) => frame.added),
    announced: frames.flatMap((frame) => frame.announced),
    faults: frames.flatMap((frame) => frame.faults),
    state: frames.map((frame) => frame.state).join(),
  };
}

/**
 * Runs in a frame. Returns what it shows, and the lines that have come since the last call, even if they have gone.
 */
function readFrame() {
  /** @type {HTMLElement & { recentLines?: { added: string[], announced: string[], edits: number } }} */
  const root = document.documentElement;
  /** @type {(parent: ParentNode) => Element[]} */
  const elementsIn = (parent) =>
    [...parent.querySelectorAll("*")].flatMap((each) => [
      each,
      ...(each.shadowRoot ? elementsIn(each.shadowRoot) : []),
    ]);
  /**
   * Unlike innerText, this enters shadow roots, and keeps a control's text apart from the text beside it.
   * @type {(node: Node) => string}
   */
  const textOf = (node) => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data.replace(/\s+/g, " ") : "";
    const { display, visibility } = getComputedStyle(node);
    if (display !== "contents" && !node.checkVisibility()) return "";
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes({ flatten: true }) : undefined;
    const showsText = visibility === "visible" && !node.matches("details:not([open]), iframe, textarea");
    const children = (slotted ?? [...(node.shadowRoot ?? node).childNodes]).filter(
      (child) => showsText || child instanceof Element,
    );
    const gap = /^(?:inline|contents)$/.test(display) ? "" : /inline|cell/.test(display) ? " " : "\n";
    return gap + children.map(textOf).join("") + (node.matches("a, br") ? " " : gap);
  };
  /** @type {(element: Element) => string[]} */
  const linesOf = (element) => {
    const text = textOf(element);
    return text
      .split("\n")
      .map((line) => line.replace(/\s+/g, " ").trim())
      .filter(Boolean);
  };
  const recent = root.recentLines ?? { added: [], announced: [], edits: 0 };
  if (!root.recentLines) {
    root.recentLines = recent;
    root.addEventListener("change", () => recent.edits++, true);
    new MutationObserver(() => recent.edits++).observe(root, { childList: true, attributes: true, subtree: true });
    new MutationObserver((records) => {
      const nodes = records.flatMap((record) =>
        record.type === "childList" ? [...record.addedNodes] : [record.target],
      );
      for (const element of new Set(nodes.map((node) => (node instanceof Element ? node : node.parentElement)))) {
        const isMessage = element?.closest("output, [role=status], [role=alert], [aria-live]");
        if (element) (isMessage ? recent.announced : recent.added).push(...linesOf(element));
      }
    }).observe(root, { childList: true, characterData: true, subtree: true });
  }

  const shown = elementsIn(root).filter((element) => element.checkVisibility({ visibilityProperty: true }));
  const describe = (/** @type {Element} */ element) => linesOf(element).join(" ") || element.getAttribute("name") || "";
  const messages = (/** @type {string} */ kind, /** @type {string} */ selector) =>
    shown.filter((element) => element.matches(selector)).map((element) => ({ kind, text: describe(element) }));
  const faults = [
    ...messages("alert", "[role=alert], [aria-invalid=true], :user-invalid"),
    ...messages("error", ".error, .errornote, .error-message, .alert-danger, .invalid-feedback"),
  ];
  const stateOf = (/** @type {Element} */ element) => {
    const { value, checked, disabled } = /** @type {HTMLInputElement} */ (element);
    const aria = [
      element.ariaExpanded,
      element.ariaPressed,
      element.ariaChecked,
      element.ariaSelected,
      element.ariaLabel,
    ];
    return [element.localName, value, checked, disabled, ...aria].join();
  };
  const lines = linesOf(root);
  return {
    lines,
    edits: recent.edits,
    added: recent.added.splice(0),
    announced: recent.announced.splice(0),
    faults: faults.filter(({ text }) => text),
    state: [...lines, ...shown.map(stateOf)].join(),
  };
}

/**
 * Waits until a page has been the same for some time.
 * @param {Page} page
 * @param {number} quietMs
 * @param {{ timeout: number }} [options]
 */
export function pageStable(page, quietMs, options = { timeout: 5000 }) {
  return expect(async () => {
    const before = await readPage(page);
    await page.waitForTimeout(quietMs);
    expect((await readPage(page)).state === before.state, "the page is stable").toBe(true);
  }).toPass(options);
}

/**
 * Waits until no request has started or ended for some time.
 * @param {Page} page
 * @param {number} quietMs
 * @param {{ timeout: number }} [options]
 */
export async function networkIdle(page, quietMs, options) {
  let last = Date.now();
  const note = () => (last = Date.now());
  page.on("request", note).on("requestfinished", note).on("requestfailed", note);
  await expect.poll(() => Date.now() - last, options).toBeGreaterThanOrEqual(quietMs);
}
