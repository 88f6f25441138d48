// Package paging splits a long text or table into pages. Each page comes with a cursor for the next, and the pages
// join up with nothing lost or repeated.
package paging

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
	"unicode/utf8"

	"gateway/bridge/extract/format"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// footerSize is the part of a budget that is reserved for the line that gives the next cursor.
const footerSize = 80

// makeCursor returns the cursor that follows count characters or rows. It includes a checksum of delivered, the content
// so far, so that a change to that content is detected.
func makeCursor(count int, delivered string) string {
	return fmt.Sprintf("%d-%04x", count, crc32.ChecksumIEEE([]byte(delivered))&0xffff)
}

// parseCursor returns the offset in a cursor, for content of total characters or rows. prefix returns the content
// before an offset, to verify the checksum. A cursor that is a bare number is not verified.
func parseCursor(cursor catalog.Word, total int, prefix func(count int) string) (int, error) {
	if cursor == "" {
		return 0, nil
	}
	number, _, hasChecksum := strings.Cut(string(cursor), "-")
	count, err := strconv.Atoi(number)
	if err != nil {
		return 0, problem.New(problem.BadRequest, "%.40q is not a cursor", cursor).
			Try("give the cursor from the end of the previous reply")
	}
	if count > total || (hasChecksum && makeCursor(count, prefix(count)) != string(cursor)) {
		return 0, problem.New(problem.StaleRef, "cursor %.40s is not for this content, or that has changed", cursor).
			Try("repeat the call that gave it, with the cursor; or start again without one")
	}
	return count, nil
}

// contentBudget returns the part of budget that is left after the footer, but at least half of a small budget.
func contentBudget(budget int) int { return max(budget-footerSize, budget/2, 1) }

// BudgetFor returns the budget that leaves count characters after the footer.
func BudgetFor(count int) int { return count + footerSize }

// Text returns the page of text that starts at cursor and has at most budget characters. The page ends after a line or
// a word if one ends in its second half. A budget of 0 means no limit.
func Text(text string, cursor catalog.Word, budget int) (page catalog.Formatted, err error) {
	if cursor == "" && (budget == 0 || utf8.RuneCountInString(text) <= budget) {
		return catalog.Formatted{Content: text}, nil
	}
	all := []rune(text)
	prefix := func(count int) string { return string(all[:count]) }
	from, err := parseCursor(cursor, len(all), prefix)
	if err != nil || budget == 0 || len(all)-from <= budget {
		return catalog.Formatted{Content: string(all[from:])}, err
	}
	page.Content = string(all[from : from+contentBudget(budget)])
	for _, separator := range []string{"\n", " "} {
		if end := strings.LastIndex(page.Content, separator); end >= len(page.Content)/2 {
			page.Content = page.Content[:end+1]
			break
		}
	}
	to := from + utf8.RuneCountInString(page.Content)
	page.NextCursor = makeCursor(to, prefix(to))
	page.Rest = textfmt.Count(len(all)-to, "more character")
	return page, nil
}

// Rows returns the page of table that starts at cursor, with the headers. The page holds table.Rows[from:to], which is
// at most limit rows and, unless it is a single row, at most budget characters. A limit or budget of 0 means no limit.
func Rows(
	table format.Table,
	format string,
	cursor catalog.Word,
	limit, budget int,
) (page catalog.Formatted, from, to int, err error) {
	all := table.Rows
	prefix := func(count int) string { return fmt.Sprint(all[:count]) }
	from, err = parseCursor(cursor, len(all), prefix)
	if err != nil {
		return page, 0, 0, err
	}
	table.Rows = all[from:]
	if limit > 0 {
		table.Rows = table.Rows[:min(limit, len(table.Rows))]
	}
	if budget > 0 {
		table = table.Truncate(format, contentBudget(budget))
	}
	page.Content = table.Write(format)
	to = from + len(table.Rows)
	if to < len(all) {
		page.NextCursor = makeCursor(to, prefix(to))
		page.Rest = textfmt.Count(len(all)-to, "more row")
	}
	return page, from, to, nil
}
