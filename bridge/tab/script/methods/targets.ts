// The methods with which the host explains a target that it has not found.

import { controlsNamed, namesOnPage } from "../view/nearest";

export const targetMethods = { namesOnPage, controlsNamed };
