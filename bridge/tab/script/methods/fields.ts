// The methods with which the host sets fields, dropdowns and toggles, and reads their values back.

import { closedBranches, howToOpen, showsBranch } from "../act/branches";
import { countPickers } from "../act/calendar";
import { checkedNow, control, focusPlace, ownOrigin, pressed, toggledNow } from "../act/control";
import {
  breakLine,
  copySelection,
  enter,
  focus,
  followCaret,
  moveCaretToEnd,
  paste,
  readField,
  resumeEntering,
} from "../act/entering";
import { assignedValue, pick } from "../act/fields";
import { focusPopupsField, popupState, pressOutsidePopup } from "../act/leftopen";
import {
  beforeOpening,
  blur,
  enterSearch,
  findOption,
  holdsChoice,
  isOpen,
  leaveSearch,
  refuseOption,
  scrollOptions,
  severalChoices,
  staysUnchosen,
  tookOption,
} from "../act/options";
import {
  chooseInSegment,
  enterSegment,
  leaveInsertionToPage,
  planSegments,
  readSegment,
  readSegments,
} from "../act/segmentfill";
import { chooseNative } from "../act/select";
import { approachInRange, measureSlider, readSlider, refocus } from "../act/sliders";

export const fieldMethods = {
  control,
  checkedNow,
  toggledNow,
  focusPlace,
  ownOrigin,
  pressed,
  focus,
  enter,
  resumeEntering,
  followCaret,
  popupState,
  pressOutsidePopup,
  focusPopupsField,
  moveCaretToEnd,
  breakLine,
  readField,
  paste,
  copySelection,
  pick,
  assignedValue,
  readSlider,
  measureSlider,
  approachInRange,
  refocus,
  planSegments,
  countPickers,
  enterSegment,
  leaveInsertionToPage,
  chooseInSegment,
  readSegment,
  readSegments,
  chooseNative,
  beforeOpening,
  blur,
  holdsChoice,
  findOption,
  scrollOptions,
  enterSearch,
  leaveSearch,
  refuseOption,
  isOpen,
  closedBranches,
  howToOpen,
  showsBranch,
  tookOption,
  severalChoices,
  staysUnchosen,
};
