// The person's config.toml as a form, and their secrets.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call, CallError } from "./host";
import { attempt, IconButton, onSubmit, toast, useCall } from "./parts";

type Value = string | number | boolean | string[];

interface Field {
  key: string;
  label: string;
  /** Its type says what kind of field it is. */
  usual: Value;
  help?: string;
  options?: string[];
}

export interface Stored {
  path: string;
  values: Record<string, Value>;
  model: string;
  clients: { client: string; place: string; configuration: string }[];
}

const MOST_ROWS = 8;
const MOST_READ_BACK = 12;

const permission = (name: string, label: string): Field => ({
  key: `switches.${name}`,
  label,
  usual: "allow",
  options: ["allow", "confirm", "deny"],
});

const service = (table: string, options: string[], help: string): Field[] => [
  { key: `${table}.backend`, label: `Back end for ${table}`, usual: options[0] ?? "", options, help },
  { key: `${table}.model`, label: `Model for ${table}`, usual: "" },
  { key: `${table}.url`, label: `Server for ${table}`, usual: "", help: "Empty for the maker's own." },
  {
    key: `${table}.key_file`,
    label: `File with the key for ${table}`,
    usual: "",
    help: "Empty for the maker's usual variable.",
  },
];

const GROUPS: Record<string, Field[]> = {
  Sites: [
    {
      key: "domains.allow",
      label: "Allowed domains",
      usual: [],
      help: "One on each line. If there are any, all else is denied.",
    },
    { key: "domains.deny", label: "Denied domains", usual: [], help: "example.com covers all under it." },
    { key: "domains.allow_link_local", label: "Allow link-local addresses", usual: false },
  ],
  "What agents may do": [
    permission("evaluation", "Run scripts"),
    permission("uploads", "Upload files"),
    permission("downloads", "Download files"),
    permission("recording", "Record videos and HAR files"),
    {
      key: "folders",
      label: "More folders for files",
      usual: [],
      help: "Absolute paths, besides an agent's own folder.",
    },
  ],
  "Ask me first": [
    {
      key: "confirm.controls",
      label: "Controls with these words",
      usual: [],
      help: "One on each line, or with commas: pay, place order, delete*",
    },
    { key: "confirm.domains", label: "Any input on these domains", usual: [] },
    { key: "confirm.tools", label: "These tools", usual: [], help: "Such as context_export" },
  ],
  "Pace and recording": [
    {
      key: "pace",
      label: "Pace of input",
      usual: "instant",
      options: ["instant", "human"],
      help: "At a human pace you can follow the pointer and the typing.",
    },
    { key: "recording.interval", label: "Time between a timelapse's frames", usual: "1s" },
    { key: "recording.fps", label: "Frames a second when played", usual: 15 },
    { key: "idle_stop", label: "Stop an idle headless browser after", usual: "30m", help: "0 for never." },
  ],
  Memory: [
    { key: "memory.enabled", label: "Remember what agents read", usual: true },
    { key: "memory.exclude", label: "Never remember these domains", usual: [] },
  ],
  "The extension's terminal": [
    { key: "terminal.enabled", label: "Offer a terminal in the side panel", usual: false },
    {
      key: "terminal.command",
      label: "Program and its arguments",
      usual: [],
      help: "One on each line, such as claude. By default your shell.",
    },
  ],
  "Decision model": service(
    "decide",
    ["auto", "builtin", "local", "typesafe", "openai"],
    "The last two are sent what pages say.",
  ),
  Tasks: [
    ...service("tasks", ["none", "anthropic", "openai"], "It is sent what a task reads."),
    { key: "tasks.max_steps", label: "Steps for each message", usual: 50 },
    { key: "tasks.max_tokens", label: "Tokens for each message", usual: 1_000_000 },
  ],
  "Injection classifier": [
    { key: "injection.enabled", label: "Score the text of pages", usual: false },
    {
      key: "injection.model",
      label: "Classifier",
      usual: "",
      help: "A folder, or a name that gw-model pull --classifier has fetched.",
    },
    { key: "injection.log", label: "Log from", usual: 0.4 },
    { key: "injection.warn", label: "Warn from", usual: 0.75 },
    { key: "injection.withhold", label: "Withhold from", usual: 0.92 },
  ],
};

function valueOf(field: Field, { values }: Stored): Value {
  const value = values[field.key] ?? field.usual;
  // A switch may be written as true or false.
  return field.options ? ({ true: "allow", false: "deny" }[String(value)] ?? String(value).toLowerCase()) : value;
}

function parse({ usual }: Field, typed: string | undefined): Value {
  if (typeof usual === "boolean") return typed !== undefined;
  const text = (typed ?? "").trim();
  return Array.isArray(usual)
    ? text.split(/\s*\n\s*/).filter(Boolean)
    : typeof usual === "number"
      ? Number(text)
      : text;
}

/** Puts a value in a field of a form, in place of what was typed. */
function display(form: HTMLFormElement, field: Field, value: Value): void {
  const input = form.elements.namedItem(field.key) as HTMLInputElement;
  if (typeof field.usual === "boolean") input.checked = value === true;
  else input.value = [value].flat().join("\n");
}

function Input({ field, value }: { field: Field; value: Value }): VNode {
  const common = { id: field.key, name: field.key, "aria-describedby": field.help && `${field.key}-help` };
  if (typeof field.usual === "boolean") {
    return (
      <label class="check">
        <input {...common} type="checkbox" defaultChecked={value === true} /> {field.label}
      </label>
    );
  }
  return (
    <div class="field">
      <label for={field.key}>{field.label}</label>
      {field.options ? (
        <select {...common}>
          {field.options.map((option) => (
            <option key={option} {...{ defaultSelected: option === value }}>
              {option}
            </option>
          ))}
        </select>
      ) : Array.isArray(field.usual) ? (
        <textarea
          {...common}
          rows={Math.min(Math.max([value].flat().length + 1, 2), MOST_ROWS)}
          spellcheck={false}
          defaultValue={[value].flat().join("\n")}
        />
      ) : (
        <input {...common} required={field.usual !== ""} defaultValue={String(value)} />
      )}
      {field.help && <small id={`${field.key}-help`}>{field.help}</small>}
    </div>
  );
}

/** Stores a secret, and asks first if it would replace another. It reports whether the secret was stored. */
async function storeSecret(secret: object): Promise<boolean> {
  try {
    await call("set_secret", "", secret);
    return true;
  } catch (error) {
    const { message } = error as Error;
    if (error instanceof CallError && error.code === "HUMAN_REQUIRED") {
      const question = `${message.replace(/^t/, "T")}. Replace it? Its value cannot be brought back.`;
      return confirm(question) && attempt("set_secret", "", { ...secret, replace: true });
    }
    toast(message, true);
    return false;
  }
}

function Secrets(): VNode {
  const [got, failure, again] = useCall<{ secrets: { name: string; origins: string[]; totp?: boolean }[] }>(
    "list_secrets",
    "",
    {},
  );
  const store = onSubmit(async ({ name, origins = "", value, totp }, form) => {
    const secret = { name: name?.trim(), origins: [origins], value, totp: totp !== undefined };
    if (await storeSecret(secret)) {
      form.reset();
      toast(`Stored the secret ${secret.name}.`);
    }
    again();
  });
  return (
    <form class="card padded" aria-labelledby="secrets" onSubmit={store}>
      <h2 id="secrets">Secrets</h2>
      <p class="quiet">{failure || "An agent can enter one on its sites, by its name, but never sees it."}</p>
      <ul class="items">
        {got?.secrets.map(({ name, origins, totp }) => (
          <li key={name}>
            <div>
              <strong>{name}</strong>
              <span class="quiet">{[...origins, ...(totp ? ["one-time codes"] : [])].join(" · ")}</span>
            </div>
            <IconButton
              icon="trash"
              label={`Delete ${name}`}
              onClick={() =>
                confirm(`Delete the secret ${name}?`) && void attempt("delete_secret", "", { name }).then(again)
              }
            />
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

const isSame = (a: Value, b: Value): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Says what was saved. Lists are read back item by item, so that the person sees how their text was understood. */
function savedMessage(title: string, changed: Field[], untouched: Field[], before: Stored, after: Stored): string {
  const sentences = [`Saved: ${title.toLowerCase()}.`];
  for (const field of changed) {
    const value = valueOf(field, after);
    if (!Array.isArray(value)) continue;
    const items = value.map((item) => `“${item.replace(/^"(.*)"$/, "$1")}”`);
    const listed = items.length > MOST_READ_BACK ? `${items.length} entries` : items.join(", ");
    sentences.push(`${field.label}: ${listed || "none"}.`);
  }
  const outdated = untouched.filter((field) => !isSame(valueOf(field, before), valueOf(field, after)));
  if (outdated.length > 0)
    sentences.push(`Changed elsewhere, and kept: ${outdated.map((field) => field.label).join(", ")}.`);
  return sentences.join(" ");
}

/** One form. It sends only what was edited, with what it had shown, so that the host can keep changes made elsewhere. */
function Group({ title, fields, initial }: { title: string; fields: Field[]; initial: Stored }): VNode {
  const [shown, setShown] = useState(initial);
  const save = onSubmit(async (typed, form) => {
    const edited = (field: Field): Value => parse(field, typed[field.key]);
    const changed = fields.filter((field) => !isSame(edited(field), valueOf(field, shown)));
    const untouched = fields.filter((field) => !changed.includes(field));
    try {
      const saved = await call<Stored>("settings", "", {
        change: Object.fromEntries(changed.map((field) => [field.key, edited(field)])),
        shown: Object.fromEntries(changed.map((field) => [field.key, valueOf(field, shown)])),
      });
      for (const field of fields) {
        // What the person has typed since pressing Save stays.
        const isAsSent = (new FormData(form).get(field.key) ?? undefined) === typed[field.key];
        if (isAsSent) display(form, field, valueOf(field, saved));
      }
      setShown(saved);
      toast(savedMessage(title, changed, untouched, shown, saved));
    } catch (error) {
      toast(`Not saved: ${(error as Error).message}`, true);
    }
  });
  return (
    <form class="card padded" aria-label={title} onSubmit={save}>
      <h2>{title}</h2>
      {fields.map((field) => (
        <Input key={field.key} field={field} value={valueOf(field, shown)} />
      ))}
      {title === "Memory" && (
        <p class="quiet">
          {shown.model
            ? `Search by meaning uses ${shown.model}.`
            : "Search is by words alone. gw-model pull adds search by meaning."}
        </p>
      )}
      <button>Save</button>
    </form>
  );
}

export function Settings(): VNode {
  const [stored, failure] = useCall<Stored>("settings", "", {});
  if (!stored) return <p class="page failed">{failure}</p>;
  return (
    <div class="page">
      <p class="quiet">
        Only you can change these. They hold for every profile, from the next call, and are kept in{" "}
        <span class="mono">{stored.path}</span>
      </p>
      <div class="cards">
        {Object.entries(GROUPS).map(([title, fields]) => (
          <Group key={title} title={title} fields={fields} initial={stored} />
        ))}
        <Secrets />
      </div>
    </div>
  );
}
