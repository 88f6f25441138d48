// The methods with which the host sets fields, dropdowns and toggles, and reads their values back.

import { checkedNow, control, focusPlace, ownOrigin, pressed, toggledNow } from "../act/control";
import {
  breakLine,
  copySelection,
  enter,
  focus,
  moveCaretToEnd,
  paste,
  readField,
  resumeEntering,
} from "../act/entering";
import { assignedValue, pick, sliderValue } from "../act/fields";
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
  tookOption,
} from "../act/options";
import { chooseNative } from "../act/select";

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
  moveCaretToEnd,
  breakLine,
  readField,
  paste,
  copySelection,
  pick,
  assignedValue,
  sliderValue,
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
  tookOption,
};
