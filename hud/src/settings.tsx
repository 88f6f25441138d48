// The Settings page: the person's config.toml as a set of forms, and their secrets.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useCall } from "./calls";
import { type Field, GROUPS, isSameValue, type SettingsReply, type Value, valueOf } from "./config";
import { useDraft } from "./drafts";
import { readText, textOf } from "./fieldtext";
import { call, explain } from "./host";
import { useMistakes } from "./mistakes";
import { Secrets } from "./secrets";
import { SettingField } from "./settingfield";
import { Empty, onSubmit } from "./widgets";

/** The message after saving quotes a list of up to this many items. A longer list is only counted. */
const MAX_QUOTED_ITEMS = 12;

/** An unsaved change of one setting. */
interface Edit {
  text: string;
  /** The value that the form showed before the change. */
  shown: Value;
}

/** The edits of a form, by their settings' keys. */
type Edits = Record<string, Edit>;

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

/** Reads a form's edits. It returns the values that have changed and the mistakes, both by their settings' keys. */
function readEdits(fields: Field[], edits: Edits): { change: Record<string, Value>; mistakes: Record<string, string> } {
  const change: Record<string, Value> = {};
  const mistakes: Record<string, string> = {};
  for (const field of fields) {
    const edit = edits[field.key];
    if (!edit) continue;
    const reading = readText(field, edit.text);
    if ("mistake" in reading) mistakes[field.key] = reading.mistake;
    else if (!isSameValue(reading.value, edit.shown)) change[field.key] = reading.value;
  }
  return { change, mistakes };
}

/** Returns the edits that remain after saving: those that the person has made since pressing Save. */
function editsSince(sent: Edits, current: Edits, fields: Field[], saved: SettingsReply): Edits {
  const remaining: Edits = {};
  for (const field of fields) {
    const edit = current[field.key];
    const wasSent = field.key in sent;
    if (!edit || edit === sent[field.key]) continue;
    remaining[field.key] = wasSent ? { text: edit.text, shown: valueOf(field, saved) } : edit;
  }
  return remaining;
}

/**
 * The form for one group of settings. It sends only the edited fields, each with the value that the form showed
 * before the edit, so that the host can keep changes that were made to config.toml in the meantime.
 */
function GroupForm({ title, fields, initial }: { title: string; fields: Field[]; initial: SettingsReply }): VNode {
  const [settings, setSettings] = useState(initial);
  const [edits, changeEdits] = useDraft<Edits>(`settings ${title}`, {});
  const [outcome, setOutcome] = useState("");
  const mistakes = useMistakes();

  const edit = (field: Field, text: string): void => {
    changeEdits((old) => ({ ...old, [field.key]: { text, shown: old[field.key]?.shown ?? valueOf(field, settings) } }));
    mistakes.clear(field.key);
    setOutcome("");
  };
  const save = onSubmit(async (_, form) => {
    const { change, mistakes: found } = readEdits(fields, edits);
    setOutcome("");
    mistakes.show(form, found);
    if (Object.keys(found).length > 0) return;
    const edited = fields.filter((field) => field.key in change);
    try {
      const shown = Object.fromEntries(edited.map(({ key }) => [key, edits[key]?.shown]));
      const saved = await call<SettingsReply>("settings", "", { change, shown });
      const hasChangedElsewhere = (field: Field): boolean =>
        !edited.includes(field) && !isSameValue(valueOf(field, settings), valueOf(field, saved));
      changeEdits((current) => editsSince(edits, current, fields, saved));
      setSettings(saved);
      setOutcome(savedMessage(title, edited, fields.filter(hasChangedElsewhere), saved));
    } catch (error) {
      mistakes.showRefusal(form, error, explain(error));
    }
  });

  const isUnsaved = Object.values(edits).some(({ text, shown }) => text !== textOf(shown));
  return (
    <form class="card padded" aria-label={title} onSubmit={save}>
      <h2>{title}</h2>
      {fields.map((field) => (
        <SettingField
          key={field.key}
          field={field}
          text={edits[field.key]?.text ?? textOf(valueOf(field, settings))}
          error={mistakes.byField[field.key]}
          onEdit={(text) => edit(field, text)}
        />
      ))}
      {title === "Memory" && (
        <p class="quiet">
          {settings.model
            ? `Search by meaning uses ${settings.model}.`
            : "Search is by words alone. gw-model pull adds search by meaning."}
        </p>
      )}
      <div class="row">
        <button class={isUnsaved ? "primary" : undefined}>Save</button>
        <small role="status" class={mistakes.ofForm ? "failed" : undefined}>
          {mistakes.ofForm || outcome || (isUnsaved ? "Not saved yet." : "")}
        </small>
      </div>
    </form>
  );
}

/** The Settings page. It reads config.toml when it opens. `trouble` is why the host cannot use that file, if so. */
export function Settings({ trouble }: { trouble: string | undefined }): VNode {
  const { reply: settings, error, reload } = useCall<SettingsReply>("settings", "", {});
  // The person may be repairing the file in an editor.
  useEffect(() => {
    if (error) reload();
  }, [trouble]);
  if (!settings) return <div class="page">{error && <Empty title="The settings cannot be shown">{error}</Empty>}</div>;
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
