// What an element's attributes may mean for it, found in one call, since each question to the browser costs.

/** As bits. `speaks` may give it a role, a name or a state, and `styles` a look that its class does not explain. */
export const Has = { class: 1, id: 2, href: 4, speaks: 8, styles: 16 } as const;

const MEANINGS = new Map<string, number>([
  ["class", Has.class],
  ["id", Has.id],
  ["href", Has.href],
  ["role", Has.speaks],
]);
for (const idle of "title name target rel type tabindex lang colspan rowspan scope".split(" ")) MEANINGS.set(idle, 0);

function meaningOf(name: string): number {
  if (name.startsWith("data-") || name.startsWith("on")) return 0;
  return name.startsWith("aria-") ? Has.speaks : Has.speaks | Has.styles;
}

export function attributesOf(el: Element): number {
  let has = 0;
  if (el.hasAttributes()) for (const name of el.getAttributeNames()) has |= MEANINGS.get(name) ?? meaningOf(name);
  return has;
}
