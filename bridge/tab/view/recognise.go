package view

import (
	"context"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/match"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file finds the control that a recipe has recorded, on a page that may have changed since. The page script lists
// candidates, and package match chooses among them.

// The script's methods for listing candidates. The second is cheaper, and returns only names.
const (
	candidatesMethod     = "candidates"
	candidateNamesMethod = "candidateNames"
)

// candidateQuery is the argument of both methods, in script/recipe/candidates.ts.
type candidateQuery struct {
	Names    []string `json:"names,omitempty"`
	Roles    []string `json:"roles,omitempty"`
	Clues    []string `json:"clues,omitempty"`
	Selector string   `json:"selector"`
	Within   string   `json:"within"`
	Verb     string   `json:"verb"`
	// SearchFrames extends the search from the top document to its frames.
	SearchFrames bool `json:"framed"`
}

// candidates is the answer of both methods.
type candidates struct {
	Found []candidate `json:"found"`
	Names []string    `json:"names"`
	// Truncated is true if there were too many candidates to list.
	Truncated bool               `json:"more"`
	Frames    []protocol.FrameID `json:"frames"`
}

// candidate is a control that may be the one that a target means.
type candidate struct {
	*match.Control
	Ref int `json:"ref"`
	// ShortMark is the control's mark, as script text.
	ShortMark string `json:"brief"`
	// Scopes are the texts around the control that may match the target's Within.
	Scopes []string `json:"scopes"`

	doc *page.Doc
}

// Recognise returns the single control that has a recorded target's meaning. If the control has changed since it was
// recorded, Recognise also returns an updated target for it.
func (r *Reader) Recognise(ctx context.Context, target catalog.Target, verb string) (page.Ref, *catalog.Target, error) {
	all, verdict, err := r.judgeCandidates(ctx, target, verb)
	if err != nil {
		return page.Ref{}, nil, err
	}
	if len(verdict.Best) == 1 && !all.Truncated {
		found := all.Found[verdict.Best[0]]
		return page.Ref{Doc: found.doc, ID: found.Ref}, verdict.Updated, nil
	}
	hasLookAlikes := all.Truncated || (target.Twin && len(all.Found) > 1)
	if len(verdict.Best) == 0 && !hasLookAlikes {
		missing := problem.New(problem.NoTarget, "nothing clearly means %s", target.Phrase()).
			Try("act on the right control by its mark")
		return page.Ref{}, nil, retryableError{missing}
	}
	tied := all.Found
	if len(verdict.Best) > 1 {
		tied = nil
		for _, i := range verdict.Best {
			tied = append(tied, all.Found[i])
		}
	}
	list := listCandidates(tied, maxListedMatches)
	ambiguous := problem.New(problem.Ambiguous, "nothing tells %s from its look-alikes:%s", target.Phrase(), list).
		Try("act on the right control by its mark; a recipe can narrow it with row, section, selector or nth")
	return page.Ref{}, nil, ambiguous
}

// judgeCandidates first has the matcher judge the controls with exactly the target's name. Unless exactly one of them
// is the control as it was recorded, the matcher judges again, with the controls whose names may be rewordings of that
// name.
func (r *Reader) judgeCandidates(
	ctx context.Context,
	target catalog.Target,
	verb string,
) (candidates, match.TargetMatch, error) {
	query := candidateQueryFor(target, verb)
	query.Names = []string{target.Name}
	all, err := r.findCandidates(ctx, candidatesMethod, query)
	verdict := all.judge(target)
	if err != nil || verdict.Unchanged {
		return all, verdict, err
	}

	query.Names = nil
	named, err := r.findCandidates(ctx, candidateNamesMethod, query)
	if err != nil {
		return all, verdict, err
	}
	query.Names = slices.DeleteFunc(named.Names, func(name string) bool { return !match.NameCouldMatch(target, name) })
	hasOtherNames := slices.ContainsFunc(query.Names, func(name string) bool { return name != target.Name })
	if !hasOtherNames {
		return all, verdict, nil
	}
	all, err = r.findCandidates(ctx, candidatesMethod, query)
	return all, all.judge(target), err
}

func candidateQueryFor(target catalog.Target, verb string) candidateQuery {
	query := candidateQuery{
		Roles:        match.CompatibleRoles(target.Role),
		Selector:     target.Selector,
		Within:       target.Within,
		Verb:         verb,
		SearchFrames: target.Frame != "",
	}
	if len(target.Row) > 0 {
		query.Clues = match.SearchWords(target.Row[0])
	}
	return query
}

// findCandidates calls one of the script's two methods in each document that the query covers, and joins the answers.
func (r *Reader) findCandidates(ctx context.Context, method string, query candidateQuery) (candidates, error) {
	return RetryIfGone(func() (candidates, error) {
		var all candidates
		err := r.EachDoc(ctx, func(ctx context.Context, doc *page.Doc) ([]protocol.FrameID, error) {
			return all.addDoc(ctx, doc, method, query)
		})
		return all, err
	})
}

// addDoc adds one document's candidates, and returns the frames to search next.
func (c *candidates) addDoc(
	ctx context.Context,
	doc *page.Doc,
	method string,
	query candidateQuery,
) ([]protocol.FrameID, error) {
	reply, err := page.Read[candidates](ctx, doc, method, query)
	var frameLabels []string
	if err == nil && len(reply.Found) > 0 {
		frameLabels, err = FrameLabels(ctx, doc)
	}
	scope := match.NamedTarget{Within: query.Within}
	for _, found := range reply.Found {
		found.doc = doc
		found.Frames = frameLabels
		if scope.IsWithin(found.Scopes) {
			c.Found = append(c.Found, found)
		}
	}
	c.Names = append(c.Names, reply.Names...)
	c.Truncated = c.Truncated || reply.Truncated
	if !query.SearchFrames {
		return nil, err
	}
	return reply.Frames, err
}

func (c *candidates) judge(target catalog.Target) match.TargetMatch {
	controls := make([]*match.Control, len(c.Found))
	for i, found := range c.Found {
		controls[i] = found.Control
	}
	return match.FindTarget(target, controls)
}

// FrameLabels returns the texts by which a target can name the document's frame. The top document has none.
func FrameLabels(ctx context.Context, doc *page.Doc) ([]string, error) {
	if parent := doc.Parent(); parent != nil {
		return page.Call[[]string](ctx, parent, "frameLabels", doc.Frame)
	}
	return nil, nil
}

// location returns a target with only the fields that say where the candidate is: its row, section and frame and, if
// the candidate has no name, the text near it.
func (c candidate) location() catalog.Target {
	var where catalog.Target
	if len(c.Rows) > 0 {
		where.Row = slices.Concat(c.Rows[0].Names, c.Rows[0].Texts)[:1]
	}
	where.Section = c.Sections[:min(1, len(c.Sections))]
	if slices.Equal(where.Row, where.Section) {
		where.Section = nil
	}
	if len(c.Frames) > 0 {
		where.Frame = c.Frames[0]
	}
	if c.Name == "" {
		where.Near = c.Near
	}
	return where
}

// listCandidates renders the first candidates for an error message, each on a new line.
func listCandidates(list []candidate, limit int) string {
	var text strings.Builder
	for _, c := range list[:min(len(list), limit)] {
		line := c.doc.Render(c.ShortMark) + " " + c.location().Phrase()
		text.WriteString("\n" + strings.TrimSpace(line))
	}
	return text.String()
}
