// Tells the changes that a drag has made from those that its press has made by itself, such as selecting the item.

import { isElement } from "../dom/tree";

function tokensOf(value: string | null): Set<string> {
  return new Set((value ?? "").split(/\s+/).filter(Boolean));
}

/** The changes to a page since it has handled a press. Changes that are taken back do not count. */
export class LastingChanges {
  /** The value that each changed attribute had once the press was handled. */
  readonly #atPress = new Map<Element, Map<string, string | null>>();
  readonly #added = new Set<Node>();
  readonly #removed = new Set<Node>();
  #hasNewValue = false;

  noteInput(): void {
    this.#hasNewValue = true;
  }

  note({ type, target, attributeName, oldValue, addedNodes, removedNodes }: MutationRecord): void {
    this.#hasNewValue ||= type === "characterData";
    for (const node of removedNodes) {
      if (!this.#added.has(node)) this.#removed.add(node);
    }
    for (const node of addedNodes) this.#added.add(node);
    if (attributeName === null || !isElement(target)) return;
    const values = this.#atPress.get(target) ?? new Map<string, string | null>();
    this.#atPress.set(target, values);
    if (!values.has(attributeName)) values.set(attributeName, oldValue);
  }

  /**
   * Reports whether any change remains. `valueBefore` gives an attribute's value before the press, and `isFromPress`
   * reports whether the press has added a node.
   */
  remain(valueBefore: (el: Element, name: string) => string | null, isFromPress: (node: Node) => boolean): boolean {
    const hasNewNode = [...this.#added].some((node) => node.isConnected);
    const hasLostNode = [...this.#removed].some((node) => !node.isConnected && !isFromPress(node));
    if (this.#hasNewValue || hasNewNode || hasLostNode) return true;
    return [...this.#atPress].some(([el, values]) =>
      [...values].some(([name, atPress]) => el.isConnected && hasNewPart(el, name, valueBefore(el, name), atPress)),
    );
  }
}

/** Reports whether an attribute has gained or lost a word, such as a class, against both of its earlier values. */
function hasNewPart(el: Element, name: string, before: string | null, atPress: string | null): boolean {
  const value = el.getAttribute(name);
  if (name !== "class") return value !== before && value !== atPress;
  const [now, first, second] = [tokensOf(value), tokensOf(before), tokensOf(atPress)];
  const hasGained = [...now].some((token) => !first.has(token) && !second.has(token));
  return hasGained || [...first].some((token) => second.has(token) && !now.has(token));
}
