// Holds back the calls that have the person choose a screen, a device, a way to pay or an app to share with.

import { failWith, hasGesture, hold, hook, policyAllows, prototypeOf } from "./channel";

const noDevice = failWith("NotFoundError", "No device selected.");

/** Each row has an interface, its method, the kind of prompt, its permissions policy, and what cancelling gives. */
const CHOOSERS: [owner: string, method: string, kind: string, feature: string, dismiss: () => unknown][] = [
  ["MediaDevices", "getDisplayMedia", "screen", "display-capture", failWith("NotAllowedError", "Permission denied")],
  ["USB", "requestDevice", "usb", "usb", noDevice],
  ["HID", "requestDevice", "hid", "hid", () => []],
  ["Serial", "requestPort", "serial", "serial", noDevice],
  ["Bluetooth", "requestDevice", "bluetooth", "bluetooth", noDevice],
  ["PaymentRequest", "show", "payment", "payment", failWith("AbortError", "User closed the Payment Request UI.")],
  ["Navigator", "share", "share", "web-share", failWith("AbortError", "Share canceled")],
];

/** The browser opens these even without a click or a key. */
const NEED_NO_GESTURE = new Set(["screen", "payment"]);

export function hookChoosers(): void {
  for (const [owner, method, kind, feature, dismiss] of CHOOSERS) {
    hook<unknown[], Promise<unknown>>(prototypeOf(owner), method, (native) => {
      const wouldOpen = policyAllows(feature) && (hasGesture() || NEED_NO_GESTURE.has(kind));
      return wouldOpen ? hold({ request: { kind }, native, dismiss }) : native();
    });
  }
}
