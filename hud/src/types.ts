// What the host sends: see bridge/host/hudserver/state.go and bridge/person/handoff/timeline.go.

export interface Failure {
  code: string;
  message: string;
  hint: string;
}

export interface Tab {
  id: string;
  url: string;
  title: string;
  isActive: boolean;
  /** Whether the session's latest call has used it. */
  inUse: boolean;
  isLoading: boolean;
  dialog: { type: string; message: string; default?: string } | null;
  gate: { kind: "captcha" | "age" } | null;
  crashed: boolean;
}

export interface Session {
  name: string;
  isolated: boolean;
  held: "" | "paused" | "taken";
  recording: boolean;
  tabs: Tab[];
}

export interface HelpRequest {
  id: string;
  session: string;
  isolated?: boolean;
  reason: string;
  url: string;
  requestedAt: number;
  timeoutSeconds: number;
}

export interface Confirmation {
  id: string;
  session: string;
  isolated?: boolean;
  what: string;
  /** The tab that it is about, if any, and that tab's address. */
  tab?: string;
  url?: string;
  values?: { name: string; value: string }[];
}

export interface State {
  headless: boolean;
  sessions: Session[];
  requests: HelpRequest[];
  confirmations: Confirmation[];
  trouble: string;
}

export interface TimelineEvent {
  id: number;
  kind: "call" | "decision" | "notice";
  session: string;
  isolated: boolean;
  name: string;
  tab?: string;
  asked: string;
  text: string;
  at: number;
  millis: number | null;
  error?: Failure;
  read: boolean;
  thumbnail?: string;
}

export interface Point {
  x: number;
  y: number;
}

export interface Trace extends Point {
  pressed: boolean;
}

export interface Frame {
  picture: ImageBitmap;
  /** The viewport's size in CSS pixels. */
  width: number;
  height: number;
}
