// Finds the column header of a cell, in a table or an ARIA grid.

import { perPass } from "../dom/pass";
import { closest, referenced } from "../dom/tree";
import { joinTexts, visibleTextNodes } from "../dom/visibletext";

const CELL = "td,th,[role=cell],[role=gridcell],[role=rowheader],[role=columnheader]";
const ROW = "tr,[role=row]";
const TABLE = "table,[role=table],[role=grid],[role=treegrid]";
/** The header rows are among a table's first rows. */
const MAX_HEADER_ROWS = 4;

/** A cell's place: its first column, from 0, and the number of columns that it spans. */
interface Span {
  cell: Element;
  start: number;
  width: number;
}

function cellsOf(row: Element): Element[] {
  if (row instanceof HTMLTableRowElement) return [...row.cells];
  return [...row.querySelectorAll(CELL)].filter((cell) => cell.closest(ROW) === row);
}

function spanOf(cell: Element, kind: "col" | "row"): number {
  return Number(cell.getAttribute(`${kind}span`) ?? cell.getAttribute(`aria-${kind}span`)) || 1;
}

function rowsOf(table: Element): Element[] {
  if (table instanceof HTMLTableElement) return [...table.rows];
  return [...table.querySelectorAll(ROW)].filter((row) => row.closest(TABLE) === table);
}

/** Gives each cell of some rows its place. A cell that spans rows pushes the cells below it aside. */
function layOut(rows: Element[]): Span[][] {
  const occupiedUntil: number[] = [];
  return rows.map((row, rowIndex) => {
    let column = 0;
    return cellsOf(row).map((cell) => {
      while ((occupiedUntil[column] ?? 0) > rowIndex) column++;
      const declared = Number(cell.getAttribute("aria-colindex"));
      const start = declared > 0 ? declared - 1 : column;
      const width = Math.min(spanOf(cell, "col"), 1000);
      for (column = start; column < start + width; column++) occupiedUntil[column] = rowIndex + spanOf(cell, "row");
      return { cell, start, width };
    });
  });
}

function isHeaderRow(row: Element): boolean {
  const cells = cellsOf(row);
  const isHeader = (cell: Element): boolean => cell.matches("th:not([scope=row]),[role=columnheader],thead td");
  // The corner above the row headers is often an empty ordinary cell.
  return (
    cells.some(isHeader) &&
    cells.every((cell) => isHeader(cell) || (!cell.textContent.trim() && !cell.firstElementChild))
  );
}

/** The header cells of a table, from the lowest header row upwards. */
const headersIn = perPass((table: Element): Span[] => {
  const first = rowsOf(table).slice(0, MAX_HEADER_ROWS);
  const end = first.findIndex((row) => !isHeaderRow(row));
  return layOut(first.slice(0, end < 0 ? undefined : end))
    .toReversed()
    .flat();
});

/** The places of all cells of a table in which some cells span rows, or else null. */
const placesIn = perPass((table: Element): Span[] | null =>
  table.querySelector("[rowspan],[aria-rowspan]") ? layOut(rowsOf(table)).flat() : null,
);
const placeByCell = perPass((places: Span[]) => new Map(places.map((place) => [place.cell, place])));

function placeOf(cell: Element, row: Element, table: Element): Span | undefined {
  const all = placesIn(table);
  return all ? placeByCell(all).get(cell) : layOut([row])[0]?.find((place) => place.cell === cell);
}

const textOfHeader = perPass((header: Element) => joinTexts(visibleTextNodes([header])));

/** Returns the cell that an element is in, or null. */
export function cellAround(el: Element): Element | null {
  return closest(el, (ancestor) => ancestor.matches(CELL));
}

/** Returns the text of the header above a cell, or "" if it has none or spans several columns. */
export function columnHeaderOf(cell: Element): string {
  const stated = referenced(cell, "headers").map(textOfHeader).join(" ").trim();
  const row = cell.closest(ROW);
  const table = row?.closest(TABLE);
  if (stated || !row || !table) return stated;
  const headers = headersIn(table);
  const place = headers.length > 0 ? placeOf(cell, row, table) : undefined;
  if (place?.width !== 1) return "";
  // A header across a whole row is the table's title.
  const isTitle = ({ cell: header, width }: Span): boolean =>
    width > 1 && cellsOf(header.closest(ROW) ?? row).length === 1;
  const above = headers.filter((header) => header.start <= place.start && place.start < header.start + header.width);
  return (
    above
      .filter((header) => header.cell !== cell && !isTitle(header))
      .map((header) => textOfHeader(header.cell))
      .find(Boolean) ?? ""
  );
}
