import { expect } from "@playwright/test";
import { holds } from "./basics.js";

/** @import { Frame, Locator, Page, Selectors } from "@playwright/test" */

/**
 * Reports whether an element is visible within a second.
 * @param {Locator} locator
 */
export function appears(locator) {
  return holds(expect(locator.filter({ visible: true }).first()).toBeVisible({ timeout: 1000 }));
}

/**
 * Finds a control of any role by its name. Plain text counts only if no control has the name, and a tooltip comes last.
 * @param {Page | Frame | Locator} scope
 * @param {string | RegExp} name
 */
export function controlNamed(scope, name) {
  const root = "goto" in scope ? scope : scope.page();
  const exact = true;
  const roles = /** @type {const} */ (["button", "link", "tab", "menuitem", "option", "treeitem", "checkbox", "radio"]);
  const controlsIn = (/** @type {Page | Frame | Locator} */ parent) =>
    roles
      .reduce((all, role) => all.or(parent.getByRole(role, { name, exact })), parent.getByLabel(name, { exact }))
      .or(parent.getByPlaceholder(name, { exact }))
      .filter({ visible: true });
  /** @type {(locator: Locator, better: Locator) => Locator} */
  const unless = (locator, better) =>
    locator.filter({ visible: true, hasNot: root.locator("xpath=ancestor::html").filter({ has: better }) });
  const textIn = (/** @type {Page | Frame | Locator} */ parent) =>
    parent.getByText(name, { exact }).filter({ visible: true });
  return controlsIn(scope)
    .or(unless(textIn(scope), controlsIn(root)))
    .or(unless(scope.getByTitle(name, { exact }), controlsIn(root).or(textIn(root))));
}

/**
 * Lists the frames, at any depth, that have a title, name or file.
 * @param {Page} page
 * @param {string} name
 */
async function framesNamed(page, name) {
  const labelsOf = async (/** @type {Frame} */ frame) => {
    const element = await frame.frameElement();
    const attributes = await Promise.all(["title", "aria-label", "name", "id"].map((key) => element.getAttribute(key)));
    const url = new URL(frame.url());
    return [...attributes, url.pathname.split("/").at(-1), url.host, await frame.title()];
  };
  const frames = page.frames().filter((frame) => frame.parentFrame());
  // A frame that is still loading, or has just gone, has no labels.
  const labels = await Promise.all(frames.map((frame) => labelsOf(frame).catch(() => [])));
  return frames.filter((_, i) => labels[i].some((label) => label?.trim() === name));
}

/**
 * Waits for the one frame that has a title, name or file.
 * @param {Page} page
 * @param {string} name
 */
export async function frameNamed(page, name) {
  await expect.poll(async () => (await framesNamed(page, name)).length, `frames named ${name}`).toBe(1);
  return (await framesNamed(page, name))[0];
}

/**
 * Reports whether a frame is there within a second.
 * @param {Page} page
 * @param {string} name
 */
export function hasFrame(page, name) {
  return holds(expect.poll(async () => (await framesNamed(page, name)).length, { timeout: 1000 }).not.toBe(0));
}

/**
 * Registers a selector engine, unless another test file in this worker has.
 * @param {Selectors} selectors
 * @param {string} name
 * @param {Function} engine
 */
export async function registerEngine(selectors, name, engine) {
  await selectors.register(name, engine, { contentScript: true }).catch((error) => {
    if (!/already/.test(error.message)) throw error;
  });
}
