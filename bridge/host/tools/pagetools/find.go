package pagetools

import (
	"context"
	"math"
	"strings"
	"unicode/utf8"

	"gateway/bridge/host/tools"
	"gateway/bridge/match"
	"gateway/bridge/session"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	defaultFindLimit = 25
	// maxWithinChars is how much of a control's record is shown beside the control.
	maxWithinChars = 60
)

// find searches the page for controls, by filters such as role and name, or by a description in plain words.
func (t *Tools) find(
	ctx context.Context,
	_ tools.Call,
	tab *session.Tab,
	args catalog.FindArgs,
) (*catalog.Found, error) {
	query := view.Query{
		Role:     args.Role,
		Name:     args.Name,
		Exact:    args.Exact,
		Contains: args.Contains,
		Regex:    args.Regex,
		Within:   args.Within,
		Tag:      args.Tag,
		Selector: args.Selector,
		OnScreen: !tools.OrDefault(args.IncludeOffscreen, true),
		Limit:    tools.OrDefault(args.Limit, defaultFindLimit),
	}
	if args.Description != "" {
		return t.findByDescription(ctx, tab, args.Description, query)
	}
	matches, err := tab.Reader.Search(ctx, query)
	if err != nil {
		return nil, err
	}
	if args.Limit == nil {
		matches.Elements = withinBudget(matches.Elements)
	}
	marks, err := view.Marks(ctx, matches.Elements)
	if err != nil {
		return nil, err
	}
	if candidate := partialIdentifierMatch(marks, args.Name); candidate != nil {
		return &catalog.Found{Marks: []catalog.Mark{}, Candidates: []catalog.Candidate{*candidate}}, nil
	}
	return listMarks(marks, matches.Total), nil
}

// listMarks returns a result with a line for each mark. total counts the matches beyond the limit too.
func listMarks(marks []catalog.Mark, total int) *catalog.Found {
	lines := make([]string, len(marks))
	for i, mark := range marks {
		lines[i] = mark.WithContext()
	}
	return &catalog.Found{Count: len(marks), Total: total, Marks: marks, Body: strings.Join(lines, "\n")}
}

// withinBudget returns as many of the first elements as fit in a reply of the default size.
func withinBudget(elements []view.Element) []view.Element {
	const replyOverhead, lineOverhead = 200, 8
	room := catalog.DefaultBudget - replyOverhead
	for i, element := range elements {
		room -= len(element.WithContext()) + lineOverhead
		if room < 0 {
			return elements[:i]
		}
	}
	return elements
}

// partialIdentifierMatch demotes the only result of a search by name to a candidate, if the name matches only part of
// an identifier. A shell pipe acts on a single result, and "shop-db" must not select "shop-db-production".
func partialIdentifierMatch(marks []catalog.Mark, name string) *catalog.Candidate {
	if len(marks) != 1 {
		return nil
	}
	partial := match.MissingIdentifiers(marks[0].Name+" ; "+marks[0].Value, name)
	if len(partial) == 0 {
		return nil
	}
	return &catalog.Candidate{Mark: marks[0], Lacks: partial}
}

// findByDescription returns the controls that account for every word of a description, or else the nearest candidates.
// Only controls that pass the query's filters are considered.
func (t *Tools) findByDescription(
	ctx context.Context,
	tab *session.Tab,
	description string,
	query view.Query,
) (*catalog.Found, error) {
	if length := utf8.RuneCountInString(description); length > match.MaxDescriptionLength {
		const message = "the description has %d characters, over the limit of %d"
		return nil, problem.New(problem.BadRequest, message, length, match.MaxDescriptionLength).
			Try("give the control's name and a few words of its row")
	}
	embed, err := t.Embedder()
	if err != nil {
		return nil, err
	}
	choices, err := tab.Reader.Choices(ctx, description)
	if err != nil {
		return nil, err
	}
	filters := query
	filters.Limit = 0
	if filters != (view.Query{}) {
		choices.Controls, err = filterControls(ctx, tab, choices, filters)
		if err != nil {
			return nil, err
		}
	}
	answer, err := match.ParseDescription(description).Find(choices, embed)
	if err != nil {
		return nil, err
	}
	return listAnswer(answer, query.Limit), nil
}

// filterControls returns the controls among choices that pass the filters.
func filterControls(
	ctx context.Context,
	tab *session.Tab,
	choices match.Page,
	filters view.Query,
) ([]*match.Control, error) {
	matches, err := tab.Reader.Search(ctx, filters)
	if err != nil {
		return nil, err
	}
	marks, err := view.Marks(ctx, matches.Elements)
	passed := map[int]bool{}
	for _, mark := range marks {
		passed[mark.ID] = true
	}
	return choices.Where(func(c *match.Control) bool { return passed[c.ID] }), err
}

// listAnswer turns the matcher's answer into a result with up to limit matches, or all matches if limit is 0.
func listAnswer(answer match.Answer, limit int) *catalog.Found {
	marks := []catalog.Mark{}
	for _, control := range answer.Matches {
		if limit == 0 || len(marks) < limit {
			marks = append(marks, markWithContext(control))
		}
	}
	result := listMarks(marks, len(answer.Matches))
	if result.Total > 0 {
		// All matches are equally good, so they share the confidence.
		result.Confidence = math.Round(100/float64(result.Total)) / 100
	}
	for _, near := range answer.Candidates {
		candidate := catalog.Candidate{Mark: markWithContext(near.Control), Lacks: near.Missing, Unasked: near.Unwanted}
		result.Candidates = append(result.Candidates, candidate)
	}
	return result
}

// markWithContext returns a control's mark, with the text of its record or else its nearest heading as Within.
func markWithContext(control *match.Control) catalog.Mark {
	mark := control.Mark
	mark.Within = strings.TrimSpace(strings.Join(control.RowTexts(), " "))
	if mark.Within == "" && len(control.Sections) > 0 {
		mark.Within = control.Sections[0]
	}
	mark.Within = textfmt.Truncate(mark.Within, maxWithinChars)
	return mark
}
