import { expect } from "@playwright/test";
import { readFile } from "node:fs/promises";
import { holds } from "./basics.js";

/** @import { Download, Locator, Page } from "@playwright/test" */

/**
 * Returns any output as rows. An output whose step was skipped has none.
 * @param {unknown} output
 * @returns {Record<string, unknown>[]}
 */
export function rowsOf(output) {
  return [output ?? []].flat().map((row) => (row && typeof row === "object" ? { ...row } : { value: row }));
}

/**
 * Returns a cell of a row, or of an output's first row. The column may be left out if there is only one.
 * @param {unknown} output
 * @param {string} [column]
 */
export function cell(output, column) {
  const key = (/** @type {string} */ name) => name.toLowerCase().replace(/[\s_-]/g, "");
  const row = rowsOf(output)[0] ?? {};
  const names = Object.keys(row);
  const fitting = names.filter((name) => (column ? key(name) === key(column) : names.length === 1));
  const name = fitting.find((each) => each === column) ?? fitting[0];
  if (name === undefined) throw new Error(`There is no ${column ?? "single value"} in ${JSON.stringify(row)}.`);
  return typeof row[name] === "string" ? row[name] : JSON.stringify(row[name]);
}

/**
 * Sorts rows by a column: amounts by their size, and after them any other text.
 * @param {unknown} rows
 * @param {string} column
 * @param {"ascending" | "descending"} order
 */
export function sortedBy(rows, column, order = "ascending") {
  const amountOf = (/** @type {string} */ text) => {
    const [, minus, number = ""] = /^\D{0,4}?([-−]?)\p{Sc}?(\d(?:[\d.,\u00a0\u202f']*\d)?)/u.exec(text) ?? [];
    const withPoint = /,\d{1,2}$/.test(number) ? number.replaceAll(".", "").replace(",", ".") : number;
    return parseFloat(withPoint.replace(/[^\d.]/g, "")) * (minus ? -1 : 1);
  };
  return rowsOf(rows).sort((first, second) => {
    const [a, b] = [cell(first, column), cell(second, column)];
    const amountsFirst = Number(isNaN(amountOf(a))) - Number(isNaN(amountOf(b)));
    return amountsFirst || (amountOf(a) - amountOf(b) || a.localeCompare(b)) * (order === "ascending" ? 1 : -1);
  });
}

/**
 * Turns lines of cells, of which the first has the headers, into rows.
 * @param {string[][]} lines
 */
function withHeaders([headers = [], ...lines]) {
  return lines.map((cells) => Object.fromEntries(cells.map((text, i) => [headers[i] || `column ${i + 1}`, text])));
}

/**
 * Waits until the largest of the tables in or around some elements has rows, and returns them.
 * @param {Locator} elements
 */
export async function readTable(elements) {
  const read = () =>
    elements.evaluateAll((all) => {
      const TABLE = "table, [role=table], [role$=grid]";
      const tables = all.flatMap((each) =>
        each.matches(TABLE) ? each : (each.querySelector(TABLE) ?? each.closest(TABLE) ?? []),
      );
      const linesOf = (/** @type {Element} */ table) =>
        [...table.querySelectorAll("tr, [role=row]")]
          .filter((row) => row.closest(TABLE) === table && row.checkVisibility())
          .map((row) => [...row.children].map((each) => /** @type {HTMLElement} */ (each).innerText.trim()));
      return tables.map(linesOf).sort((a, b) => b.flat().length - a.flat().length)[0] ?? [];
    });
  await expect.poll(async () => (await read()).length, `the lines of ${elements}`).toBeGreaterThan(1);
  return withHeaders(await read());
}

/**
 * Waits for a list's items, or their container, and returns a row for each item. Each field is a selector and an
 * attribute, either of which may be "". Without fields, the columns are title, price, url and text.
 * @param {Locator} items
 * @param {Record<string, [string, string]>} [fields]
 */
export async function readList(items, fields) {
  const shown = items.filter({ visible: true });
  await expect(shown.first()).toBeVisible();
  return shown.evaluateAll((/** @type {HTMLElement[]} */ all, columns) => {
    const children = /** @type {HTMLElement[]} */ ([...all[0].children]);
    const areAlike = children.every((child) => child.localName === children[0].localName);
    const isContainer = all.length === 1 && children.length > 0 && areAlike;
    return (isContainer ? children : all).map((item) => {
      const read = (/** @type {string} */ selector, attribute = "") => {
        const part = /** @type {HTMLAnchorElement | null} */ (selector ? item.querySelector(selector) : item);
        const value = attribute === "href" ? part?.href : attribute ? part?.getAttribute(attribute) : part?.innerText;
        return value?.replace(/\s+/g, " ").trim() ?? "";
      };
      if (columns) return Object.fromEntries(Object.entries(columns).map(([name, field]) => [name, read(...field)]));
      const text = read("");
      const price = /\p{Sc} ?\d(?:[\d.,]*\d)?|\d[\d.,]*\s?\p{Sc}/u.exec(text)?.[0] ?? "";
      return { title: read("h1, h2, h3, h4, h5, h6") || read("a") || text, price, url: read("a", "href"), text };
    });
  }, fields);
}

/**
 * Reads rows through all next pages and load-more buttons, and by scrolling to the end.
 * @template Row
 * @param {Page} page
 * @param {() => Promise<Row[]>} read
 */
export async function readAllPages(page, read) {
  const name = /^\W*(?:next(?: page)?|(?:load|show) more\b.*)\W*$/i;
  const more = page
    .getByRole("link", { name, disabled: false })
    .or(page.getByRole("button", { name, disabled: false }))
    .or(page.locator("a[rel=next][href]:visible"))
    .first();
  /** @type {Row[]} */
  const all = [];
  for (;;) {
    const rows = await read();
    // A list that grows or scrolls shows some of its rows again.
    const repeats = (/** @type {number} */ count) =>
      JSON.stringify(all.slice(-count)) === JSON.stringify(rows.slice(0, count));
    let overlap = Math.min(all.length, rows.length);
    while (overlap > 0 && !repeats(overlap)) overlap--;
    all.push(...rows.slice(overlap));

    if (await more.isVisible()) {
      await more.click();
      await expect.poll(() => read().catch(() => rows), "the next rows").not.toEqual(rows);
      continue;
    }
    await page.evaluate(() => {
      for (const area of document.querySelectorAll("*")) area.scrollTop += area.clientHeight * 0.8;
    });
    await page.evaluate(() => scrollTo(0, document.documentElement.scrollHeight));
    if (!(await holds(expect.poll(read, { timeout: 2000 }).not.toEqual(rows)))) return all;
  }
}

/**
 * Returns a download's content: the rows of a CSV or TSV file, the value of a JSON file, or else its text.
 * @param {Download | undefined} download
 */
export async function readDownload(download) {
  if (!download) throw new Error("Nothing has been downloaded.");
  const name = download.suggestedFilename().toLowerCase();
  if (/\.(?:pdf|xlsx)$/.test(name)) throw new Error(`Playwright has no reader for ${name}.`);
  const text = (await readFile(await download.path(), "utf8")).replace(/^\ufeff/, "");
  if (name.endsWith(".json")) return JSON.parse(text);
  if (!/\.[ct]sv$/.test(name)) return text;
  const separator = /[,;\t]/.exec(text)?.[0] ?? ",";
  const cells = new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\r\n]*))(${separator}|\r?\n)`, "g");
  /** @type {string[][]} */
  const lines = [[]];
  for (const [, quoted, plain, end] of `${text.replace(/[\r\n]+$/, "")}\n`.matchAll(cells)) {
    lines.at(-1)?.push(quoted?.replaceAll('""', '"') ?? plain);
    if (end !== separator) lines.push([]);
  }
  return withHeaders(lines.slice(0, -1));
}
