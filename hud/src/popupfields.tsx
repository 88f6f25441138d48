// The controls inside a pop-up, for each kind of pop-up. The control named "value" holds the choice.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Calendar } from "./calendar";
import { describeNeed, FileField } from "./files";
import type { Popup, PopupOption } from "./types";

const MAX_LIST_ROWS = 12;

interface FieldProps {
  popup: Popup;
  /** Ends the pop-up with a value, or without one cancels it. */
  onEnd: (value?: string) => void;
}

/** Splits options into runs that are in the same group. Each option comes with its position in the whole list. */
function groupsOf(options: PopupOption[]): { group: string; members: [number, PopupOption][] }[] {
  const runs: ReturnType<typeof groupsOf> = [];
  for (const [position, option] of options.entries()) {
    if (runs.at(-1)?.group !== option.group) runs.push({ group: option.group, members: [] });
    runs.at(-1)?.members.push([position, option]);
  }
  return runs;
}

/** A list box, in which the person's browser provides the arrow keys and the search by typing. */
function OptionList({ popup, onEnd }: FieldProps): VNode {
  const list = useRef<HTMLSelectElement>(null);
  const isMovedByKey = useRef(false);
  useLayoutEffect(() => {
    if (list.current) list.current.selectedIndex = Number(popup.value);
  }, []);
  const choose = (): void => onEnd(list.current?.value || undefined);
  const onKeyDown = (event: KeyboardEvent): void => {
    isMovedByKey.current = true;
    if (event.key !== "Enter" && event.key !== "Tab") return;
    event.preventDefault();
    choose();
  };
  const options = popup.options ?? [];
  const groups = groupsOf(options);
  const rows = options.length + groups.filter(({ group }) => group).length;
  return (
    <select
      ref={list}
      name="value"
      aria-label={popup.label || "Options"}
      // With a size of 1 it would be a dropdown itself.
      size={Math.min(Math.max(rows, 2), MAX_LIST_ROWS)}
      onKeyDown={onKeyDown}
      onKeyUp={() => (isMovedByKey.current = false)}
      onChange={() => isMovedByKey.current || choose()}
      onClick={(event) => (event.target as Element).matches("option:enabled") && choose()}
    >
      {groups.map(({ group, members }, i) => {
        const entries = members.map(([position, { label, disabled }]) => (
          <option key={position} value={position} disabled={disabled}>
            {label}
          </option>
        ));
        if (!group) return entries;
        return (
          <optgroup key={i} label={group}>
            {entries}
          </optgroup>
        );
      })}
    </select>
  );
}

/** A swatch, which opens the colour picker of the person's browser, and the colour's code. */
function ColourFields({ popup }: { popup: Popup }): VNode {
  const [code, setCode] = useState(popup.value);
  const onInput = (event: Event): void => setCode((event.currentTarget as HTMLInputElement).value);
  const isComplete = /^#[\da-f]{6}$/i.test(code);
  return (
    <div class="row">
      <input type="color" aria-label="Colour" value={isComplete ? code : popup.value} onInput={onInput} />
      <input
        name="value"
        class="mono"
        aria-label="Colour code"
        title="A code such as #336699"
        size={8}
        required
        pattern="#[0-9a-fA-F]{6}"
        value={code}
        onInput={onInput}
      />
    </div>
  );
}

/** An input of the same type and limits as the page's, with a calendar if its value has a day. */
function DateFields({ popup: { kind, label, value, min = "", max = "", step } }: { popup: Popup }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const dayOf = (text: string): string => text.split("T")[0] ?? "";
  const [selected, setSelected] = useState(dayOf(value));
  const pick = (day: string): void => {
    const field = input.current;
    if (!field) return;
    setSelected(day);
    field.value = kind === "date" ? day : `${day}T${field.value.split("T")[1] ?? "00:00"}`;
    if (kind === "date") field.form?.requestSubmit();
    else field.focus();
  };
  // Preact's types allow only a literal type here.
  const attributes: object = { type: kind, min, max, step };
  return (
    <>
      <input
        ref={input}
        {...attributes}
        name="value"
        aria-label={label || "Value"}
        defaultValue={value}
        onInput={(event) => setSelected(dayOf(event.currentTarget.value))}
      />
      {kind.startsWith("date") && (
        <Calendar key={selected} selected={selected} min={dayOf(min)} max={dayOf(max)} onPick={pick} />
      )}
    </>
  );
}

function titleOf({ kind, label, takes }: Popup): string {
  if (takes) return `The page asks for ${describeNeed(takes)}`;
  return label || (kind === "color" ? "Colour" : "Date or time");
}

export function PopupFields({ popup, onEnd }: FieldProps): VNode {
  if (popup.kind === "select") return <OptionList popup={popup} onEnd={onEnd} />;
  const renderField = (): VNode => {
    if (popup.takes) return <FileField takes={popup.takes} />;
    return popup.kind === "color" ? <ColourFields popup={popup} /> : <DateFields popup={popup} />;
  };
  return (
    <>
      <strong>{titleOf(popup)}</strong>
      {renderField()}
      <div class="controls">
        {!popup.takes && <button class="primary">OK</button>}
        <button type="button" onClick={() => onEnd()}>
          Cancel
        </button>
      </div>
    </>
  );
}
