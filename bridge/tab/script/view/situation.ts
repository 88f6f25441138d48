// What a drive needs to know of the page as a whole.

import { alerts } from "../act/alerts";
import { LIVE } from "../act/messages";
import { isShown } from "../dom/look";
import { queryAll } from "../dom/query";
import { shownText } from "./collect";

export interface Situation {
  /** The texts that the page marks as alerts or errors, and those of them that it styles as errors. */
  alerts: string[];
  errors: string[];
  /** The texts of its live regions. */
  statuses: string[];
  /** Whether the page marks a part of itself as loading. */
  busy: boolean;
}

const MOST_REGIONS = 20;
const LONGEST_MESSAGE = 200;
const LOADING = "[aria-busy=true],progress:not([value]),[role=progressbar]:not([aria-valuenow])";

export function situation(): Situation {
  const raised = alerts();
  const regions = queryAll(LIVE).filter(isShown).slice(0, MOST_REGIONS);
  return {
    alerts: raised.map((alert) => alert.text),
    errors: raised.filter((alert) => alert.error).map((alert) => alert.text),
    // A longer text is content that happens to be live, such as a list of results.
    statuses: regions
      .map((el) => shownText(el, LONGEST_MESSAGE))
      .filter((text) => text && text.length < LONGEST_MESSAGE),
    busy: queryAll(LOADING).some(isShown),
  };
}
