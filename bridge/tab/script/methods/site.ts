// The methods that concern the site as a whole: who is signed in, banners, gates and web storage.

import { hideTexts, writtenText } from "../act/conceal";
import { readVitals } from "../perf/methods";
import { bannerText } from "../site/banner";
import { isGated } from "../site/gate";
import { identity } from "../site/identity";
import { clearStorage, clipboard, readStorage, writeStorage } from "../site/storage";

export const siteMethods = {
  readVitals,
  identity,
  bannerText,
  isGated,
  readStorage,
  writeStorage,
  clearStorage,
  clipboard,
  writtenText,
  hideTexts,
};
