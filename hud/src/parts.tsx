// Small pieces that every part of the HUD uses.

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "./host";

const PATHS = {
  back: "M19 12H5m7-7-7 7 7 7",
  forward: "M5 12h14m-7-7 7 7-7 7",
  reload: "M20 12a8 8 0 1 1-2.600-5.900L20 8.500M20 4v4.500h-4.500",
  close: "m6 6 12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  marks: "M10 4 8 20m8-16-2 16M5 9h15M4 15h15",
  bookmark: "M7 4h10v16l-5-4-5 4z",
  pause: "M9 5v14m6-14v14",
  play: "M8 5v14l11-7z",
  pointer: "m6 4 13 7-6 2-2 6z",
  theme: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18v18m0-14h4m-4 5h6m-6 5h4",
  trash: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
};

export function Icon({ name }: { name: keyof typeof PATHS }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: keyof typeof PATHS;
  label: string;
  onClick: (event: MouseEvent) => void;
  pressed?: boolean;
  disabled?: boolean;
}

export function IconButton({ icon, label, onClick, pressed, disabled }: IconButtonProps): VNode {
  return (
    <button
      type="button"
      class="plain"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

const TOAST_MS = 7000;
let showToast: (toast: { text: string; failed: boolean }) => void = () => {};

export function toast(text: string, failed = false): void {
  showToast({ text, failed });
}

export function Toast(): VNode {
  const [shown, show] = useState({ text: "", failed: false });
  showToast = show;
  useEffect(() => {
    const timer = setTimeout(() => shown.text && show({ text: "", failed: false }), TOAST_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return <div role="status">{shown.text && <p class={shown.failed ? "toast failed" : "toast"}>{shown.text}</p>}</div>;
}

/** Calls the host, and shows a failure. It reports whether the call has succeeded. */
export async function attempt(name: string, scope: string, args: object = {}): Promise<boolean> {
  try {
    await call(name, scope, args);
    return true;
  } catch (error) {
    toast((error as Error).message, true);
    return false;
  }
}

/** The answer of a call, asked for again when its arguments change, at an interval if one is given, and by the function that is returned. */
export function useCall<T>(
  name: string,
  scope: string,
  args: object,
  everyMs = 0,
): [answer: T | undefined, failure: string, again: () => void] {
  const [got, setGot] = useState<{ name: string; answer?: T; failure: string }>({ name, failure: "" });
  const [round, setRound] = useState(0);
  useEffect(() => {
    let current = true;
    let timer = 0;
    const ask = async (): Promise<void> => {
      const next = await call<T>(name, scope, args).then(
        (answer) => ({ name, answer, failure: "" }),
        (error: Error) => ({ name, failure: error.message }),
      );
      if (!current) return;
      setGot(next);
      if (everyMs) timer = setTimeout(() => requestAnimationFrame(() => void ask()), everyMs);
    };
    void ask();
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [name, scope, JSON.stringify(args), round]);
  return [got.name === name ? got.answer : undefined, got.failure, () => setRound((last) => last + 1)];
}

/** Handles a form's submission with its fields' values. */
export function onSubmit(
  handle: (values: Record<string, string>, form: HTMLFormElement) => unknown,
): (event: SubmitEvent) => void {
  return (event) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    handle(Object.fromEntries(new FormData(form, event.submitter)) as Record<string, string>, form);
  };
}

export const clock = (at: number): string => new Date(at).toLocaleTimeString([], { hourCycle: "h23" });
export const day = (at: number): string => new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const duration = (millis: number): string =>
  millis < 1000 ? `${millis} ms` : `${(millis / 1000).toFixed(1)} s`;
export const size = (bytes: number): string =>
  bytes < 1000 ? `${bytes} B` : bytes < 1e6 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
