// Holds back the calls that ask for a permission, unless the browser has an answer already.

import type { PromptRequest } from "../protocol";
import { failWith, hasGesture, hold, hook, prototypeOf } from "./channel";

const query = navigator.permissions.query.bind(navigator.permissions);
const denied = failWith("NotAllowedError", "Permission denied");

/** Returns the request for those permissions that are undecided, or null if the browser would not ask. */
async function requestFor(...names: string[]): Promise<PromptRequest | null> {
  if (!isSecureContext) return null;
  try {
    // Chromium asks for all MIDI access under the "sysex" permission. The other permissions ignore that member.
    const statuses = await Promise.all(names.map((name) => query({ name, sysex: true } as PermissionDescriptor)));
    if (statuses.some((status) => status.state === "denied")) return null;
    const details = names.filter((_, i) => statuses[i]?.state === "prompt");
    return details.length > 0 ? { kind: "permission", details } : null;
  } catch {
    return null;
  }
}

/** Hooks a method that asks for one permission, and returns a promise. */
function hookMethod(
  owner: object | undefined,
  method: string,
  permission: string,
  { dismiss = denied as () => unknown, needsGesture = false } = {},
): void {
  hook<unknown[], Promise<unknown>>(owner, method, (native) => {
    if (needsGesture && !hasGesture()) return native();
    return hold({ request: requestFor(permission), native, dismiss });
  });
}

function hookNotifications(): void {
  type Args = [NotificationPermissionCallback?];
  hook<Args, Promise<NotificationPermission>>(globalThis.Notification, "requestPermission", (native, callback) => {
    const dismiss = (): NotificationPermission => {
      if (typeof callback === "function") queueMicrotask(() => callback("default"));
      return "default";
    };
    return hold({ request: requestFor("notifications"), native, dismiss });
  });
}

/** Returns the request for a camera or a microphone. The browser fails without asking if there is no such device. */
async function mediaRequest(wanted: MediaStreamConstraints | undefined): Promise<PromptRequest | null> {
  const needs = [
    { isWanted: wanted?.video, permission: "camera", device: "videoinput" },
    { isWanted: wanted?.audio, permission: "microphone", device: "audioinput" },
  ].filter((need) => need.isWanted);
  const request = await requestFor(...needs.map((need) => need.permission));
  if (!request) return null;
  const devices = await navigator.mediaDevices.enumerateDevices();
  return needs.every((need) => devices.some((device) => device.kind === need.device)) ? request : null;
}

function hookMedia(): void {
  type Args = [MediaStreamConstraints?];
  hook<Args, Promise<MediaStream>>(prototypeOf("MediaDevices"), "getUserMedia", (native, wanted) =>
    hold({ request: mediaRequest(wanted), native, dismiss: failWith("NotAllowedError", "Permission dismissed") }),
  );
}

type LocateArgs = [PositionCallback, (PositionErrorCallback | null)?, PositionOptions?];

/** Holds back a request for the position. `start` makes the real request, with the arguments that it is given. */
function holdLocating(args: LocateArgs, start: (...args: LocateArgs) => void, signal?: AbortSignal): void {
  const [onPosition, onError, options] = args;
  // The prompt is over when the browser first calls back.
  const native = (): Promise<void> =>
    new Promise((resolve) => {
      const thenEnd =
        <Value>(callback: ((value: Value) => void) | null | undefined) =>
        (value: Value): void => {
          resolve();
          callback?.(value);
        };
      if (!signal?.aborted) start(thenEnd(onPosition), thenEnd(onError), options);
      else resolve();
    });
  const dismiss = (): void => {
    // Scripts cannot construct this error.
    const error = Object.create(GeolocationPositionError.prototype, {
      code: { value: GeolocationPositionError.PERMISSION_DENIED },
      message: { value: "User denied Geolocation" },
    }) as GeolocationPositionError;
    queueMicrotask(() => onError?.(error));
  };
  // The only failure is a watch that the page has cleared.
  hold({ request: requestFor("geolocation"), native, dismiss, signal }).catch(() => {});
}

function hookGeolocation(): void {
  const owner = prototypeOf("Geolocation");
  hook<LocateArgs, void>(owner, "getCurrentPosition", (native, ...args) => {
    if (typeof args[0] === "function") holdLocating(args, native);
    else native();
  });

  // A watch needs its id before the browser has been asked, so the page gets ids of our own. They start high, to stay
  // clear of the watches that began before the hooks did.
  const watches = new Map<number, { cleared: AbortController; nativeId?: number }>();
  let lastId = 1_000_000;
  hook<LocateArgs, number>(owner, "watchPosition", (native, ...args) => {
    if (typeof args[0] !== "function") return native();
    const watch: { cleared: AbortController; nativeId?: number } = { cleared: new AbortController() };
    watches.set(++lastId, watch);
    holdLocating(args, (...own) => (watch.nativeId = native(...own)), watch.cleared.signal);
    return lastId;
  });
  hook<[number], void>(owner, "clearWatch", (native, id) => {
    const watch = watches.get(id);
    watches.delete(id);
    watch?.cleared.abort();
    native(watch?.nativeId ?? id);
  });
}

export function hookPermissions(): void {
  hookGeolocation();
  hookNotifications();
  hookMedia();
  hookMethod(prototypeOf("PushManager"), "subscribe", "notifications");
  hookMethod(prototypeOf("Clipboard"), "read", "clipboard-read");
  hookMethod(prototypeOf("Clipboard"), "readText", "clipboard-read");
  hookMethod(Navigator.prototype, "requestMIDIAccess", "midi");
  hookMethod(globalThis, "getScreenDetails", "window-management", { needsGesture: true });
  hookMethod(globalThis, "queryLocalFonts", "local-fonts", { needsGesture: true, dismiss: () => [] });
  const idleDetector = Reflect.get(globalThis, "IdleDetector") as object | undefined;
  hookMethod(idleDetector, "requestPermission", "idle-detection", { needsGesture: true, dismiss: () => "denied" });
}
