package view

import (
	"context"
	"errors"
	"fmt"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const mostCandidates = 10

// Marker finds the element that a mark's number stands for in a tab, or says why it cannot.
type Marker func(number int) (page.Ref, error)

// absent is the failure to find something that may yet appear.
type absent struct{ error }

func (a absent) Unwrap() error { return a.error }

// MayPass reports whether waiting may cure the error.
func MayPass(err error) bool {
	if refusal, ok := errors.AsType[*page.Refusal](err); ok {
		return refusal.Passing
	}
	_, ok := errors.AsType[absent](err)
	return ok
}

// Locate finds the one element that a target names, for an action or for "read".
func (r *Reader) Locate(ctx context.Context, target catalog.Target, verb string) (page.Ref, error) {
	switch {
	case target.MarkID != nil:
		return r.Marker(*target.MarkID)
	case !target.Searches():
		return r.at(ctx, catalog.Point{X: *target.X, Y: *target.Y})
	}
	query := Query{
		Selector: target.Selector,
		Name:     target.Name,
		Role:     target.Role,
		Within:   target.Within,
		Verb:     verb,
		Limit:    mostCandidates,
	}
	if target.Nth != nil {
		query.Limit = max(query.Limit, *target.Nth)
	}
	matches, err := Steadily(func() (Matches, error) { return r.Search(ctx, query) })
	switch {
	case err != nil:
		return page.Ref{}, err
	case matches.Total == 0 && matches.Hidden > 0:
		return page.Ref{}, absent{
			problem.New(problem.NotVisible, "what matches %s is hidden", phrase(target)).
				Try("first open or hover what holds it"),
		}
	case matches.Total == 0:
		return page.Ref{}, absent{
			problem.New(problem.NoTarget, "nothing matches %s", phrase(target)).
				Try("view the page, or find with part of the name"),
		}
	case target.Nth != nil && *target.Nth > matches.Total:
		return page.Ref{}, absent{
			problem.New(problem.NoTarget, "there is no match %d of %s, only %d", *target.Nth, phrase(target), matches.Total).
				Try("nth counts from 1"),
		}
	case target.Nth != nil:
		return matches.Elements[*target.Nth-1].ref(), nil
	case matches.Total == 1:
		return matches.Elements[0].ref(), nil
	case target.Selector != "" && target.Selector == r.singledOut.selector && !r.singledOut.ref.Doc.Gone():
		for _, element := range matches.Elements {
			if element.ref() == r.singledOut.ref {
				return element.ref(), nil
			}
		}
	}
	var listed strings.Builder
	for _, element := range matches.Elements {
		listed.WriteString("\n" + element.Doc.Show(element.Located()))
	}
	return page.Ref{}, problem.New(problem.Ambiguous, "%d elements match %s:%s", matches.Total, phrase(target), listed.String()).
		Try("use one's mark, or narrow it down with within, role or nth")
}

func (e Element) ref() page.Ref { return page.Ref{Doc: e.Doc, ID: e.Ref} }

// singling is the one match of a selector that a wait has picked out by its text.
type singling struct {
	selector string
	ref      page.Ref
}

// SingleOut makes ref what the selector means while it matches several elements. A zero ref undoes that.
func (r *Reader) SingleOut(selector string, ref page.Ref) {
	r.singledOut = singling{}
	if ref.Doc != nil {
		r.singledOut = singling{selector, ref}
	}
}

func phrase(target catalog.Target) string {
	var parts []string
	for _, part := range [][2]string{{"selector", target.Selector}, {"role", target.Role}, {"name", target.Name}, {"within", target.Within}} {
		if part[1] != "" {
			parts = append(parts, fmt.Sprintf("%s %.200q", part[0], part[1]))
		}
	}
	return strings.Join(parts, " ")
}

// Place is where the script says that something is: at an element, or somewhere in a frame.
type Place struct {
	Ref   int              `json:"ref"`
	Frame protocol.FrameID `json:"frame"`
	Point catalog.Point    `json:"point"`
}

// Descend asks the top document for a place, and then each frame that the answers lead into.
// The ref's ID is 0 if the last answer names no element.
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

func (r *Reader) at(ctx context.Context, point catalog.Point) (page.Ref, error) {
	return r.Descend(ctx, func(doc *page.Doc, outer Place) (Place, error) {
		if outer.Frame != "" {
			point = outer.Point
		}
		return page.Read[Place](ctx, doc, "probePoint", point, outer.Frame != "")
	})
}
