package view

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/match"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// maxListedMatches limits the elements that an AMBIGUOUS error lists.
const maxListedMatches = 8

// OfferedFileInput is the selector for an upload without a target. Unlike any other, it passes over the file inputs of
// widgets that are hidden or behind a dialog.
const OfferedFileInput = "input[type=file]:enabled"

// MarkResolver returns the element that has a mark number in a tab, or an error that says why there is none.
type MarkResolver func(number int) (page.Ref, error)

// retryableError wraps the failure to find an element that may still appear.
type retryableError struct{ error }

func (e retryableError) Unwrap() error { return e.error }

// IsRetryable reports whether the obstacle behind an error may go away by itself, so that a later attempt may succeed.
func IsRetryable(err error) bool {
	if refusal, ok := errors.AsType[*page.Refusal](err); ok {
		return refusal.Retryable
	}
	_, ok := errors.AsType[retryableError](err)
	return ok
}

// Located is the element that a target names, with what an action must know before it relies on that element.
type Located struct {
	page.Ref
	// Inexact is set if the name is only a part of the element's, or is plain text.
	Inexact bool
	// Unsuited is set if the element does not seem to support the action.
	Unsuited bool
	// BehindDialog is set if a modal dialog covers the element.
	BehindDialog bool
	Disabled     bool
	// Contested is set if the element was preferred to others with the same name.
	Contested bool
	// IsNew is set if the element has appeared since the last step began.
	IsNew bool

	// isPartial is set if the element's name is longer than the target's.
	isPartial bool
	// isInert is set for a text or a container that shows no sign of responding to a click.
	isInert bool
	isField bool
	name    string
}

// Locate returns the single element that a target names by mark, by coordinates, or by selector, role and name.
// verb is the action that the element is wanted for, "drop" for the end of a drag, "read", or "inspect" for
// reading a label or a wrapper itself and not its control.
func (r *Reader) Locate(ctx context.Context, target catalog.Target, verb string) (page.Ref, error) {
	found, err := r.LocateWithDoubts(ctx, target, verb, "")
	return found.Ref, err
}

// LocateWithDoubts is Locate, and also says how well the element fits. With an AMBIGUOUS error, it says that of the
// first match. option is the option that select is to choose, or "".
func (r *Reader) LocateWithDoubts(ctx context.Context, target catalog.Target, verb, option string) (Located, error) {
	if target.MarkID != nil {
		ref, err := r.ResolveMark(*target.MarkID)
		return Located{Ref: ref}, err
	}
	if !target.Searches() {
		ref, err := r.elementAt(ctx, catalog.Point{X: *target.X, Y: *target.Y})
		return Located{Ref: ref}, err
	}
	query := Query{
		Selector: target.Selector,
		Name:     target.Name,
		Role:     target.Role,
		Within:   target.Within,
		Verb:     verb,
		Option:   option,
		Offered:  target.Selector == OfferedFileInput,
		Counts:   target.Nth != nil,
		Limit:    maxListedMatches,
	}
	if target.Nth != nil {
		query.Limit = max(query.Limit, *target.Nth)
	}
	matches, err := RetryIfGone(func() (Matches, error) { return r.Search(ctx, query) })
	if err != nil {
		return Located{}, err
	}
	if err := missingMatchError(target, matches); err != nil {
		return Located{}, retryableError{err}
	}
	if element, isOnly := r.pickMatch(target, matches); isOnly {
		return located(target, element), nil
	}
	first := located(target, matches.Elements[0])
	first.Ref = page.Ref{}
	list := listElements(ctx, matches.Elements)
	return first, problem.New(problem.Ambiguous, "%d elements match %s:%s", matches.Total, describeTarget(target), list).
		Try("use the mark of the element that you mean, or narrow the target with within, role or nth")
}

// pickMatch returns the match that the target means. It reports false if there are several.
func (r *Reader) pickMatch(target catalog.Target, matches Matches) (Element, bool) {
	if target.Nth != nil {
		return matches.Elements[*target.Nth-1], true
	}
	if r.preferred.appliesTo(target.Selector) {
		for _, element := range matches.Elements {
			if element.ref() == r.preferred.ref {
				return element, true
			}
		}
	}
	return matches.Elements[0], matches.Total == 1
}

func located(target catalog.Target, element Element) Located {
	found := Located{
		Ref:       element.ref(),
		Disabled:  slices.Contains(element.State, "disabled"),
		Contested: element.Contested,
		IsNew:     element.IsNew,
		isInert:   element.Inert,
	}
	if target.Name == "" || len(element.leads) == 0 {
		return found
	}
	// The best leads have one rank, and so agree in all of these.
	lead := element.leads[0]
	found.isPartial = match.NamedTarget{Name: target.Name}.Fit(lead) == match.LongerName
	found.Inexact = found.isPartial || (lead.PlainText && target.Role == "")
	found.isField = lead.Field
	found.name = lead.Name
	found.Unsuited = lead.Unsuited
	found.BehindDialog = lead.BehindDialog
	return found
}

// NoMatchError returns the retryable error for a target that nothing matches.
func NoMatchError(target catalog.Target) error {
	return retryableError{missingMatchError(target, Matches{})}
}

// missingMatchError returns an error if the search found fewer matches than the target needs, and nil otherwise.
func missingMatchError(target catalog.Target, matches Matches) error {
	switch {
	case matches.Total == 0 && matches.Hidden > 0:
		return problem.New(problem.NotVisible, "every element that matches %s is hidden", describeTarget(target)).
			Try("first open or hover the menu or section that contains it")
	case matches.Total == 0:
		return problem.New(problem.NoTarget, "nothing matches %s", describeTarget(target)).
			Try("view the page, or find with part of the name")
	case target.Nth != nil && *target.Nth > matches.Total:
		const tooFew = "there is no match %d of %s, only %d"
		return problem.New(problem.NoTarget, tooFew, *target.Nth, describeTarget(target), matches.Total).
			Try("nth counts from 1")
	default:
		return nil
	}
}

// describeTarget returns a target's search criteria for an error message, such as `role "button" name "Pay"`.
func describeTarget(target catalog.Target) string {
	var parts []string
	add := func(field, value string) {
		if value != "" {
			parts = append(parts, fmt.Sprintf("%s %.200q", field, value))
		}
	}
	add("selector", target.Selector)
	add("role", target.Role)
	add("name", target.Name)
	add("within", target.Within)
	return strings.Join(parts, " ")
}

// preferredMatch is the one element, of several that match a selector, which a wait has identified by its text.
type preferredMatch struct {
	selector string
	ref      page.Ref
}

func (p preferredMatch) appliesTo(selector string) bool {
	return selector != "" && selector == p.selector && !p.ref.Doc.Gone()
}

// PreferMatch makes Locate choose ref whenever the selector matches several elements, of which ref is one. Only the
// latest preference is kept, and a zero ref clears the preference.
func (r *Reader) PreferMatch(selector string, ref page.Ref) {
	r.preferred = preferredMatch{}
	if ref.Doc != nil {
		r.preferred = preferredMatch{selector: selector, ref: ref}
	}
}

// Place is the script's answer to a question such as "what is at this point?". The answer is either an element, or a
// frame in which to ask again.
type Place struct {
	Ref   int              `json:"ref"`
	Frame protocol.FrameID `json:"frame"`
	// Point is the position within Frame's viewport, as fractions of that viewport's width and height.
	Point catalog.Point `json:"point"`
}

// Descend calls ask with the top document, and then with each frame that an answer leads into. outer is the previous
// answer. Descend returns the element of the last answer, whose ID is 0 if that answer names no element.
func (r *Reader) Descend(ctx context.Context, ask func(doc *page.Doc, outer Place) (Place, error)) (page.Ref, error) {
	doc, err := r.Tab.Top(ctx)
	var place Place
	for err == nil {
		place, err = ask(doc, place)
		if err != nil || place.Frame == "" {
			break
		}
		doc, err = r.Tab.Doc(ctx, place.Frame)
	}
	return page.Ref{Doc: doc, ID: place.Ref}, err
}

// elementAt returns the element at a point of the tab's viewport, looking into frames.
func (r *Reader) elementAt(ctx context.Context, point catalog.Point) (page.Ref, error) {
	return r.Descend(ctx, func(doc *page.Doc, outer Place) (Place, error) {
		isInFrame := outer.Frame != ""
		if isInFrame {
			point = outer.Point
		}
		// Inside a frame, the point is in fractions of the frame's size. The last argument tells the script so.
		return page.Read[Place](ctx, doc, "probePoint", point, isInFrame)
	})
}
