// A month of days to click. It is for the pointer: with the keyboard, a date is typed into the field beside it.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { IconButton } from "./widgets";

const DAYS_IN_WEEK = 7;
/** Every month fits into six weeks, so the calendar keeps its height. */
const DAYS_SHOWN = 6 * DAYS_IN_WEEK;

/** Returns a day as a Date at midnight UTC. The month and the day may overflow into the next. */
function dayAt(year: number, month: number, day: number): Date {
  const date = new Date(0);
  date.setUTCFullYear(year, month, day);
  return date;
}

function format(date: Date, options: Intl.DateTimeFormatOptions): string {
  return date.toLocaleDateString([], { ...options, timeZone: "UTC" });
}

/** Returns the day whose month is shown first: the selected day, or else the allowed day that is nearest to today. */
function firstShown({ selected, min, max }: CalendarProps): Date {
  const now = new Date();
  const today = dayAt(now.getFullYear(), now.getMonth(), now.getDate());
  const timeOr = (day: string, fallback: number): number =>
    Number.isNaN(Date.parse(day)) ? fallback : Date.parse(day);
  const nearest = Math.min(Math.max(today.getTime(), timeOr(min, -Infinity)), timeOr(max, Infinity));
  return new Date(timeOr(selected, nearest));
}

/** Days are written as 2031-03-14, and may be "". */
interface CalendarProps {
  selected: string;
  min: string;
  max: string;
  onPick: (day: string) => void;
}

/** The month is read from `selected` only on mounting, so also pass that as the key. Weeks begin on Monday. */
export function Calendar(props: CalendarProps): VNode {
  const { selected, min, max, onPick } = props;
  const [shown, setShown] = useState(() => firstShown(props));
  const [year, month] = [shown.getUTCFullYear(), shown.getUTCMonth()];
  const daysSinceMonday = (dayAt(year, month, 1).getUTCDay() + DAYS_IN_WEEK - 1) % DAYS_IN_WEEK;
  const days = Array.from({ length: DAYS_SHOWN }, (_, i) => dayAt(year, month, 1 + i - daysSinceMonday));
  const renderDay = (date: Date): VNode => {
    const day = date.toISOString().slice(0, "2031-03-14".length);
    return (
      <button
        key={day}
        type="button"
        class={date.getUTCMonth() === month ? "plain" : "plain outside"}
        tabindex={-1}
        aria-label={format(date, { dateStyle: "long" })}
        aria-pressed={day === selected}
        disabled={day < min || (max !== "" && day > max)}
        onClick={() => onPick(day)}
      >
        {date.getUTCDate()}
      </button>
    );
  };
  return (
    <div class="calendar">
      <IconButton icon="back" label="Previous month" onClick={() => setShown(dayAt(year, month - 1, 1))} />
      <strong>{format(shown, { month: "long", year: "numeric" })}</strong>
      <IconButton icon="forward" label="Next month" onClick={() => setShown(dayAt(year, month + 1, 1))} />
      {days.slice(0, DAYS_IN_WEEK).map((date, i) => (
        <small key={i}>{format(date, { weekday: "narrow" })}</small>
      ))}
      {days.map(renderDay)}
    </div>
  );
}
