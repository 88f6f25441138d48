// The Settings page: the person's config.toml as a set of forms, and their secrets.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useCall } from "./calls";
import {
  type Field,
  GROUPS,
  isSameValue,
  linesOf,
  parseValue,
  type SettingsReply,
  type Value,
  valueOf,
} from "./config";
import { call } from "./host";
import { Secrets } from "./secrets";
import { showError, showToast } from "./toast";
import { onSubmit } from "./widgets";

const MIN_TEXTAREA_ROWS = 2;
const MAX_TEXTAREA_ROWS = 8;
/** The message after saving quotes a list of up to this many items. A longer list is only counted. */
const MAX_QUOTED_ITEMS = 12;

interface FieldProps {
  field: Field;
  value: Value;
}

/** The checkbox, dropdown, text area or input for a field. It is uncontrolled, so `value` is only its initial value. */
function Control({ field, value }: FieldProps): VNode {
  const common = { id: field.key, name: field.key, "aria-describedby": field.help && `${field.key}-help` };
  if (typeof field.defaultValue === "boolean") {
    return <input {...common} type="checkbox" defaultChecked={value === true} />;
  }
  if (field.options) {
    // Preact's types lack defaultSelected, so it is passed in a spread.
    return (
      <select {...common}>
        {field.options.map((option) => (
          <option key={option} {...{ defaultSelected: option === value }}>
            {option}
          </option>
        ))}
      </select>
    );
  }
  if (Array.isArray(field.defaultValue)) {
    const lines = linesOf(value);
    const rows = Math.min(Math.max(lines.length + 1, MIN_TEXTAREA_ROWS), MAX_TEXTAREA_ROWS);
    return <textarea {...common} rows={rows} spellcheck={false} defaultValue={lines.join("\n")} />;
  }
  return <input {...common} required={field.defaultValue !== ""} defaultValue={String(value)} />;
}

function LabelledControl({ field, value }: FieldProps): VNode {
  if (typeof field.defaultValue === "boolean") {
    return (
      <label class="check">
        <Control field={field} value={value} /> {field.label}
      </label>
    );
  }
  return (
    <div class="field">
      <label for={field.key}>{field.label}</label>
      <Control field={field} value={value} />
      {field.help && <small id={`${field.key}-help`}>{field.help}</small>}
    </div>
  );
}

/** Overwrites the content of a field's control. */
function setControl(form: HTMLFormElement, field: Field, value: Value): void {
  const input = form.elements.namedItem(field.key) as HTMLInputElement;
  if (typeof field.defaultValue === "boolean") input.checked = value === true;
  else input.value = linesOf(value).join("\n");
}

function describeList(items: string[]): string {
  if (items.length === 0) return "none";
  if (items.length > MAX_QUOTED_ITEMS) return `${items.length} entries`;
  const unquoted = items.map((item) => item.replace(/^"(.*)"$/, "$1"));
  return unquoted.map((item) => `“${item}”`).join(", ");
}

/** Returns the message for a saved form. Lists are quoted item by item, to show how the person's text was split. */
function savedMessage(title: string, edited: Field[], changedElsewhere: Field[], saved: SettingsReply): string {
  const sentences = [`Saved: ${title.toLowerCase()}.`];
  for (const field of edited) {
    const value = valueOf(field, saved);
    if (Array.isArray(value)) sentences.push(`${field.label}: ${describeList(value)}.`);
  }
  if (changedElsewhere.length > 0) {
    const labels = changedElsewhere.map((field) => field.label);
    sentences.push(`Changed elsewhere, and kept: ${labels.join(", ")}.`);
  }
  return sentences.join(" ");
}

/**
 * The form for one group of settings. It sends only the edited fields, each with the value that the form showed
 * before the edit, so that the host can keep changes that were made to config.toml in the meantime.
 */
function GroupForm({ title, fields, initial }: { title: string; fields: Field[]; initial: SettingsReply }): VNode {
  const [shown, setShown] = useState(initial);
  const save = onSubmit(async (submitted, form) => {
    const oldValue = (field: Field): Value => valueOf(field, shown);
    const newValue = (field: Field): Value => parseValue(field, submitted[field.key]);
    const edited = fields.filter((field) => !isSameValue(newValue(field), oldValue(field)));
    const unedited = fields.filter((field) => !edited.includes(field));
    try {
      const saved = await call<SettingsReply>("settings", "", {
        change: Object.fromEntries(edited.map((field) => [field.key, newValue(field)])),
        shown: Object.fromEntries(edited.map((field) => [field.key, oldValue(field)])),
      });
      for (const field of fields) {
        // Do not overwrite text that the person has typed since pressing Save.
        const current = new FormData(form).get(field.key) ?? undefined;
        if (current === submitted[field.key]) setControl(form, field, valueOf(field, saved));
      }
      setShown(saved);
      const changedElsewhere = unedited.filter((field) => !isSameValue(oldValue(field), valueOf(field, saved)));
      showToast(savedMessage(title, edited, changedElsewhere, saved));
    } catch (error) {
      showError(`Not saved: ${(error as Error).message}`);
    }
  });
  return (
    <form class="card padded" aria-label={title} onSubmit={save}>
      <h2>{title}</h2>
      {fields.map((field) => (
        <LabelledControl key={field.key} field={field} value={valueOf(field, shown)} />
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

/** The Settings page. It reads config.toml once, when it opens. */
export function Settings(): VNode {
  const { reply: settings, error } = useCall<SettingsReply>("settings", "", {});
  if (!settings) return <p class="page failed">{error}</p>;
  return (
    <div class="page">
      <p class="quiet">
        Only you can change these. They hold for every profile, from the next call, and are kept in{" "}
        <span class="mono">{settings.path}</span>
      </p>
      <div class="cards">
        {Object.entries(GROUPS).map(([title, fields]) => (
          <GroupForm key={title} title={title} fields={fields} initial={settings} />
        ))}
        <Secrets />
      </div>
    </div>
  );
}
