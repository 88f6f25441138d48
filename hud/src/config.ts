// The settings of config.toml that the HUD can edit.

/** The value of one setting. */
export type Value = string | number | boolean | string[];

/** The numbers that a setting takes. */
export interface NumberRange {
  min: number;
  max?: number;
  isWhole: boolean;
}

/** A setting, as its form shows it. */
export interface Field {
  /** The setting's dotted name in config.toml. */
  key: string;
  label: string;
  /** Applies if config.toml omits the setting. Its type also selects the control: checkbox, text area or input. */
  defaultValue: Value;
  help?: string;
  /** The allowed values, if the control is a dropdown. */
  options?: string[];
  /** Set for a number. */
  range?: NumberRange;
  isDuration?: boolean;
}

/** The host's reply to the "settings" call. */
export interface SettingsReply {
  /** The location of config.toml. */
  path: string;
  /** The settings in the file, by dotted name. */
  values: Record<string, Value>;
  /** The name of the embedding model, or "" if none is installed. */
  model: string;
}

const COUNT: NumberRange = { min: 1, isWhole: true };

/** Returns the field for the classifier's score from which something happens. */
function thresholdField(name: string, label: string, defaultValue: number): Field {
  return { key: `injection.${name}`, label, defaultValue, range: { min: 0, max: 1, isWhole: false } };
}

/** Returns the field for a switch, which lets agents do something always, after a confirmation, or never. */
function permissionField(name: string, label: string): Field {
  return { key: `switches.${name}`, label, defaultValue: "allow", options: ["allow", "confirm", "deny"] };
}

/** Returns the fields of a config.toml table that selects a model service. The first back end is the default. */
function serviceFields(table: string, backends: string[], help: string): Field[] {
  return [
    {
      key: `${table}.backend`,
      label: `Back end for ${table}`,
      defaultValue: backends[0] ?? "",
      options: backends,
      help,
    },
    { key: `${table}.model`, label: `Model for ${table}`, defaultValue: "" },
    { key: `${table}.url`, label: `Server for ${table}`, defaultValue: "", help: "Empty for the maker's own." },
    {
      key: `${table}.key_file`,
      label: `File with the key for ${table}`,
      defaultValue: "",
      help: "Empty for the maker's usual variable.",
    },
  ];
}

/** The fields of each form on the Settings page, by the form's title. */
export const GROUPS: Record<string, Field[]> = {
  Sites: [
    {
      key: "domains.allow",
      label: "Allowed domains",
      defaultValue: [],
      help: "One on each line. If there are any, all else is denied.",
    },
    { key: "domains.deny", label: "Denied domains", defaultValue: [], help: "example.com covers all under it." },
    { key: "domains.allow_link_local", label: "Allow link-local addresses", defaultValue: false },
  ],
  "What agents may do": [
    permissionField("evaluation", "Run scripts"),
    permissionField("uploads", "Upload files"),
    permissionField("downloads", "Download files"),
    permissionField("recording", "Record videos and HAR files"),
    {
      key: "folders",
      label: "More folders for files",
      defaultValue: [],
      help: "Absolute paths, besides an agent's own folder.",
    },
  ],
  "Ask me first": [
    {
      key: "confirm.controls",
      label: "Controls with these words",
      defaultValue: [],
      help: "One on each line, or with commas: pay, place order, delete*",
    },
    { key: "confirm.domains", label: "Any input on these domains", defaultValue: [] },
    { key: "confirm.tools", label: "These tools", defaultValue: [], help: "Such as context_export" },
  ],
  "Pace and recording": [
    {
      key: "pace",
      label: "Pace of input",
      defaultValue: "instant",
      options: ["instant", "human"],
      help: "At a human pace you can follow the pointer and the typing.",
    },
    {
      key: "recording.interval",
      label: "Time between a timelapse's frames",
      defaultValue: "1s",
      isDuration: true,
      help: "Such as 500ms or 5s.",
    },
    { key: "recording.fps", label: "Frames a second when played", defaultValue: 15, range: { ...COUNT, max: 60 } },
    {
      key: "idle_stop",
      label: "Stop an idle headless browser after",
      defaultValue: "30m",
      isDuration: true,
      help: "Such as 30m or 2h, or 0 for never.",
    },
  ],
  Memory: [
    { key: "memory.enabled", label: "Remember what agents read", defaultValue: true },
    { key: "memory.exclude", label: "Never remember these domains", defaultValue: [] },
  ],
  "The extension's terminal": [
    { key: "terminal.enabled", label: "Offer a terminal in the side panel", defaultValue: false },
    {
      key: "terminal.command",
      label: "Program and its arguments",
      defaultValue: [],
      help: "One on each line, such as claude. By default your shell.",
    },
  ],
  "Decision model": serviceFields(
    "decide",
    ["auto", "builtin", "local", "typesafe", "openai"],
    "The last two are sent what pages say.",
  ),
  Tasks: [
    ...serviceFields("tasks", ["none", "anthropic", "openai"], "It is sent what a task reads."),
    { key: "tasks.max_steps", label: "Steps for each message", defaultValue: 50, range: COUNT },
    { key: "tasks.max_tokens", label: "Tokens for each message", defaultValue: 1_000_000, range: COUNT },
  ],
  "Injection classifier": [
    { key: "injection.enabled", label: "Score the text of pages", defaultValue: false },
    {
      key: "injection.model",
      label: "Classifier",
      defaultValue: "",
      help: "A folder, or a name that gw-model pull --classifier has fetched.",
    },
    thresholdField("log", "Log from a score of", 0.4),
    thresholdField("warn", "Warn from a score of", 0.75),
    thresholdField("withhold", "Withhold from a score of", 0.92),
  ],
};

/** Returns a field's value in config.toml, or its default. For a dropdown, the result is spelled like an option. */
export function valueOf(field: Field, settings: SettingsReply): Value {
  const value = settings.values[field.key] ?? field.defaultValue;
  if (!field.options) return value;
  // In config.toml, a switch may also be written as true or false.
  const text = String(value);
  if (text === "true") return "allow";
  if (text === "false") return "deny";
  return text.toLowerCase();
}

/** Reports whether two values are equal. Lists are compared item by item. */
export function isSameValue(a: Value, b: Value): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
