// The methods with which the host reads the page: views, searches, extraction and recipes' targets.

import { control } from "../act/control";
import { ownerOf } from "../act/frames";
import { reportMessages } from "../act/messages";
import { flatten, flattenedRefs, hold } from "../extract/flatten";
import { rowPlaces, scrollState, stride } from "../extract/traverse";
import { entryOf } from "../marks/refs";
import { elementOf, resolve } from "../marks/resolve";
import { candidateNames, candidates, frameLabels, snapshotControl } from "../recipe/candidates";
import { itemAt } from "../semantics/items";
import { elementsAt } from "../view/areas";
import { choices } from "../view/choices";
import { describe } from "../view/describe";
import { details, pageHTML } from "../view/markup";
import { facts, linesWith, measure, passage, shownFrames, validate } from "../view/measure";
import { partMarks } from "../view/parts";
import { search } from "../view/search";
import { situation } from "../view/situation";
import { snapshot } from "../view/snapshot";
import { pin, view } from "../view/view";
import { CalledOff } from "../dom/refusal";

/**
 * Wraps a method that reads the page so that it first reports new messages. Otherwise the host would see a message in
 * the result before its report, and count it as missed.
 */
function afterMessages<Request, Reply>(read: (request: Request) => Reply): (request: Request) => Reply {
  return (request) => {
    reportMessages();
    return read(request);
  };
}

let isTargetReady = false;

export const readingMethods = {
  view: afterMessages(view),
  snapshot: afterMessages(snapshot),
  linesWith: afterMessages(linesWith),
  pin,
  partMarks,
  search,
  measure,
  passage,
  validate,
  shownFrames,
  facts,
  situation,
  details,
  elementsAt,
  pageHTML,
  flatten,
  flattenedRefs,
  hold,
  rowPlaces,
  stride,
  scrollState,
  candidates,
  candidateNames,
  choices,
  frameLabels: (frame: string) => frameLabels(ownerOf(frame)),
  sightedControl: (ref: number) => {
    isTargetReady = false;
    const about = control(ref);
    isTargetReady = about.ready !== null;
    const item = itemAt(elementOf(ref));
    return { ...about, sight: item && snapshotControl(item) };
  },
  /** Calls off the rest of a call, unless the pointer could reach the control that was last described. */
  requireReadyTarget: () => {
    if (!isTargetReady) throw new CalledOff();
  },
  describeOne: (ref: number) => describe(resolve(ref), false),
  describeShown: (refs: number[]) =>
    refs.flatMap((ref) => {
      const el = entryOf(ref)?.el;
      const item = el && itemAt(el);
      return item ? [describe(item, false)] : [];
    }),
};
