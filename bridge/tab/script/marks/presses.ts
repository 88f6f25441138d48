// The changes that follow from the caller's own click or key, and leave the record the same one.

import { fold, hasLetter } from "../dom/text";
import { closest, contains, parentOf } from "../dom/tree";
import type { Fact } from "../record/facts";
import { type Leaf, leavesOf } from "../record/leaves";
import { regionAround } from "../record/place";
import { FIELDS, roleOf } from "../semantics/roles";
import { type Change, isInside, isOneOfMany, type Setting } from "./change";
import { changesSince } from "./history";
import { type Input, lookOfChoice, recentInputs } from "./inputs";
import { isCountStep, isMoney, namesMonth } from "./numbers";

/** Returns the text that a pressed control steps through: it stands between that control and another, as in "− 2 +" and "‹ March ›". */
function steppedBy(press: Input, changes: Change[]): Change | undefined {
  return changes.find(({ now }) => {
    for (let group = now.el.parentElement, level = 0; group && level < 3; group = group.parentElement, level++) {
      const { list } = leavesOf(level === 0 && now.el.childElementCount > 0 ? now.el : group);
      const at = list.findIndex(
        (leaf) => contains(leaf.el, now.el) && (now.kind === "value" || leaf.text === now.text),
      );
      const sides = [list[at - 1], list[at + 1]].flatMap((leaf) =>
        leaf?.kind === "button" || leaf?.kind === "link" ? [leaf] : [],
      );
      if (sides.length === 2 && sides.some((side) => isSameButton(side.el, press.target)))
        return areLevel(sides.map((side) => side.el));
    }
    return false;
  });
}

/** The page may have drawn the pressed button anew. */
function isSameButton(button: Element, pressed: Element): boolean {
  return button === pressed || (!pressed.isConnected && button.outerHTML === pressed.outerHTML);
}

function areLevel(elements: Element[]): boolean {
  const [first, second] = elements.map((el) => el.getBoundingClientRect());
  return first !== undefined && second !== undefined && first.top < second.bottom && second.top < first.bottom;
}

/** Reports whether a press has moved the chosen look from one of a group of controls to another, as it does among tabs. */
function switchedAmong({ looks, path }: Input, control: Element): boolean {
  const members = [...looks.keys()];
  const pressed = members.find((member) => path.has(member));
  if (!pressed || !members.some((member) => member.contains(control))) return false;
  const hasChanged = lookOfChoice(pressed) !== looks.get(pressed);
  return (
    hasChanged &&
    members.some(
      (other) =>
        other !== pressed && looks.get(other) === lookOfChoice(pressed) && lookOfChoice(other) === looks.get(pressed),
    )
  );
}

/** Reports whether a fact stands after the control, where a message does, and is not all that a toolbar has to serve. */
function isMessageAfterControl(fact: Fact, { control, now: subject }: Setting): boolean {
  const follows = (control.compareDocumentPosition(fact.el) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
  const hasOtherContent = subject.list.some(
    (other) =>
      other.kind === "text" && other.el !== fact.el && subject.list.indexOf(other) < subject.list.indexOf(fact),
  );
  const isLoneButton = subject.list.every((other) => other.kind !== "button" || other.owner === control);
  return follows && fact.kind !== "heading" && (hasOtherContent || isLoneButton);
}

/** Reports whether a change is in the line right after a field, where a form shows the field's hint or its error. */
function isHintOfField({ now, difference }: Change, { now: subject }: Setting): boolean {
  if (now.kind !== "text" || difference !== "words" || isMoney(now.text)) return false;
  const index = subject.list.indexOf(now);
  return [...subject.positions].some(([field, position]) => {
    const end = subject.list[position]?.el === field ? position + 1 : position;
    return end === index && FIELDS.has(roleOf(field));
  });
}

/** Reports whether the pressed button applies the field before it, which the caller has just filled, as with a coupon. */
function appliesAnEntry(press: Input, setting: Setting): boolean {
  const entry = recentInputs().findLast((input) => input.kind === "entry" && input.at < press.at);
  const controls = [...setting.now.positions.keys()];
  const at = entry ? controls.indexOf(entry.target) : -1;
  return at >= 0 && controls[at + 1] === press.target;
}

/** Reports whether a press has changed a count that stands right beside the pressed button, as in "− 2 +". */
function setsACount({ target, at }: Input): boolean {
  const group = closest(parentOf(target), (el) => leavesOf(el).list.length > 1);
  const { list } = group ? leavesOf(group) : { list: [] };
  const index = list.findIndex((leaf) => leaf.el === target);
  const isNewCount = (leaf: Leaf | undefined): boolean =>
    leaf !== undefined && /^\d{1,2}$/.test(leaf.text) && changesSince(leaf.el, at, false).length > 0;
  return index >= 0 && (isNewCount(list[index - 1]) || isNewCount(list[index + 1]));
}

/** Reports whether the caller has pressed another key of the same pad or another day of the same calendar. */
function isOnPeer({ target }: Input, control: Element): boolean {
  const isNumber = (el: Element): boolean => /^\s*\d+\s*$/.test(el.textContent);
  const padOf = (el: Element): Element | null => el.closest("table,[role=grid]") ?? el.parentElement;
  return isNumber(target) && isNumber(control) && padOf(target) === padOf(control);
}

/** Reports whether a press in the site's header has led to the part of the site that it names. */
export function navigatesSite({ now }: Change, press: Input, control: Element): boolean {
  const name = fold(press.target.textContent);
  const isNamed = name !== "" && fold(now.text).includes(name);
  return regionAround(control) !== null && (isNamed || switchedAmong(press, control));
}

/** A press in a row may count, and may set one state. It does not change what the row is about. */
function changesStateOfRow(change: Change, all: Change[]): boolean {
  const others = all.filter((other) => !isCountStep(other.was.text, other.now.text));
  const changesOneState = others.length <= 1 && others.every((other) => !/\d/.test(other.was.text + other.now.text));
  return changesOneState && !change.isTitle;
}

/** Reports whether the only change in a pane is a count, a display, a message, or the choice that was pressed. */
function isLoneAnswer(change: Change, press: Input, setting: Setting, isOwnPress: boolean): boolean {
  const { was, now, difference } = change;
  if (now.kind === "value") return true;
  if (isCountStep(was.text, now.text) && (difference === "quantity" || isOwnPress)) return true;
  if (!isInside(press, setting)) return false;
  const isDisplay = difference === "quantity" && !hasLetter(now.text) && !isMoney(now.text);
  const showsTheChoice = !change.isTitle && fold(now.text) === fold(press.target.textContent);
  return isDisplay || showsTheChoice || isMessageAfterControl(now, setting);
}

/** A press may set a field, count, or be answered by a message. If it replaces more, it has brought up another record. */
export function followsFromPress(change: Change, press: Input, all: Change[], setting: Setting): boolean {
  const { control } = setting;
  const { now, difference } = change;
  const isInRecord = isInside(press, setting);
  const isOwnPress = isSameButton(control, press.target) || press.path.has(control);
  if (now.owner && press.path.has(now.owner)) return true;
  if (now.kind === "button" && isInRecord && !change.isTitle) return true;
  if (switchedAmong(press, control)) return true;

  const isHint = all.length === 1 && /^\D+ \D+$/.test(now.text) && !namesMonth(now.text);
  if (isHint && isOnPeer(press, control)) return true;
  // A count is entered by its buttons, and the totals follow.
  const mayHaveTotals = isInRecord || !isOneOfMany(setting);
  if (difference === "quantity" && mayHaveTotals && setsACount(press)) return true;

  const stepped = isInRecord ? steppedBy(press, all) : undefined;
  const isCounter = stepped?.difference === "quantity" && !hasLetter(stepped.now.text);
  if (stepped && (isOwnPress || (isCounter && difference === "quantity"))) return true;
  if (setting.now.kind === "row") return isInRecord && changesStateOfRow(change, all);

  if (isInRecord && all.every((other) => other.wasAnswer || isHintOfField(other, setting))) return true;
  const onlyTotalsChanged = all.every((other) => other.difference === "quantity" || other.wasAnswer);
  if (!isOwnPress && onlyTotalsChanged && appliesAnEntry(press, setting)) return true;
  return all.length === 1 && isLoneAnswer(change, press, setting, isOwnPress);
}
