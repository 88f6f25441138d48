// The control of one setting, with its label.

import type { VNode } from "preact";
import type { Field } from "./config";
import { LabelledField } from "./widgets";

const MIN_TEXTAREA_ROWS = 2;
const MAX_TEXTAREA_ROWS = 8;

interface SettingFieldProps {
  field: Field;
  text: string;
  /** What is wrong with the text, if anything. */
  error: string | undefined;
  onEdit: (text: string) => void;
}

export function SettingField({ field, text, error, onEdit }: SettingFieldProps): VNode {
  if (typeof field.defaultValue === "boolean") {
    return (
      <label class="check">
        <input
          type="checkbox"
          name={field.key}
          checked={text === "true"}
          onChange={(event) => onEdit(String(event.currentTarget.checked))}
        />{" "}
        {field.label}
      </label>
    );
  }
  const renderControl = (described: object): VNode => {
    const onInput = (event: Event): void => onEdit((event.currentTarget as HTMLInputElement).value);
    const common = { ...described, name: field.key, value: text, onInput };
    if (field.options) {
      return (
        <select {...common}>
          {field.options.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      );
    }
    if (Array.isArray(field.defaultValue)) {
      const rows = Math.min(Math.max(text.split("\n").length + 1, MIN_TEXTAREA_ROWS), MAX_TEXTAREA_ROWS);
      return <textarea {...common} rows={rows} spellcheck={false} />;
    }
    // An input of the type "number" would drop a decimal comma without a word, and turn 1,5 into 15.
    const inputMode = field.range && (field.range.isWhole ? "numeric" : "decimal");
    const isShort = Boolean(field.range ?? field.isDuration);
    return <input {...common} class={isShort ? "short" : undefined} inputMode={inputMode} autocomplete="off" />;
  };
  return <LabelledField id={field.key} label={field.label} help={field.help} error={error} control={renderControl} />;
}
