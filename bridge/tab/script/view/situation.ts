// Summarises the state of the whole page for drive: its alerts, its status messages and whether it is loading.

import { alerts } from "../act/alerts";
import { LIVE } from "../act/messages";
import { isShown } from "../dom/look";
import { queryAll } from "../dom/query";
import { shownText } from "./collect";

export interface Situation {
  /** The texts that the page marks as alerts or errors, and the subset that it styles as errors. */
  alerts: string[];
  errors: string[];
  /** The texts of its live regions. */
  statuses: string[];
  /** Whether the page marks a part of itself as loading. */
  busy: boolean;
}

const MAX_REGIONS = 20;
const MAX_MESSAGE_LENGTH = 200;
const LOADING = "[aria-busy=true],progress:not([value]),[role=progressbar]:not([aria-valuenow])";

export function situation(): Situation {
  const found = alerts();
  const regions = queryAll(LIVE).filter(isShown).slice(0, MAX_REGIONS);
  return {
    alerts: found.map((alert) => alert.text),
    errors: found.filter((alert) => alert.error).map((alert) => alert.text),
    // A longer text is content that happens to be live, such as a list of results.
    statuses: regions
      .map((el) => shownText(el, MAX_MESSAGE_LENGTH))
      .filter((text) => text && text.length < MAX_MESSAGE_LENGTH),
    busy: queryAll(LOADING).some(isShown),
  };
}
