package view

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gateway/bridge/tab/page"
)

// This file folds the calendars and the long lists of options that an action has merely opened. A caller picks from
// those by name, and needs to know only what they offer.

const (
	// maxOptionsShown is the most lines that an opened list of options may have and still be given in full.
	maxOptionsShown = 12
	// maxItemsShown is the same for other items. Each command of a menu is something that the caller could not guess.
	maxItemsShown = 30
	// namesRoom is how many characters the names of a folded list's first options may take.
	namesRoom = 130
	// chosenOptionsNamed is how many of its chosen options are named.
	chosenOptionsNamed = 3
	// shortestMonth is how many days in a row make a calendar.
	shortestMonth = 28
	// minDaysInLine is how many days a line has on average if the lines are weeks.
	minDaysInLine = 4
	// maxCaptionLength is the length of a text between options that can still be the caption of a group.
	maxCaptionLength = 40
)

// openedList is a run of added lines that one line can stand for.
type openedList struct {
	// start and end are indexes into Changes.Updated.
	start, end int
	items      []piece
	isCalendar bool
}

// foldOpenedLists returns the updated lines, with one line in place of each calendar or long list that has opened.
func (c Comparison) foldOpenedLists(ctx context.Context) []Change {
	var updated []Change
	for i := 0; i < len(c.Updated); {
		list := c.listAt(i)
		line, isFolded := c.fold(ctx, list)
		if isFolded {
			updated = append(updated, line)
		} else {
			updated = append(updated, c.Updated[list.start:list.end]...)
		}
		i = list.end
	}
	return updated
}

// listAt returns the run of days, or else of items with one role, that begins at an updated line. It has at least that
// line.
func (c Comparison) listAt(start int) openedList {
	if c.Updated[start].Sign != signAdded {
		return openedList{start: start, end: start + 1}
	}
	if days := c.runAt(start, isDay, nil); days.looksLikeCalendar() {
		days.isCalendar = true
		return days
	}
	first := piecesOf(c.Updated[start].Text)[0]
	hasRole := func(role string) func(piece) bool {
		return func(p piece) bool { return p.role == role }
	}
	if first.role == "option" || isWrapper(first) {
		if list := c.runAt(start, hasRole("option"), isGroupCaption); list.end > start {
			return list
		}
	}
	if isItem(first) {
		if list := c.runAt(start, hasRole(first.role), nil); list.end > start {
			return list
		}
	}
	return openedList{start: start, end: start + 1}
}

// runAt returns the added lines in a row that have nothing but members, with any captions between them.
func (c Comparison) runAt(start int, isMember, isCaption func(piece) bool) openedList {
	list := openedList{start: start, end: start}
	first := c.Updated[start]
	for i := start; i < len(c.Updated); i++ {
		change := c.Updated[i]
		follows := change.at == first.at+i-start && change.at != unknownIndex && change.Doc == first.Doc
		if change.Sign != signAdded || !follows {
			break
		}
		pieces := piecesOf(change.Text)
		if !slices.ContainsFunc(pieces, func(p piece) bool { return !isMember(p) }) {
			list.items = append(list.items, pieces...)
			list.end = i + 1
		} else if isCaption == nil || len(pieces) > 1 || !isCaption(pieces[0]) {
			break
		}
	}
	return list
}

func isItem(p piece) bool {
	roles := []string{"menuitem", "menuitemradio", "menuitemcheckbox", "clickable", "link", "button"}
	return slices.Contains(roles, p.role)
}

// isGroupCaption reports whether a piece only introduces the options after it.
func isGroupCaption(p piece) bool {
	return p.role == "group" || isWrapper(p) || (p.ref == 0 && len(p.text) <= maxCaptionLength)
}

// isWrapper reports whether a piece is a mark that is known by nothing but what follows it.
func isWrapper(p piece) bool {
	return p.role == "clickable" && p.name == `""` && !p.has("hint", "at") && strings.TrimSpace(p.lead+p.tail) == ""
}

// dayNumber matches a number that can be a day of the month, also in a name such as "Friday, May 3rd, 2030".
var dayNumber = regexp.MustCompile(`(?:^|\D)(\d\d?)(?:\D|$)`)

// isDay reports whether a piece is a control for a day. Beside it there may be bars and numbers, such as its own or its
// week's, but no price and no event.
func isDay(p piece) bool {
	isMore := func(r rune) bool { return !unicode.IsDigit(r) && r != ' ' && r != '|' }
	isEmptyCell := p.name == `""`
	return p.ref != 0 && !p.isField() && !strings.ContainsFunc(p.lead+p.tail, isMore) &&
		(isEmptyCell || dayNumber.MatchString(p.name))
}

var digits = regexp.MustCompile(`\d+`)

// hasMonth reports whether the names of some controls count up to the end of a month, and not beyond it as a list of
// minutes does. A day may be both a cell and a button in the cell.
func hasMonth(items []piece) bool {
	const longestMonth = 31
	reached := 0
	for _, item := range items {
		for _, number := range digits.FindAllString(item.name, -1) {
			if day, _ := strconv.Atoi(number); day == reached+1 {
				reached++
				break
			}
		}
	}
	return reached >= shortestMonth && reached <= longestMonth
}

// looksLikeCalendar tells a month from thirty controls such as "Invoice 1". Days stand in weeks, or have bare numbers or
// a year in their names.
func (l openedList) looksLikeCalendar() bool {
	isDate := func(p piece) bool { return bareNumberOrYear.MatchString(p.name) }
	standsInWeeks := len(l.items) >= (l.end-l.start)*minDaysInLine
	return hasMonth(l.items) &&
		(standsInWeeks || !slices.ContainsFunc(l.items, func(p piece) bool { return !isDate(p) }))
}

var bareNumberOrYear = regexp.MustCompile(`^"\d{0,2}"$|\b(?:19|20)\d\d\b`)

// fold returns the line for a list, if the list is long and the action has merely opened it.
func (c Comparison) fold(ctx context.Context, list openedList) (Change, bool) {
	if max(len(list.items), list.end-list.start) <= maxOptionsShown {
		return Change{}, false
	}
	first := c.Updated[list.start]
	lines := part{Start: first.at, End: first.at + list.end - list.start}
	var block part
	floats := false
	for _, p := range c.After.parts {
		if p.doc == first.Doc && p.contains(lines) {
			block = p
			floats = floats || (p.Floats && !slices.ContainsFunc(c.Before.parts, p.sameElement))
		}
	}
	isNewBlock := block.doc != nil && !slices.ContainsFunc(c.Before.parts, block.sameElement)
	if !isNewBlock || !c.isMerelyOpened(list, floats) {
		return Change{}, false
	}
	// If the page cannot give the block a mark, the list is given in full.
	marks, err := partMarks(ctx, block)
	if err != nil || marks[0] == "" {
		return Change{}, false
	}
	first.Text = "… " + list.summary() + ": " + wayToOpen(block.doc, marks[0])
	if !c.showsMark(block.doc, marks[0]) {
		first.Text = marks[0] + " " + first.Text
	}
	return first, true
}

// showsMark reports whether an updated line has a mark for the same element.
func (c Comparison) showsMark(doc *page.Doc, mark string) bool {
	ref := page.Refs(mark)[0]
	return slices.ContainsFunc(c.Updated, func(change Change) bool {
		return change.Doc == doc && slices.Contains(page.Refs(change.Text), ref)
	})
}

// isMerelyOpened tells a list that has opened from one that the caller has asked to see: another month, suggestions,
// or the results of a search. floats says whether the list is in a popup that has just appeared.
func (c Comparison) isMerelyOpened(list openedList, floats bool) bool {
	if list.isCalendar {
		var removedDays []piece
		for _, line := range c.Removed {
			removedDays = append(
				removedDays,
				slices.DeleteFunc(piecesOf(line.Text), func(p piece) bool { return !isDay(p) })...)
		}
		return !hasMonth(removedDays)
	}
	switch {
	case c.EndsWithTyping:
		return false
	case list.items[0].role == "option":
		return floats || c.hasExpanded() || len(list.items) > maxItemsShown
	default:
		isOneALine := len(list.items) == list.end-list.start
		return floats && isOneALine && len(list.items) > maxItemsShown
	}
}

// hasExpanded reports whether a control says that it has opened something.
func (c Comparison) hasExpanded() bool {
	isExpanded := func(p piece) bool { return p.has("expanded", "pressed") }
	return slices.ContainsFunc(c.Updated, func(change Change) bool {
		wasExpanded := slices.ContainsFunc(piecesOf(change.was), isExpanded)
		return !wasExpanded && slices.ContainsFunc(piecesOf(change.Text), isExpanded)
	})
}

// summary gives a list's size, its range or first entries, and which of them are chosen or cannot be.
func (l openedList) summary() string {
	var labels, chosen []string
	disabled := 0
	for _, item := range l.items {
		label := item.label()
		isSameDay := l.isCalendar && len(labels) > 0 && label == labels[len(labels)-1]
		if (l.isCalendar && item.name == `""`) || isSameDay {
			continue
		}
		labels = append(labels, label)
		if item.has("selected", "checked", "pressed", "highlighted") {
			chosen = append(chosen, label)
		}
		if item.has("disabled") {
			disabled++
		}
	}
	last := labels[len(labels)-1]
	summary := fmt.Sprintf("%d days, %s to %s", len(labels), labels[0], last)
	if !l.isCalendar {
		summary = fmt.Sprintf("%d options, %s", len(labels), firstAndLast(labels))
	}
	if len(chosen) > 0 {
		summary += "; chosen: " + strings.Join(chosen[:min(len(chosen), chosenOptionsNamed)], ", ")
	}
	if more := len(chosen) - chosenOptionsNamed; more > 0 {
		summary += fmt.Sprintf(" and %d more", more)
	}
	if disabled > 0 {
		summary += fmt.Sprintf("; %d disabled", disabled)
	}
	return summary
}

// firstAndLast joins as many labels as namesRoom allows, and the last one.
func firstAndLast(labels []string) string {
	last := len(labels) - 1
	count, room := 0, namesRoom
	for count < last && len(labels[count]) <= room {
		room -= len(labels[count]) + len(", ")
		count++
	}
	if count == last {
		return strings.Join(labels, ", ")
	}
	return strings.Join(labels[:count], ", ") + " … " + labels[last]
}
