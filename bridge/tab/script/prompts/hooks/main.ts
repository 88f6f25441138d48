// The hooks that hold back the browser's own prompts, and the hook that notes the page's timers. This bundle runs in
// the page's own world, in every frame, before the page's scripts. It defines no global, and can only tell the host
// what the page is doing. See ../protocol.ts.

import { connect, hook, send } from "./channel";
import { hookChoosers } from "./choosers";
import { hookPasskeys } from "./passkeys";
import { hookPermissions } from "./permissions";
import { hookPickers } from "./pickers";
import { hookTimers } from "./timers";
import { hookCertificateWarning } from "./warning";

if (connect()) {
  hook(globalThis, "print", () => send({ event: "print" }));
  hookTimers();
  hookCertificateWarning();
  // The browser offers the rest only to secure pages.
  if (isSecureContext) {
    hookPermissions();
    hookPasskeys();
    hookPickers();
    hookChoosers();
  }
}
