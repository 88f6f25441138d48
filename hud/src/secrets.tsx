// The form on the Settings page that lists, stores and deletes secrets. The host never sends a secret's value back.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { tryCall, useCall } from "./calls";
import { useDraft } from "./drafts";
import { call, CallError, explain } from "./host";
import { useMistakes } from "./mistakes";
import { IconButton, LabelledField, onSubmit } from "./widgets";

interface Secret {
  name: string;
  /** The sites on which the secret may be entered. */
  origins: string[];
  /** True if the value is an authenticator's key, from which one-time codes are made. */
  totp?: boolean;
}

const EMPTY_FORM = { name: "", origins: "", value: "", totp: false };

/** Stores a secret. If the name is taken, the person must confirm first, and it returns false if they do not. */
async function storeSecret(secret: object): Promise<boolean> {
  try {
    await call("set_secret", "", secret);
  } catch (error) {
    const wouldReplace = error instanceof CallError && error.failure.code === "HUMAN_REQUIRED";
    if (!wouldReplace) throw error;
    if (!confirm(`${explain(error)} Replace it? Its value cannot be brought back.`)) return false;
    await call("set_secret", "", { ...secret, replace: true });
  }
  return true;
}

function describe({ origins, totp }: Secret): string {
  const facts = totp ? [...origins, "one-time codes"] : origins;
  return facts.join(" · ");
}

/** The list of secrets, and the fields for a new secret. */
export function Secrets(): VNode {
  const { reply, error, reload } = useCall<{ secrets: Secret[] }>("list_secrets", "", {});
  const [draft, changeDraft] = useDraft("secret", EMPTY_FORM);
  const [storedName, setStoredName] = useState("");
  const mistakes = useMistakes();
  const store = onSubmit(async (_, form) => {
    const name = draft.name.trim();
    mistakes.show(form, {});
    setStoredName("");
    try {
      if (!(await storeSecret({ ...draft, name, origins: [draft.origins] }))) return;
      changeDraft(() => EMPTY_FORM);
      setStoredName(name);
      reload();
    } catch (refusal) {
      mistakes.showRefusal(form, refusal, explain(refusal, true));
    }
  });
  const renderField = (name: "name" | "origins" | "value", label: string, attributes: object): VNode => {
    const onInput = (event: Event): void => {
      const { value } = event.currentTarget as HTMLInputElement;
      changeDraft((old) => ({ ...old, [name]: value }));
      mistakes.clear(name);
    };
    const control = (described: object): VNode => (
      <input
        name={name}
        required
        autocomplete="off"
        value={draft[name]}
        onInput={onInput}
        {...described}
        {...attributes}
      />
    );
    return <LabelledField id={`secret-${name}`} label={label} error={mistakes.byField[name]} control={control} />;
  };
  const stored = reply?.secrets.find(({ name }) => name === storedName);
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
      {renderField("name", "Name", {})}
      {renderField("origins", "Sites", { placeholder: "https://shop.example" })}
      {renderField("value", "Value", { type: "password", autocomplete: "new-password" })}
      <label class="check">
        <input
          name="totp"
          type="checkbox"
          checked={draft.totp}
          onChange={({ currentTarget: { checked } }) => changeDraft((old) => ({ ...old, totp: checked }))}
        />{" "}
        It is an authenticator's key
      </label>
      <div class="row">
        <button>Store the secret</button>
        <small role="status" class={mistakes.ofForm ? "failed" : undefined}>
          {mistakes.ofForm || (stored && `Stored the secret ${stored.name}, for ${stored.origins.join(", ")}.`)}
        </small>
      </div>
    </form>
  );
}
