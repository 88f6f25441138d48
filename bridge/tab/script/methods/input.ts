// The methods that every action needs: aiming, guarding the input, and waiting for the page to settle.

import { beginAction, endAction, pulse } from "../act/activity";
import { aim } from "../act/aim";
import { alerts } from "../act/alerts";
import { aimThrough, outOf, ownerOf, probePoint } from "../act/frames";
import { guardPointer, hasMoved, report } from "../act/guard";
import { rememberScroll, restoreScroll, reveal } from "../act/reveal";
import { scroll, scrollPosition } from "../act/scroll";
import { sending } from "../act/sending";
import { nextFrame, stopTimers } from "../act/timers";

export const inputMethods = {
  beginAction,
  endAction,
  pulse,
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
  hasMoved,
  sending,
  scroll,
  scrollPosition,
  alerts,
};
