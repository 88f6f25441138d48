// The methods with which the host audits a document. The audit itself is a separate bundle (audit/main.ts), which the
// host loads into this world on first use. These methods lend it what only the page script knows.

import type { Auditor, Services } from "../audit/services";
import { isShown } from "../dom/look";
import { queryAll } from "../dom/query";
import { truncate } from "../dom/text";
import { frameIds, seenRoots } from "../dom/tree";
import { markText, refOf, withRefs } from "../marks/refs";
import { itemAt } from "../semantics/items";
import { CONTROLS } from "../semantics/roles";
import { collectItems } from "../view/collect";

const MAX_NAME_LENGTH = 40;

function markAt(el: Element): string {
  const item = itemAt(el);
  return item ? markText(refOf(item), { role: item.role, name: truncate(item.name, MAX_NAME_LENGTH) }) : "";
}

const services: Services = {
  roots: seenRoots,
  isShown,
  frameIdOf: (el) => frameIds.get(el) ?? "",
  controls: () => collectItems().filter((item) => CONTROLS.has(item.role)),
  marksOf: (elements) => withRefs(() => elements.map((el) => (el ? markAt(el) : ""))),
};

export const auditMethods = {
  /** Finds the document's shadow roots, and reports whether the audit's bundle has been loaded. */
  prepareAudit(): boolean {
    queryAll(":root");
    return Object.hasOwn(globalThis, "gatewayAudit");
  },
  audit(step: keyof Auditor, request: never): unknown {
    const auditor = Reflect.get(globalThis, "gatewayAudit") as Auditor;
    return auditor[step](request, services);
  },
};
