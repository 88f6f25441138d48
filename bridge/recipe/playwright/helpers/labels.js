/** @import { Frame, Locator, Page } from "@playwright/test" */

/**
 * Offers a getByRole for a control that Gateway has recorded. If no element has the role and the exact accessible name,
 * it finds one that works as that role and shows that name, such as a <summary> or a field under a column's header.
 * @param {Page | Frame | Locator} scope
 */
export function controls(scope) {
  const root = "goto" in scope ? scope : scope.page();
  const pressable = "a, button, summary, [role=button], [role=link], input:is([type=button], [type=submit])";
  /** @type {Record<string, string>} */
  const withoutRole = {
    button: pressable,
    link: pressable,
    textbox: "input, textarea, [contenteditable]",
    combobox: "input, select",
    checkbox: "input[type=checkbox]",
    radio: "input[type=radio]",
    region: "[aria-label]",
  };
  return {
    /** @type {(role: Parameters<Page["getByRole"]>[0], options: { name: string }) => Locator} */
    getByRole(role, { name }) {
      const exact = scope.getByRole(role, { name, exact: true });
      const candidates = scope.getByRole(role).or(scope.locator(withoutRole[role] ?? `[role=${role}]:visible`));
      const inferred = candidates.locator(`label-shown=${JSON.stringify(name)}`);
      return exact.or(inferred.filter({ hasNot: root.locator("xpath=ancestor::html").filter({ has: exact }) }));
    },
  };
}

/** Runs in the page. Its selector matches the control that it starts from, if that is visible and shows a name. */
export function labelEngine() {
  /** @type {(text?: string | null) => string} */
  const fold = (text) => (text?.toLowerCase().match(/[\p{L}\p{N}]+|[+#\p{Sc}]/gu) ?? []).join(" ");
  /** @type {(element?: Element | null) => (string | null | undefined)[]} */
  const textsOf = (element) => [/** @type {HTMLElement} */ (element)?.innerText, element?.textContent];

  /** @type {(field: Element) => (string | null | undefined)[]} */
  const captionsOf = (field) => {
    const cell = field.closest("td");
    const header = cell?.closest("table")?.rows[0].cells[cell.cellIndex];
    /** @type {Element | null} */
    let box = field;
    while (box && !box.previousSibling?.textContent?.trim() && !box.previousElementSibling) box = box.parentElement;
    return [...textsOf(header), box?.previousSibling?.textContent, ...textsOf(box?.previousElementSibling)];
  };

  /** @type {(control: Element, name: string) => boolean} */
  const shows = (control, name) => {
    const field = /** @type {HTMLInputElement} */ (control);
    const labels = [...(field.labels ?? [])];
    const isToggle = control.matches("[type=checkbox], [type=radio]");
    if (![control, ...(isToggle ? labels : [])].some((each) => each.checkVisibility())) return false;
    const isField = control.matches("input, select, textarea, [contenteditable]");
    const parts = isField ? [control] : [control, ...control.querySelectorAll("*")];
    const keys = ["aria-label", "title", "alt", "placeholder", "data-tooltip-content"];
    const texts = [
      ...(isField ? labels : [control]).flatMap(textsOf),
      ...parts.flatMap((part) => keys.map((key) => part.getAttribute(key))),
      ...(isField && labels.length === 0 ? captionsOf(control) : []),
    ];
    // Spaces differ where a name is joined from several elements.
    const wanted = fold(name).replaceAll(" ", "");
    return wanted !== "" && texts.some((text) => fold(text).replaceAll(" ", "") === wanted);
  };
  /** @type {(root: Element, selector: string) => Element[]} */
  const queryAll = (root, selector) => (shows(root, JSON.parse(selector)) ? [root] : []);
  return { queryAll };
}
