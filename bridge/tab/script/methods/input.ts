// The methods that every action needs: aiming, guarding the input, and waiting for the page to settle.

import { beginAction, endAction, pulse, work } from "../act/activity";
import { aim } from "../act/aim";
import { alerts } from "../act/alerts";
import { aimThrough, outOf, ownerOf, probePoint } from "../act/frames";
import { allowRelease, awaitTap, beginLongPress, guardPointer, hasMoved, report, withholdRelease } from "../act/guard";
import { beginHover } from "../act/hover";
import { dragsNatively, liftReport, notePressHandled, stopWatchingLift, watchLift } from "../act/lift";
import { rememberScroll, restoreScroll, reveal } from "../act/reveal";
import { scroll, scrollPosition } from "../act/scroll";
import { sending } from "../act/sending";
import { countText, focusForKeys, selectedText, selectText } from "../act/textselection";
import { nextFrame, stopTimers } from "../act/timers";
import { noteStepBegun, noteStepsEnded } from "../view/revealed";

export const inputMethods = {
  beginAction: (first: boolean): void => {
    noteStepBegun();
    beginAction(first);
  },
  endAction: (): void => {
    noteStepsEnded();
    endAction();
    stopWatchingLift();
  },
  pulse,
  work,
  nextFrame,
  stopTimers,
  aim,
  aimThrough,
  outOf,
  probePoint,
  reveal,
  restoreScroll,
  rememberScrollAround: (frame: string) => rememberScroll(ownerOf(frame)),
  guardPointer,
  report,
  allowRelease,
  withholdRelease,
  awaitTap,
  beginLongPress,
  beginHover,
  hasMoved,
  watchLift,
  notePressHandled,
  liftReport,
  dragsNatively,
  countText,
  selectText,
  selectedText,
  focusForKeys,
  sending,
  scroll,
  scrollPosition,
  alerts,
};
