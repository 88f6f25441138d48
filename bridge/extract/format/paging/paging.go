// Package paging cuts a long text or many rows into replies that a cursor joins, losing and repeating nothing.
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

// footerRoom is kept free for the line that says how to go on.
const footerRoom = 80

// A cursor is how much has been given, and a digest of that, so that changed content is noticed.
func cursorAfter(count int, given string) string {
	return fmt.Sprintf("%d-%04x", count, crc32.ChecksumIEEE([]byte(given))&0xffff)
}

// start reads a cursor. A bare number is taken on trust.
func start(cursor catalog.Word, total int, before func(count int) string) (int, error) {
	if cursor == "" {
		return 0, nil
	}
	number, _, signed := strings.Cut(string(cursor), "-")
	count, err := strconv.Atoi(number)
	if err != nil {
		return 0, problem.New(problem.BadRequest, "%.40q is not a cursor", cursor).
			Try("give the one that the last reply ended with")
	}
	if count > total || signed && cursorAfter(count, before(count)) != string(cursor) {
		return 0, problem.New(problem.StaleRef, "cursor %.40s is not for this content, or that has changed", cursor).
			Try("repeat the call that gave it, with the cursor; or start again without one")
	}
	return count, nil
}

func room(budget int) int { return max(budget-footerRoom, budget/2, 1) }

// Text returns a page of a text, which ends with a line where it can. A budget of 0 is none.
func Text(text string, cursor catalog.Word, budget int) (page catalog.Written, err error) {
	if cursor == "" && (budget == 0 || utf8.RuneCountInString(text) <= budget) {
		return catalog.Written{Content: text}, nil
	}
	all := []rune(text)
	before := func(count int) string { return string(all[:count]) }
	from, err := start(cursor, len(all), before)
	if err != nil || budget == 0 || len(all)-from <= budget {
		return catalog.Written{Content: string(all[from:])}, err
	}
	page.Content = string(all[from : from+room(budget)])
	for _, sign := range []string{"\n", " "} {
		if end := strings.LastIndex(page.Content, sign); end >= len(page.Content)/2 {
			page.Content = page.Content[:end+1]
			break
		}
	}
	to := from + utf8.RuneCountInString(page.Content)
	page.NextCursor, page.Rest = cursorAfter(to, before(to)), textfmt.Count(len(all)-to, "more character")
	return page, nil
}

// Rows returns a page of a table, with its headers, and which rows those are. A limit or budget of 0 is none.
func Rows(
	table format.Table,
	format string,
	cursor catalog.Word,
	limit, budget int,
) (page catalog.Written, from, to int, err error) {
	all := table.Rows
	before := func(count int) string { return fmt.Sprint(all[:count]) }
	from, err = start(cursor, len(all), before)
	if err != nil {
		return page, 0, 0, err
	}
	table.Rows = all[from:]
	if limit > 0 {
		table.Rows = table.Rows[:min(limit, len(table.Rows))]
	}
	if budget > 0 {
		table = table.Within(format, room(budget))
	}
	page.Content = table.Write(format)
	to = from + len(table.Rows)
	if to < len(all) {
		page.NextCursor, page.Rest = cursorAfter(to, before(to)), textfmt.Count(len(all)-to, "more row")
	}
	return page, from, to, nil
}
