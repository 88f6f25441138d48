// Formatting of times, sizes and messages for display.

/** Formats Unix milliseconds as the local time of day, on a 24-hour clock. */
export function formatTime(unixMillis: number): string {
  return new Date(unixMillis).toLocaleTimeString([], { hourCycle: "h23" });
}

/** Formats Unix milliseconds as a local date and time. */
export function formatDateTime(unixMillis: number): string {
  return new Date(unixMillis).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/** Formats a duration, such as "250 ms" or "1.5 s". */
export function formatDuration(millis: number): string {
  return millis < 1000 ? `${millis} ms` : `${(millis / 1000).toFixed(1)} s`;
}

/** Formats a size in decimal units, such as "12 kB". */
export function formatSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  if (bytes < 1e6) return `${Math.round(bytes / 1000)} kB`;
  if (bytes < 1e9) return `${(bytes / 1e6).toFixed(1)} MB`;
  return `${(bytes / 1e9).toFixed(1)} GB`;
}

/** Gives one of the host's messages a capital and a full stop. A first word such as a path is left as it is. */
export function formatSentence(message: string): string {
  const capitalised = message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return /[.?!]$/.test(capitalised) ? capitalised : `${capitalised}.`;
}
