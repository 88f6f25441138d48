// Computes roles, following https://www.w3.org/TR/html-aam/. Where HTML defines none, as for a date field or a
// <summary>, the closest role is used.

import { Has } from "../dom/attributes";
import { Events, hasListener } from "../dom/listeners";
import type { Look } from "../dom/look";

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

/** Groups of roles that are handled alike. */
export const LINKS = words("link doc-backlink doc-biblioref doc-glossref doc-noteref");
export const TOGGLES = words("checkbox radio switch menuitemcheckbox menuitemradio");
export const FIELDS = words("textbox searchbox combobox spinbutton slider");
export const CHOICES = words("option menuitem menuitemcheckbox menuitemradio treeitem");
export const CONTROLS: ReadonlySet<string> = new Set([...LINKS, ...TOGGLES, ...FIELDS, ...CHOICES, "button", "tab"]);
export const DIALOGS = words("dialog alertdialog");
export const LANDMARKS = words(
  "banner complementary contentinfo form main navigation region search dialog alertdialog",
);
/** The roles that hold controls, and whose content is not part of an ancestor's name. */
export const GROUPS = words("listbox menu menubar tree treegrid grid tablist radiogroup toolbar dialog alertdialog");
export const CELLS = words("cell gridcell columnheader rowheader");
export const LIVE = words("alert status log");

const OTHERS = words(
  "application article blockquote caption code definition document feed figure group heading img list listitem " +
    "marquee math meter note paragraph progressbar row rowgroup scrollbar separator table tabpanel term timer tooltip",
);
const KNOWN = new Set([...CONTROLS, ...LANDMARKS, ...GROUPS, ...CELLS, ...LIVE, ...OTHERS]);

const BY_TAG = new Map(
  Object.entries({
    article: "article",
    aside: "complementary",
    blockquote: "blockquote",
    button: "button",
    caption: "caption",
    dd: "definition",
    dialog: "dialog",
    dt: "term",
    fieldset: "group",
    figure: "figure",
    form: "form",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
    hr: "separator",
    img: "img",
    main: "main",
    menu: "list",
    meter: "meter",
    nav: "navigation",
    ol: "list",
    option: "option",
    output: "status",
    p: "paragraph",
    progress: "progressbar",
    search: "search",
    table: "table",
    td: "cell",
    textarea: "textbox",
    tr: "row",
    ul: "list",
  }),
);

const BY_INPUT_TYPE = new Map(
  Object.entries({
    button: "button",
    submit: "button",
    reset: "button",
    image: "button",
    file: "button",
    checkbox: "checkbox",
    radio: "radio",
    range: "slider",
    number: "spinbutton",
    search: "searchbox",
    hidden: "",
  }),
);

/** Reports whether an element is the root of an editable region. */
export function isEditingHost(el: Element): boolean {
  const editable = el.hasAttribute("contenteditable") || (el.localName === "body" && document.designMode === "on");
  return (
    editable &&
    (el as HTMLElement).isContentEditable &&
    (el.localName === "body" || !el.parentElement?.isContentEditable)
  );
}

/** Reports whether an <li> opens a submenu. Some menus leave the role off such an item. */
function isSubmenuItem(el: Element): boolean {
  return el.hasAttribute("aria-haspopup") && Boolean(el.parentElement?.matches("[role=menu],[role=menubar]"));
}

/**
 * Returns the role that an element has without a role attribute. Passing false for `mayHaveAttributes` saves DOM reads.
 */
function nativeRole(el: Element, mayHaveAttributes = true, tag = el.localName): string {
  switch (tag) {
    case "a":
    case "area":
      return el.hasAttribute("href") || el.hasAttribute("xlink:href") || hasListener(el, Events.press) ? "link" : "";
    case "input": {
      const input = el as HTMLInputElement;
      const role = BY_INPUT_TYPE.get(input.type) ?? "textbox";
      if (role === "checkbox" && el.hasAttribute("switch")) return "switch";
      return input.list && FIELDS.has(role) && role !== "slider" ? "combobox" : role;
    }
    case "select":
      return (el as HTMLSelectElement).multiple || (el as HTMLSelectElement).size > 1 ? "listbox" : "combobox";
    case "summary":
      return el.parentElement?.localName === "details" ? "button" : "";
    case "th":
      return el.getAttribute("scope") === "row" ? "rowheader" : "columnheader";
    case "section":
      return el.matches("[aria-label],[aria-labelledby],[title]") ? "region" : "";
    case "header":
    case "footer":
      if (el.closest("article,aside,main,nav,section")) return "";
      return tag === "header" ? "banner" : "contentinfo";
    case "li":
      return mayHaveAttributes && isSubmenuItem(el) ? "menuitem" : "listitem";
    case "body":
      return isEditingHost(el) ? "textbox" : "";
    default:
      return BY_TAG.get(tag) ?? "";
  }
}

/** Returns an element's role, or "" for a generic element. An editable block is a textbox, whatever else it is. */
export function roleOf(el: Element): string {
  if (!el.hasAttributes()) return nativeRole(el, false);
  const role = declaredRole(el);
  return !CONTROLS.has(role) && isEditingHost(el) ? "textbox" : role;
}

/** Returns the role that an element's role attribute or its tag gives it. */
function declaredRole(el: Element): string {
  const stated = el.getAttribute("role");
  if (!stated) return nativeRole(el);
  const tokens = stated.toLowerCase().split(/\s+/);
  const role = tokens.find((token) => KNOWN.has(token));
  if (role) return role;
  const native = nativeRole(el);
  if (tokens.includes("image")) return "img";
  // A control cannot be declared presentational.
  const isPresentational = tokens.includes("none") || tokens.includes("presentation");
  return isPresentational && !CONTROLS.has(native) ? "" : native;
}

/** Like roleOf, but uses a Look's cached attributes to save DOM reads. */
export function roleOfLook({ el, tag, has }: Look): string {
  if (has & Has.semantics) return roleOf(el);
  return tag === "a" && has & Has.href ? "link" : nativeRole(el, false, tag);
}

/** Returns a heading's level, from 1 to 6. */
export function headingLevel(el: Element): number {
  // The level comes from aria-level, or else from the digit in h1 to h6. ARIA's default is 2.
  return Math.min(6, Number(el.getAttribute("aria-level")) || Number(el.localName[1]) || 2);
}
