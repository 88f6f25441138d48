// Sends every way of passing the browser's certificate warning to the host: its link, its typed phrase, and scripts.
//
// All of them end in the `proceed` method of the warning page's controller. The browser's own method would store an
// exception in the profile, for every session and every port of the host. So it is never called: the host accepts the
// certificate for one session and one origin, and the page is loaded again.

import { hold } from "./channel";

type Controller = Record<string, (...args: unknown[]) => unknown>;

async function reload(): Promise<void> {
  location.reload();
}

export function hookCertificateWarning(): void {
  if (location.protocol !== "chrome-error:") return;

  // Warnings of other kinds have the same controller, and are left as they are.
  let isCertificateWarning = true;
  const noteKind = (): void => {
    isCertificateWarning = document.body.classList.contains("ssl");
  };
  addEventListener("load", noteKind, { once: true });

  const name = "certificateErrorPageController";
  let controller = Reflect.get(globalThis, name) as Controller | undefined;
  const call = (method: string, args: unknown[]): unknown => {
    if (method !== "proceed" || !isCertificateWarning) return controller?.[method]?.(...args);
    // Without a host, loading the page again brings the warning back without this hook.
    return void hold({ request: { kind: "certificate-warning" }, native: reload, dismiss: () => {} });
  };
  const guarded = new Proxy(
    {},
    {
      get:
        (_, method: string) =>
        (...args: unknown[]) =>
          call(method, args),
    },
  );
  Object.defineProperty(globalThis, name, {
    configurable: false,
    get: () => controller && guarded,
    set(installed: Controller) {
      controller ??= installed;
    },
  });
}
