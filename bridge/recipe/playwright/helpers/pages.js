import { expect } from "@playwright/test";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";

/** @import { Download, Page } from "@playwright/test" */

/**
 * Opens a URL, and fails on an HTTP error.
 * @param {Page} page
 * @param {string} url
 */
export async function open(page, url) {
  const response = await page.goto(url, { waitUntil: "domcontentloaded" });
  expect(response?.status() ?? 200, "the page's HTTP status").toBeLessThan(400);
  // A page can be usable although one of its requests never ends.
  await page.waitForLoadState("load", { timeout: 5000 }).catch(() => {});
}

/**
 * Completes an address as the browser's address bar would.
 * @param {string} address
 */
export function withScheme(address) {
  if (/^(?:[a-z][a-z\d+.-]*:\/\/|about:|data:)/i.test(address)) return address;
  if (/^\.{0,2}\/(?!\/)/.test(address)) return pathToFileURL(address).href;
  const isLocal = /^(?:localhost|127\.[\d.]+|\[::1\])(?:[:/]|$)/.test(address);
  return (isLocal ? "http://" : "https://") + address.replace(/^\/\//, "");
}

/**
 * Returns a test for a URL's path, together with any route after "#". "*" stands for one segment. A pattern without a
 * leading slash need only match the end.
 * @param {string} pattern
 */
export function withPath(pattern) {
  const segments = (/** @type {string} */ path) => path.split("/").filter(Boolean);
  const letters = (/** @type {string} */ segment) => segment.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const wanted = segments(pattern);
  return (/** @type {URL} */ url) => {
    const route = /^#!?(\/[^?]*)/.exec(url.hash)?.[1] ?? "";
    const all = segments(url.pathname + route).map(decodeURIComponent);
    const actual = pattern.startsWith("/") ? all : all.slice(-wanted.length);
    if (actual.length !== wanted.length) return false;
    return wanted.every((segment, i) => segment === "*" || letters(segment) === letters(actual[i]));
  };
}

/**
 * Returns a list that gains each tab as it opens.
 * @param {Page} page
 */
export function trackTabs(page) {
  const tabs = [page];
  page.context().on("page", (tab) => tabs.push(tab));
  return tabs;
}

/**
 * Waits for a tab, counted from 1, and brings it to the front.
 * @param {Page[]} tabs
 * @param {number} number
 */
export async function switchTo(tabs, number) {
  await expect.poll(() => tabs.length, `tab ${number} opens`).toBeGreaterThanOrEqual(number);
  await tabs[number - 1].bringToFront();
  return tabs[number - 1];
}

/**
 * Closes a tab, by default the active one, and returns the tab that is active afterwards.
 * @param {Page[]} tabs
 * @param {Page} active
 * @param {number} [number]
 */
export async function closeTab(tabs, active, number) {
  const opener = await active.opener();
  await (number ? await switchTo(tabs, number) : active).close();
  return [active, opener, ...tabs.toReversed()].find((tab) => tab && !tab.isClosed()) ?? active;
}

/**
 * Returns a list that gains each download of any tab as it starts.
 * @param {Page} page
 */
export function trackDownloads(page) {
  /** @type {Download[]} */
  const downloads = [];
  const listen = (/** @type {Page} */ tab) => tab.on("download", (download) => downloads.push(download));
  listen(page);
  page.context().on("page", listen);
  return downloads;
}

/**
 * Answers the first alert, confirm or prompt that no earlier call is waiting for.
 * @param {Page} page
 * @param {{ accept: boolean, text?: string }} answer
 */
export function answerDialog(page, { accept, text }) {
  /** @type {string | undefined} */
  let message;
  const listener = async (/** @type {import("@playwright/test").Dialog & { taken?: boolean }} */ dialog) => {
    if (dialog.taken) return;
    dialog.taken = true;
    page.off("dialog", listener);
    await (accept ? dialog.accept(text ?? dialog.defaultValue()) : dialog.dismiss());
    message = dialog.message();
  };
  page.on("dialog", listener);
  return {
    hasOpened: () => message !== undefined,
    message: () => message ?? "",
    async giveUpSoon() {
      if (message === undefined) await page.waitForTimeout(1000);
      page.off("dialog", listener);
    },
  };
}

/**
 * Runs an expression, a function or the body of an async function in the page, and returns its value.
 * @param {Page} page
 * @param {string} source
 */
export async function runScript(page, source) {
  const forms = [`(async () => (${source}\n))()`, source, `(async () => {${source}\n})()`];
  const parses = (/** @type {string} */ form) => {
    try {
      return Boolean(new Script(form));
    } catch {
      return false;
    }
  };
  const result = await page.evaluateHandle(forms.find(parses) ?? source);
  return result.evaluate((value) => (typeof value === "function" ? value() : value));
}
