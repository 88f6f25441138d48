// Summarises an element's attributes as bit flags. That takes one DOM call, where asking for each attribute takes many.

/**
 * The flags. `semantics` stands for any attribute that may give the element a role, a name or a state. `styles` stands
 * for any that may style it differently from other elements of its class.
 */
export const Has = { class: 1, id: 2, href: 4, semantics: 8, styles: 16 } as const;

const FLAGS_BY_NAME = new Map<string, number>([
  ["class", Has.class],
  ["id", Has.id],
  ["href", Has.href],
  ["role", Has.semantics],
]);
for (const ignored of "title name target rel type tabindex lang colspan rowspan scope".split(" ")) {
  FLAGS_BY_NAME.set(ignored, 0);
}

/** Returns the flags for an attribute that is not in FLAGS_BY_NAME. An unknown attribute may affect anything. */
function flagsOf(name: string): number {
  if (name.startsWith("data-") || name.startsWith("on")) return 0;
  return name.startsWith("aria-") ? Has.semantics : Has.semantics | Has.styles;
}

/** Returns an element's Has flags. */
export function attributesOf(el: Element): number {
  let has = 0;
  if (el.hasAttributes()) {
    for (const name of el.getAttributeNames()) has |= FLAGS_BY_NAME.get(name) ?? flagsOf(name);
  }
  return has;
}
