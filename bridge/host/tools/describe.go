package tools

import (
	"context"
	"math"
	"strings"
	"unicode/utf8"

	"gateway/bridge/match"
	"gateway/bridge/session"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// longestWithin is how much of a row is shown beside a control.
const longestWithin = 60

// findDescribed gives the controls that account for every word of a description, or else the nearest candidates.
// The other filters narrow the choice.
func findDescribed(
	ctx context.Context, call Call, tab *session.Tab, args catalog.FindArgs, filters view.Query,
) (*catalog.Found, error) {
	if length := utf8.RuneCountInString(args.Description); length > match.LongestDescription {
		return nil, problem.New(problem.BadRequest, "the description has %d characters, over the limit of %d",
			length, match.LongestDescription).Try("give the control's name and a few words of its row")
	}
	local, err := call.ranker()
	if err != nil {
		return nil, err
	}
	page, err := tab.Reader.Choices(ctx, args.Description)
	if err != nil {
		return nil, err
	}
	filters.Limit = 0
	if filters != (view.Query{}) {
		page.Controls, err = passing(ctx, tab, page, filters)
		if err != nil {
			return nil, err
		}
	}
	answer, err := match.ParseDescription(args.Description).Find(page, local.Embed)
	if err != nil {
		return nil, err
	}
	return foundFrom(answer, orDefault(args.Limit, defaultFindLimit)), nil
}

// passing returns those of a page's controls that pass some filters.
func passing(ctx context.Context, tab *session.Tab, page match.Page, filters view.Query) ([]*match.Control, error) {
	passed, err := tab.Reader.Search(ctx, filters)
	if err != nil {
		return nil, err
	}
	marks, err := view.Marks(ctx, passed.Elements)
	numbers := map[int]bool{}
	for _, mark := range marks {
		numbers[mark.ID] = true
	}
	return page.Where(func(c *match.Control) bool { return numbers[c.ID] }), err
}

// foundFrom lists up to limit matches, or all of them if limit is 0.
func foundFrom(answer match.Answer, limit int) *catalog.Found {
	result := &catalog.Found{Marks: []catalog.Mark{}, Total: len(answer.Matches)}
	var lines []string
	for _, control := range answer.Matches {
		if limit == 0 || len(lines) < limit {
			result.Marks = append(result.Marks, placedMark(control))
			lines = append(lines, placedMark(control).Located())
		}
	}
	result.Count, result.Body = len(lines), strings.Join(lines, "\n")
	if result.Total > 0 {
		result.Confidence = math.Round(100/float64(result.Total)) / 100
	}
	for _, near := range answer.Candidates {
		candidate := catalog.Candidate{Mark: placedMark(near.Control), Lacks: near.Lacks, Unasked: near.Unasked}
		result.Candidates = append(result.Candidates, candidate)
	}
	return result
}

// cutsIdentifier returns the only result of a search by name as a candidate, if it has only a part of an identifier
// in that name. A single result is what a pipe acts on, and "shop-db" is not "shop-db-production".
func cutsIdentifier(marks []catalog.Mark, name string) *catalog.Candidate {
	if len(marks) != 1 {
		return nil
	}
	cut := match.CutIdentifiers(marks[0].Name+" ; "+marks[0].Value, name)
	if len(cut) == 0 {
		return nil
	}
	return &catalog.Candidate{Mark: marks[0], Lacks: cut}
}

// placedMark returns a control's mark with its row, or else its nearest heading.
func placedMark(control *match.Control) catalog.Mark {
	mark := control.Mark
	mark.Within = strings.TrimSpace(strings.Join(control.RowTexts(), " "))
	if mark.Within == "" && len(control.Sections) > 0 {
		mark.Within = control.Sections[0]
	}
	mark.Within = textfmt.Truncate(mark.Within, longestWithin)
	return mark
}
