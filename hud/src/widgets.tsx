// Small components and a form helper that the HUD and the extension's side panel share.

import type { ComponentChildren, VNode } from "preact";

/** The SVG path of each icon, on a 24 by 24 grid. */
const ICON_PATHS = {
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
