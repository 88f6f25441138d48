import { expect } from "@playwright/test";
import { holds } from "./basics.js";

/** @import { Locator } from "@playwright/test" */

/**
 * Sets a field of any kind, and checks that it has taken the text. The field may add spaces and punctuation.
 * @param {Locator} field
 * @param {string} text
 * @param {{ delay?: number }} [typing]
 */
export async function fill(field, text, typing) {
  const kind = await field.evaluate((/** @type {HTMLInputElement} */ input) => input.type ?? input.role);
  if (kind?.startsWith("select")) {
    await field.selectOption(text);
  } else if (kind === "checkbox" || kind === "radio") {
    await field.setChecked(!/^(?:false|no|off|0|)$/i.test(text));
  } else {
    if (!typing) await field.fill(text);
    // Some fields, such as those with a mask, only follow keys.
    if (typing || !(await hasText(field, text))) {
      await field.clear();
      await field.pressSequentially(text, typing);
    }
    await expect.poll(() => hasText(field, text), `${field} has the text`).toBe(true);
  }
}

/**
 * Types at the end of a field.
 * @param {Locator} field
 * @param {string} text
 * @param {{ delay?: number }} [typing]
 */
export async function append(field, text, typing) {
  await field.press(process.platform === "darwin" ? "Meta+ArrowDown" : "Control+End");
  await field.page().keyboard.type(text, typing);
}

/**
 * Reports whether a field has a text's letters and digits. A row of one-character boxes counts as one field.
 * @param {Locator} field
 * @param {string} text
 */
async function hasText(field, text) {
  const values = await field.evaluateAll((/** @type {HTMLInputElement[]} */ fields) =>
    fields.map((input) => {
      const boxes = input.maxLength === 1 ? (input.form ?? document).querySelectorAll("input[maxlength='1']") : [input];
      return [.../** @type {Iterable<HTMLInputElement>} */ (boxes)].map((box) => box.value ?? box.innerText).join("");
    }),
  );
  const essence = (/** @type {string} */ value) => value.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const isNumber = /^-?\d+(?:\.\d+)?$/.test(text);
  const amount = (/** @type {string} */ value) => parseFloat(value.replace(/[^\d.-]/g, ""));
  // A field that has gone, or has been renamed, has acted on the text.
  return values.every((value) => essence(value) === essence(text) || (isNumber && amount(value) === Number(text)));
}

/**
 * Chooses options in a <select>, or in a list that the page draws.
 * @param {Locator} list
 * @param {string | string[]} options
 */
export async function choose(list, options) {
  const names = [options].flat();
  const kind = await list.evaluate((element, wanted) => {
    if (!(element instanceof HTMLSelectElement)) return "drawn";
    if (element.ariaHidden !== "true" && element.checkVisibility()) return "native";
    // A widget that stands in for a hidden <select> may fetch its options only as the user types.
    return wanted.every((name) => [...element.options].some(({ label }) => label === name)) ? "hidden" : "replaced";
  }, names);
  if (kind === "native" || kind === "hidden") {
    await list.selectOption(names, { force: kind === "hidden" });
    return;
  }
  const opener = kind === "replaced" ? list.locator("xpath=following-sibling::*[1]") : list;
  const root = list.locator("xpath=ancestor::body");
  for (const name of names) {
    const named = { name, exact: true };
    const option = root
      .getByRole("option", named)
      .or(root.getByRole("menuitem", named))
      .and(root.locator(":not(option)"));
    if (!(await option.isVisible())) await opener.click();
    const search = root.locator("input:focus:read-write");
    const isShown = await holds(expect(option).toBeVisible({ timeout: 1000 }));
    if (!isShown && (await search.isVisible())) await search.fill(name);
    await option.click();
  }
}

/**
 * Clicks a toggle unless it has a state already, and checks that it has the state afterwards.
 * @param {Locator} toggle
 * @param {"checked" | "unchecked" | "expanded" | "collapsed"} state
 */
export async function setState(toggle, state) {
  // The element is kept, since a toggle's name may change with its state.
  const element = await toggle.elementHandle();
  const read = async () => {
    const current = (await toggle.count()) === 1 ? await toggle.elementHandle() : element;
    return current?.evaluate((/** @type {HTMLInputElement} */ control, isAboutPanel) => {
      const panel =
        control.popoverTargetElement ?? document.getElementById(control.getAttribute("aria-controls") ?? "");
      const isOpen = control.closest("summary")?.parentElement?.hasAttribute("open") ?? panel?.matches(":popover-open");
      const expanded = control.ariaExpanded ?? panel?.ariaExpanded ?? isOpen;
      if (isAboutPanel) return String(expanded) === "true" ? "expanded" : "collapsed";
      const box = control.closest("label")?.querySelector("input") ?? control;
      return String(control.ariaChecked ?? control.ariaPressed ?? box.checked) === "true" ? "checked" : "unchecked";
    }, !state.endsWith("checked"));
  };
  if ((await read()) !== state) {
    // A styled checkbox is hidden behind its label.
    const label = await toggle.evaluateHandle((/** @type {HTMLInputElement} */ control) => {
      const box = control.getBoundingClientRect();
      const isOnTop = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === control;
      return !isOnTop && /checkbox|radio/.test(control.type) ? (control.labels?.[0] ?? null) : null;
    });
    await (label.asElement() ?? toggle).click();
  }
  await expect.poll(read, `the state of ${toggle}`).toBe(state);
}

/**
 * Gives files to a file field, or to the chooser that a control opens.
 * @param {Locator} control
 * @param {string | string[]} files
 */
export async function upload(control, files) {
  if (await control.evaluate((element) => element.matches("input[type=file]"))) return control.setInputFiles(files);
  const [chooser] = await Promise.all([control.page().waitForEvent("filechooser"), control.click()]);
  await chooser.setFiles(files);
}

/**
 * Drags one element onto another. Unlike dragTo, it holds and moves as a hand does, which many pages require.
 * @param {Locator} source
 * @param {Locator} destination
 * @param {{ from?: { x: number, y: number }, to?: { x: number, y: number }, holdMs?: number }} [options]
 */
export async function drag(source, destination, { from, to, holdMs = 500 } = {}) {
  const page = source.page();
  await source.hover({ position: from });
  await page.mouse.down();
  await page.waitForTimeout(holdMs);
  await destination.scrollIntoViewIfNeeded();
  const box = await destination.boundingBox();
  if (!box) throw new Error(`${destination} is not visible.`);
  await page.mouse.move(box.x + (to?.x ?? box.width / 2), box.y + (to?.y ?? box.height / 2), { steps: 10 });
  await page.mouse.up();
}
