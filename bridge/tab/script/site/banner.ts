// A quick look for what may be a consent banner, so that only pages that have one pay for autoconsent.

import { isWorked } from "../act/guard";
import { isShown } from "../dom/look";
import { childElements, contains, findInside, isFrame, isLarge } from "../dom/tree";
import { shownText } from "../view/collect";
import { findFloats } from "../view/screen";

const WORDS =
  /cookie|consent|consenti|gdpr|privacy|personal (?:data|information)|tracking|datenschutz|einwillig|confidentialité|privacidad|kakor|eväste|ciasteczk|informasjonskapsl|slapuk|süti|çerez|kolačić|куки|クッキー|쿠키/i;
const MAKER = /onetrust|didomi|usercentrics|iubenda|osano|klaro|tarteaucitron/i;
const HINT = new RegExp(`cookie|consent|gdpr|truste|sp_message|cmp|${MAKER.source}`, "i");
const PRESSABLE = "button,a,input,[role=button],[onclick],[class*=button i],[class*=btn i]";
const MOST_LOOKED_AT = 300;
const LARGEST_BANNER = 3000;

function standsApart(el: Element): boolean {
  const { position } = getComputedStyle(el);
  return position === "fixed" || position === "sticky" || el.matches("dialog,[role$=dialog]");
}

function isHinted(el: Element, hint = HINT): boolean {
  return hint.test(`${el.localName} ${el.getAttribute("id")} ${el.getAttribute("class")}`);
}

/** Banners are put in near the start or the end of what holds them, and not deep. */
function candidates(): Element[] {
  const found = isLarge(LARGEST_BANNER) ? [] : findFloats();
  const queue: Element[] = document.body ? [document.body] : [];
  for (const [index, el] of queue.entries()) {
    if (index === MOST_LOOKED_AT) break;
    const children =
      el.childElementCount > 200
        ? [el.firstElementChild, el.lastElementChild].filter((child) => child !== null)
        : childElements(el);
    queue.push(...(children.length > 40 ? [...children.slice(0, 10), ...children.slice(-30)] : children));
    // A frame may be nothing but the banner.
    if (index === 0 ? window !== top && innerWidth > 0 : isHinted(el) || standsApart(el)) found.push(el);
  }
  return found.filter((el) => !el.getElementsByTagName("*")[LARGEST_BANNER]);
}

function textOf(el: Element): string {
  const framed = isHinted(el) && findInside(el, 20, (inner) => isFrame(inner) && isShown(inner));
  const text = framed ? "consent" : shownText(el, 1500);
  return (WORDS.test(text) || isHinted(el, MAKER)) &&
    (framed || findInside(el, LARGEST_BANNER, (inner) => inner.matches(PRESSABLE) && isShown(inner)))
    ? text
    : "";
}

/** The text of whatever may be a banner, or "". `unasked` leaves alone a page that anyone has begun to work. */
export function bannerText(unasked: boolean): string {
  if (unasked && isWorked()) return "";
  const all = [...new Set(candidates())];
  return all
    .filter((el) => !all.some((other) => other !== el && contains(other, el) && isShown(other)))
    .map(textOf)
    .join("");
}
