// Decides whether the caller's own click or key press explains a change in a record. A press may set a field, step a
// counter or bring up a message, and the record stays the same. A press that replaces more has loaded another record.

import { fold, hasLetter } from "../dom/text";
import { closest, contains, parentOf, precedes } from "../dom/tree";
import type { Fact } from "../record/facts";
import { type Leaf, leavesOf } from "../record/leaves";
import { regionAround } from "../record/place";
import { FIELDS, roleOf } from "../semantics/roles";
import { type Change, type Comparison, isInRecord, isRepeatedRow } from "./change";
import { changesSince } from "./history";
import { type Input, recentInputs, selectionStyleOf } from "./inputs";
import { isCountStep, isMoney, namesMonth } from "./numbers";

/** How many ancestors of a text are searched for the two buttons of a stepper. */
const MAX_STEPPER_DEPTH = 3;

/** Reports whether `press` explains `change`. `all` lists the record's changes that still need an explanation. */
export function followsFromPress(change: Change, press: Input, all: Change[], comparison: Comparison): boolean {
  const { control } = comparison;
  const { now, difference } = change;
  const pressedInRecord = isInRecord(press, comparison);
  const pressedOwnControl = isSameButton(control, press.target) || press.path.has(control);

  // The pressed control has changed its own text.
  if (now.owner && press.path.has(now.owner)) return true;
  // Another button of the record has been relabelled.
  if (now.kind === "button" && pressedInRecord && !change.isTitle) return true;
  if (switchedTabs(press, control)) return true;

  // A keypad or a calendar has updated its prompt, as from "Choose arrival" to "Choose departure".
  const isPrompt = all.length === 1 && /^\D+ \D+$/.test(now.text) && !namesMonth(now.text);
  if (isPrompt && pressedSamePad(press, control)) return true;

  // The press has changed a count, and a total has followed.
  const mayHaveTotals = pressedInRecord || !isRepeatedRow(comparison);
  if (difference === "quantity" && mayHaveTotals && changedAdjacentCount(press)) return true;

  // A stepper is a text between two buttons, as in "− 2 +". The pressed button stays valid whatever the stepper shows.
  // For other controls, a stepper that shows a bare number explains changed quantities.
  const stepped = pressedInRecord ? all.find((other) => isStepperText(other.now, press)) : undefined;
  const isCounter = stepped?.difference === "quantity" && !hasLetter(stepped.now.text);
  if (stepped && pressedOwnControl) return true;
  if (isCounter && difference === "quantity") return true;

  if (comparison.now.kind === "row") return pressedInRecord && isRowStateChange(change, all);

  // A form has updated its validation messages.
  if (pressedInRecord && all.every((other) => other.wasFeedback || isFieldHint(other, comparison))) return true;
  const onlyTotalsChanged = all.every((other) => other.difference === "quantity" || other.wasFeedback);
  if (!pressedOwnControl && onlyTotalsChanged && appliesEditedField(press, comparison)) return true;
  return all.length === 1 && isLoneFeedback(change, press, comparison, pressedOwnControl);
}

/**
 * Reports whether a heading changed because a press navigated to the part of the site that the heading names. Only a
 * control in a header, side bar, footer or dialog keeps its meaning through that.
 */
export function navigatesSite({ now }: Change, press: Input, control: Element): boolean {
  const pressedText = fold(press.target.textContent);
  const headingNamesPress = pressedText !== "" && fold(now.text).includes(pressedText);
  return regionAround(control) !== null && (headingNamesPress || switchedTabs(press, control));
}

/**
 * Reports whether a fact stands between the pressed control and a second control on the same line, as the middle text
 * does in "− 2 +" or "‹ March ›".
 */
function isStepperText(fact: Fact, press: Input): boolean {
  const isFact = (leaf: Leaf): boolean =>
    contains(leaf.el, fact.el) && (fact.kind === "value" || leaf.text === fact.text);
  let group = fact.el.parentElement;
  for (let level = 0; group && level < MAX_STEPPER_DEPTH; level++) {
    const mayHoldButtons = level === 0 && fact.el.childElementCount > 0;
    const { list } = leavesOf(mayHoldButtons ? fact.el : group);
    const index = list.findIndex(isFact);
    const left = list[index - 1];
    const right = list[index + 1];
    if (isButtonOrLink(left) && isButtonOrLink(right)) {
      const wasPressed = isSameButton(left.el, press.target) || isSameButton(right.el, press.target);
      if (wasPressed) return areOnSameLine(left.el, right.el);
    }
    group = group.parentElement;
  }
  return false;
}

function isButtonOrLink(leaf: Leaf | undefined): leaf is Leaf {
  return leaf?.kind === "button" || leaf?.kind === "link";
}

/** Reports whether `button` is the pressed element, or an identical element that the page has rendered in its place. */
function isSameButton(button: Element, pressed: Element): boolean {
  return button === pressed || (!pressed.isConnected && button.outerHTML === pressed.outerHTML);
}

function areOnSameLine(a: Element, b: Element): boolean {
  const first = a.getBoundingClientRect();
  const second = b.getBoundingClientRect();
  return first.top < second.bottom && second.top < first.bottom;
}

/**
 * Reports whether the pressed control has swapped styles with a sibling, as a tab does with the tab that was selected
 * before, and `control` is in the same group.
 */
function switchedTabs({ siblingStyles: stylesBefore, path }: Input, control: Element): boolean {
  const tabs = [...stylesBefore.keys()];
  const pressed = tabs.find((tab) => path.has(tab));
  if (!pressed || !tabs.some((tab) => tab.contains(control))) return false;
  const oldStyle = stylesBefore.get(pressed);
  const newStyle = selectionStyleOf(pressed);
  if (newStyle === oldStyle) return false;
  return tabs.some(
    (tab) => tab !== pressed && stylesBefore.get(tab) === newStyle && selectionStyleOf(tab) === oldStyle,
  );
}

/**
 * Reports whether a fact is placed like a message: after the control, and not a heading. If the record has other
 * buttons and no earlier text, the fact is instead taken for the content that the buttons act on.
 */
function isMessageAfterControl(fact: Fact, { control, now: { list } }: Comparison): boolean {
  const earlierFacts = list.filter((_, index) => index < list.indexOf(fact));
  const hasEarlierText = earlierFacts.some((other) => other.kind === "text" && other.el !== fact.el);
  const isLoneButton = list.every((other) => other.kind !== "button" || other.owner === control);
  return precedes(control, fact.el) && fact.kind !== "heading" && (hasEarlierText || isLoneButton);
}

/** Reports whether a change is in the text right after a field, where a form shows the field's hint or error. */
function isFieldHint({ now, difference }: Change, { now: subject }: Comparison): boolean {
  if (now.kind !== "text" || difference !== "words" || isMoney(now.text)) return false;
  const index = subject.list.indexOf(now);
  return [...subject.positions].some(([field, position]) => {
    const hasValue = subject.list[position]?.el === field;
    const indexAfterField = hasValue ? position + 1 : position;
    return indexAfterField === index && FIELDS.has(roleOf(field));
  });
}

/** Reports whether the pressed button directly follows the field that was edited last, like "Apply" after a coupon. */
function appliesEditedField(press: Input, comparison: Comparison): boolean {
  const edit = recentInputs().findLast((input) => input.kind === "edit" && input.at < press.at);
  const controls = [...comparison.now.positions.keys()];
  const index = edit ? controls.indexOf(edit.target) : -1;
  return index >= 0 && controls[index + 1] === press.target;
}

/** Reports whether a number of 1 or 2 digits beside the pressed button has changed since the press, as in "− 2 +". */
function changedAdjacentCount({ target, at: pressedAt }: Input): boolean {
  const group = closest(parentOf(target), (el) => leavesOf(el).list.length > 1);
  const leaves = group ? leavesOf(group).list : [];
  const index = leaves.findIndex((leaf) => leaf.el === target);
  const isChangedCount = (leaf: Leaf | undefined): boolean =>
    leaf !== undefined && /^\d{1,2}$/.test(leaf.text) && changesSince(leaf.el, pressedAt, false).length > 0;
  return index >= 0 && (isChangedCount(leaves[index - 1]) || isChangedCount(leaves[index + 1]));
}

/** Reports whether the pressed element and `control` are keys of one keypad, or days of one calendar. */
function pressedSamePad({ target }: Input, control: Element): boolean {
  const isNumber = (el: Element): boolean => /^\s*\d+\s*$/.test(el.textContent);
  const padOf = (el: Element): Element | null => el.closest("table,[role=grid]") ?? el.parentElement;
  return isNumber(target) && isNumber(control) && padOf(target) === padOf(control);
}

/**
 * Reports whether a change is one that a press inside a row may make. Counts may step by one, and one other text
 * without digits may change, such as a status. The title may not.
 */
function isRowStateChange(change: Change, all: Change[]): boolean {
  const states = all.filter((other) => !isCountStep(other.was.text, other.now.text));
  const hasDigits = states.some((state) => /\d/.test(state.was.text + state.now.text));
  return states.length <= 1 && !hasDigits && !change.isTitle;
}

/**
 * Reports whether a pane's only change is a field value, a count, a numeric display, a message, or a copy of the
 * pressed choice.
 */
function isLoneFeedback(change: Change, press: Input, comparison: Comparison, pressedOwnControl: boolean): boolean {
  const { was, now, difference } = change;
  if (now.kind === "value") return true;
  if (isCountStep(was.text, now.text) && (difference === "quantity" || pressedOwnControl)) return true;
  if (!isInRecord(press, comparison)) return false;
  const isNumericDisplay = difference === "quantity" && !hasLetter(now.text) && !isMoney(now.text);
  const repeatsChoice = !change.isTitle && fold(now.text) === fold(press.target.textContent);
  return isNumericDisplay || repeatsChoice || isMessageAfterControl(now, comparison);
}
