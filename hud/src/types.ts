// The messages that the host sends. Their Go types are in bridge/host/hudserver/state.go and
// bridge/person/handoff/timeline.go. Times are in Unix milliseconds.

/** The error of a failed call. */
export interface Failure {
  code: string;
  message: string;
  hint: string;
  /** The argument or the setting that is wrong, if that is known. */
  field?: string;
}

/** An open alert, confirm, prompt, beforeunload or print dialog. */
export interface PageDialog {
  type: string;
  message: string;
  /** The initial text of a prompt. */
  default?: string;
}

/** One of the browser's own prompts, such as a request for a permission, that is waiting for an answer. */
export interface BrowserPrompt {
  message: string;
  canAccept: boolean;
  /** Set for a prompt that needs files or a folder. */
  takes: FileNeed | null;
}

/** Which files a page asks for. */
export interface FileNeed {
  takesFolder: boolean;
  multiple: boolean;
  /** The types of file, as an input's attribute lists them, or "". */
  accept: string;
}

/** One entry of a select's list. */
export interface PopupOption {
  label: string;
  group: string;
  disabled: boolean;
}

/** One of the browser's own pop-ups. The fields are documented on Popup in bridge/tab/popup/popup.go. */
export interface Popup {
  kind: string;
  label: string;
  rect: Rect | null;
  value: string;
  options?: PopupOption[];
  min?: string;
  max?: string;
  step?: string;
  takes?: FileNeed;
}

/** One tab of a session. */
export interface Tab {
  id: string;
  url: string;
  title: string;
  isActive: boolean;
  /** True for the tab of the session's latest call, which need not be the active tab. */
  inUse: boolean;
  isLoading: boolean;
  dialog: PageDialog | null;
  prompt: BrowserPrompt | null;
  /** A check on the page that only the person may pass. */
  gate: { kind: "captcha" | "age" } | null;
  crashed: boolean;
}

/** One agent's set of tabs. The name and `isolated` together identify a session. */
export interface Session {
  name: string;
  isolated: boolean;
  /** How the person is holding the session: by pausing it, by taking it over, or not at all. */
  held: "" | "paused" | "taken";
  /** True while a video of the session is being recorded. */
  recording: boolean;
  tabs: Tab[];
}

/** An agent's request that the person do something, such as signing in. */
export interface HelpRequest {
  id: string;
  session: string;
  isolated?: boolean;
  reason: string;
  url: string;
  requestedAt: number;
  timeoutSeconds: number;
  /** "pending" while the request is open, and "timeout" or another word once it has ended. */
  status: string;
}

/** An action that waits for the person to allow or refuse it. */
export interface Confirmation {
  id: string;
  session: string;
  isolated?: boolean;
  /** A description of the action. */
  what: string;
  /** The ID of the tab in which the action would happen, if any. */
  tab?: string;
  url?: string;
  /** The form values that the action may send. */
  values?: { name: string; value: string }[];
}

/** Everything that the HUD shows, except the timeline and the frames. */
export interface State {
  headless: boolean;
  sessions: Session[];
  requests: HelpRequest[];
  /** The latest requests that are no longer open. */
  endedRequests: HelpRequest[];
  confirmations: Confirmation[];
  /** Why config.toml cannot be read, or "". */
  trouble: string;
}

/** One timeline entry. The host sends an event again, with the same ID, whenever it changes. */
export interface TimelineEvent {
  id: number;
  kind: "call" | "decision" | "notice";
  session: string;
  isolated: boolean;
  /** The tool's name for a call, and a short title for other events. */
  name: string;
  tab?: string;
  /** The JSON arguments for a call, and a description for other events. */
  asked: string;
  /** The start of a call's reply. */
  text: string;
  at: number;
  /** A call's duration, or null while the call is running. */
  millis: number | null;
  error?: Failure;
  /** True if `text` is a page's content. */
  read: boolean;
  /** A small JPEG of the page, in base64. */
  thumbnail?: string;
}

/** A position in the page's viewport, in CSS pixels. */
export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

/** A position of the page's mouse pointer. */
export interface PointerSample extends Point {
  pressed: boolean;
}

/** One screencast frame. */
export interface Frame {
  picture: ImageBitmap;
  /** The viewport's size in CSS pixels. */
  width: number;
  height: number;
}
