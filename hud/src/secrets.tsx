// The form on the Settings page that lists, stores and deletes secrets. The host never sends a secret's value back.

import type { VNode } from "preact";
import { tryCall, useCall } from "./calls";
import { call, CallError } from "./host";
import { showError, showToast } from "./toast";
import { IconButton, onSubmit } from "./widgets";

interface Secret {
  name: string;
  /** The sites on which the secret may be entered. */
  origins: string[];
  /** True if the value is an authenticator's key, from which one-time codes are made. */
  totp?: boolean;
}

/** Stores a secret, and reports whether that succeeded. If the name is taken, the person must confirm first. */
async function storeSecret(secret: object): Promise<boolean> {
  try {
    await call("set_secret", "", secret);
    return true;
  } catch (error) {
    const { message } = error as Error;
    const wouldReplace = error instanceof CallError && error.code === "HUMAN_REQUIRED";
    if (!wouldReplace) {
      showError(message);
      return false;
    }
    const sentence = message.replace(/^t/, "T");
    if (!confirm(`${sentence}. Replace it? Its value cannot be brought back.`)) return false;
    return tryCall("set_secret", "", { ...secret, replace: true });
  }
}

function describe({ origins, totp }: Secret): string {
  const facts = totp ? [...origins, "one-time codes"] : origins;
  return facts.join(" · ");
}

/** The list of secrets, and the fields for a new secret. */
export function Secrets(): VNode {
  const { reply, error, reload } = useCall<{ secrets: Secret[] }>("list_secrets", "", {});
  const store = onSubmit(async ({ name, origins = "", value, totp }, form) => {
    const secret = { name: name?.trim(), origins: [origins], value, totp: totp !== undefined };
    if (await storeSecret(secret)) {
      form.reset();
      showToast(`Stored the secret ${secret.name}.`);
    }
    reload();
  });
  const remove = (name: string): void => {
    if (confirm(`Delete the secret ${name}?`)) void tryCall("delete_secret", "", { name }).then(reload);
  };
  return (
    <form class="card padded" aria-labelledby="secrets" onSubmit={store}>
      <h2 id="secrets">Secrets</h2>
      <p class="quiet">{error || "An agent can enter one on its sites, by its name, but never sees it."}</p>
      <ul class="items">
        {reply?.secrets.map((secret) => (
          <li key={secret.name}>
            <div>
              <strong>{secret.name}</strong>
              <span class="quiet">{describe(secret)}</span>
            </div>
            <IconButton icon="trash" label={`Delete ${secret.name}`} onClick={() => remove(secret.name)} />
          </li>
        ))}
      </ul>
      <label class="field">
        Name <input name="name" required autocomplete="off" />
      </label>
      <label class="field">
        Sites <input name="origins" required autocomplete="off" placeholder="https://shop.example" />
      </label>
      <label class="field">
        Value <input name="value" type="password" required autocomplete="new-password" />
      </label>
      <label class="check">
        <input name="totp" type="checkbox" /> It is an authenticator's key
      </label>
      <button>Store the secret</button>
    </form>
  );
}
