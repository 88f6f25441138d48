// Small components and helpers for forms that the HUD and the extension's side panel share.

import type { ComponentChildren, RefObject, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** The SVG path of each icon, on a 24 by 24 grid. */
const ICON_PATHS = {
  back: "M19 12H5m7-7-7 7 7 7",
  forward: "M5 12h14m-7-7 7 7-7 7",
  reload: "M20 12a8 8 0 1 1-2.600-5.900L20 8.500M20 4v4.500h-4.500",
  close: "m6 6 12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  marks: "M10 4 8 20m8-16-2 16M5 9h15M4 15h15",
  bookmark: "M7 4h10v16l-5-4-5 4z",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  pause: "M9 5v14m6-14v14",
  play: "M8 5v14l11-7z",
  pointer: "m6 4 13 7-6 2-2 6z",
  theme: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18v18m0-14h4m-4 5h6m-6 5h4",
  trash: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
};

/** A decorative icon, hidden from screen readers. */
export function Icon({ name }: { name: keyof typeof ICON_PATHS }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICON_PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: keyof typeof ICON_PATHS;
  label: string;
  onClick: (event: MouseEvent) => void;
  pressed?: boolean;
  disabled?: boolean;
}

/** A button that shows only an icon. The label is its tooltip and its accessible name. */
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

/** The placeholder for a pane or list that has no content. */
export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

interface LabelledFieldProps {
  id: string;
  label: string;
  help?: string | undefined;
  /** What is wrong with the field's content, if anything. */
  error: string | undefined;
  /** Renders the control, with the attributes that tie it to its label and messages. */
  control: (attributes: object) => VNode;
}

/** A control with its label above it, and its error and help below. */
export function LabelledField({ id, label, help, error, control }: LabelledFieldProps): VNode {
  const describedBy = [error && `${id}-error`, help && `${id}-help`].filter(Boolean).join(" ");
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {control({ id, "aria-invalid": Boolean(error), "aria-describedby": describedBy || undefined })}
      {error && (
        <small id={`${id}-error`} class="failed" role="alert">
          {error}
        </small>
      )}
      {help && <small id={`${id}-help`}>{help}</small>}
    </div>
  );
}

interface ModalProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** A dialog over the whole page. It is open for as long as it is mounted. */
export function Modal({ title, onClose, children }: ModalProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="card padded" aria-label={title} onClose={onClose}>
      <div class="row">
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </div>
      {children}
    </dialog>
  );
}

/**
 * Moves the focus to an element's first control, if the person is typing into the page. When the element goes, the
 * focus returns there, unless the person has moved it elsewhere.
 */
export function useBorrowedFocus(element: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const lender = document.activeElement;
    const borrower = element.current;
    if (!(lender instanceof HTMLElement) || !lender.matches(".keys") || !borrower) return undefined;
    borrower.querySelector<HTMLElement>("input, select, button")?.focus({ preventScroll: true });
    return () => {
      const holder = document.activeElement;
      if (holder === document.body || borrower.contains(holder)) lender.focus({ preventScroll: true });
    };
  }, []);
}

/** Returns a submit listener that passes the form's values, including the pressed button's, to `handle`. */
export function onSubmit(
  handle: (values: Record<string, string>, form: HTMLFormElement) => unknown,
): (event: SubmitEvent) => void {
  return (event) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const values = Object.fromEntries(new FormData(form, event.submitter)) as Record<string, string>;
    handle(values, form);
  };
}
