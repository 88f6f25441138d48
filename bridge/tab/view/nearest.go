package view

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/match"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file finds what a page has instead of a target, whether an agent has guessed the target's name or a recipe has
// recorded it. The page script's side is script/view/nearest.ts.

const (
	// maxNearest limits the controls that WithNearest lists, and maxNearestNames the names that it considers.
	maxNearest      = 5
	maxNearestNames = 4 * maxNearest
	// maxHiddenListed limits the hidden controls that WithNearest lists.
	maxHiddenListed = 2
	// minShareOfBest is the share of the best control's score that another needs in order to be listed too.
	minShareOfBest = 0.6
)

type nearestQuery struct {
	PlainName string   `json:"plainName"`
	Within    string   `json:"within"`
	Verb      string   `json:"verb"`
	Names     []string `json:"names,omitempty"`
}

// hiddenMatch is a hidden control that has the wanted name.
type hiddenMatch struct {
	Name     string `json:"name"`
	Role     string `json:"role"`
	Suited   bool   `json:"suited"`
	InDialog bool   `json:"inDialog"`
	// Opener is the mark, as script text, of the control that would reveal it, or "".
	Opener string `json:"opener"`

	doc *page.Doc
}

// pageNames has the names of a tab's visible controls, and the hidden controls with the wanted name.
type pageNames struct {
	Shown  []match.Naming     `json:"shown"`
	Hidden []hiddenMatch      `json:"hidden"`
	Frames []protocol.FrameID `json:"frames"`
}

// namesOnPage reads the names in every visible document. After an error, the lists are only shorter.
func (r *Reader) namesOnPage(ctx context.Context, query nearestQuery) pageNames {
	var all pageNames
	_ = r.EachDoc(ctx, func(ctx context.Context, doc *page.Doc) ([]protocol.FrameID, error) {
		own, err := page.Read[pageNames](ctx, doc, "namesOnPage", query)
		all.Shown = append(all.Shown, own.Shown...)
		for _, hidden := range own.Hidden {
			hidden.doc = doc
			hasName := match.FitOfName(hidden.Name, query.PlainName) <= match.AnnotatedName ||
				match.DiffersInNumber(hidden.Name, query.PlainName)
			if hidden.Suited && hasName {
				all.Hidden = append(all.Hidden, hidden)
			}
		}
		return own.Frames, err
	})
	return all
}

// IsLikelyMeant reports whether an action may go to an element that Locate has found. It may not if the element fits
// inexactly and the caller is as likely to have meant something else:
//
//   - a control whose name is a synonym, as "Sign in" is beside "Log in with a key" for "Log in";
//   - a control with exactly that name in a closed section or menu;
//   - a control with exactly that name that the last step has revealed, outside the place that the caller has guessed;
//   - any control at all, if a click on a command such as "Sign in" has found only a heading or a sentence.
func (r *Reader) IsLikelyMeant(ctx context.Context, found Located, target catalog.Target, verb string) bool {
	isIdleClick := found.isInert && verb == "click"
	isDoubtful := found.isPartial || isIdleClick || (found.Unsuited && verb == "select")
	isNarrowed := target.Selector != "" || target.Nth != nil || (isIdleClick && target.Role != "")
	if target.Name == "" || isNarrowed || !isDoubtful {
		return true
	}
	if isIdleClick && match.IsCommand(target.Name) {
		return false
	}
	// "Edit Ann Lee" is certain for "Edit" within "Ann Lee".
	hasPlaceInName := target.Within != "" && match.HasPhrase(found.name, target.Within)
	if hasPlaceInName || (target.Within == "" && target.Role != "") {
		return true
	}
	names := r.namesOnPage(ctx, nearestQuery{PlainName: match.PlainName(target.Name), Verb: verb})
	if target.Within != "" {
		return !found.isPartial || !slices.ContainsFunc(names.Shown, func(other match.Naming) bool {
			return other.Suited && other.AtHand && match.FitOfName(other.Name, target.Name) == match.SameName
		})
	}
	isSynonym := func(other match.Naming) bool {
		isOtherWording := match.FitOfName(other.Name, target.Name) == match.OtherName
		mayBeTheMatch := found.isField && match.DiffersInNumber(other.Name, target.Name)
		return other.Suited && isOtherWording && !mayBeTheMatch && match.AreSynonyms(other.Name, target.Name)
	}
	isInClosedPart := func(hidden hiddenMatch) bool { return hidden.Opener != "" && !hidden.InDialog }
	return !slices.ContainsFunc(names.Shown, isSynonym) && !slices.ContainsFunc(names.Hidden, isInClosedPart)
}

// WithNearest adds to a failure the controls that are most like its target, and the hidden ones that have its name.
func (r *Reader) WithNearest(ctx context.Context, failure error, target catalog.Target, verb string) error {
	wanted := cmp.Or(target.Name, target.Near)
	if wanted == "" && !target.ByMeaning() {
		return failure
	}
	query := nearestQuery{PlainName: match.PlainName(wanted), Within: target.Within, Verb: verb}
	names := r.namesOnPage(ctx, query)
	suggester := match.NewSuggester(wanted, verb)
	query.Names = suggester.BestNames(names.Shown, maxNearestNames)
	cause := problem.From(failure)
	hidden := listHidden(names.Hidden)

	var nearest []Element
	for _, control := range r.nearestControls(ctx, query, target, suggester) {
		// A control that the failure is about need not be suggested, and neither need a weak guess beside a hidden match.
		isMentioned := cause.Code != problem.NoTarget && strings.Contains(cause.Message, control.markPrefix())
		isWeak := hidden != "" && match.Closeness(control.Name, wanted) == 0
		if !isMentioned && !isWeak {
			nearest = append(nearest, control.Element)
		}
	}
	message := cause.Message
	if len(nearest) > 0 {
		message += "; the nearest are:" + listElements(ctx, nearest)
	}
	hint := cause.Hint
	switch {
	case cause.Code != problem.NoTarget:
	case len(nearest) > 0 && !target.ByMeaning():
		hint = "if one of these is meant, use its mark or its name"
	case hidden != "":
		hint = "first open what holds it"
	}
	return problem.New(cause.Code, "%s%s", message, hidden).Try("%s", hint)
}

// nearControl is a control that may be worth suggesting.
type nearControl struct {
	Element
	Naming match.Naming `json:"naming"`

	score float64
}

// markPrefix returns the start of the control's mark, such as "[#12 ".
func (c nearControl) markPrefix() string { return fmt.Sprintf("[#%d ", c.ref().Number()) }

// nearestControls returns the few best of the controls that have one of the query's names, the best first.
func (r *Reader) nearestControls(
	ctx context.Context,
	query nearestQuery,
	target catalog.Target,
	suggester match.Suggester,
) []nearControl {
	if len(query.Names) == 0 {
		return nil
	}
	type reply struct {
		Found  []nearControl      `json:"found"`
		Frames []protocol.FrameID `json:"frames"`
	}
	var all []nearControl
	// After an error, the list is only shorter.
	_ = r.EachDoc(ctx, func(ctx context.Context, doc *page.Doc) ([]protocol.FrameID, error) {
		own, err := page.Read[reply](ctx, doc, "controlsNamed", query)
		for _, control := range own.Found {
			control.Doc = doc
			control.score = suggester.Score(control.Naming) * fitOfPlace(control.Element, target)
			if control.score > 0 {
				all = append(all, control)
			}
		}
		return own.Frames, err
	})
	slices.SortStableFunc(all, func(a, b nearControl) int { return cmp.Compare(b.score, a.score) })
	all = all[:min(len(all), maxNearest)]
	if len(all) == 0 {
		return nil
	}
	lowest := minShareOfBest * all[0].score
	return slices.DeleteFunc(all, func(control nearControl) bool { return control.score < lowest })
}

// fitOfPlace returns the factor by which an element's place and role change its score as a suggestion for a target.
func fitOfPlace(element Element, target catalog.Target) float64 {
	factor := 1.0
	wantedPlace := strings.Join(slices.Concat(target.Row, target.Section), " ") + target.Within
	switch {
	case target.Within != "" && (match.NamedTarget{Within: target.Within}).IsWithin(element.Scopes):
		factor = 2
	case wantedPlace != "":
		factor += match.NameSimilarity(wantedPlace, element.Within+" "+element.Section) / 2
	}
	if element.Behind {
		factor *= 0.7
	}
	if target.Role != "" && element.Role != target.Role {
		factor *= 0.8
	}
	return factor
}

// listHidden returns a line for each of the first hidden matches, those with a known opener first.
func listHidden(matches []hiddenMatch) string {
	var opened, others []string
	for _, hidden := range matches {
		line := "\nhidden: " + hidden.Role + " " + quoteFromPage(hidden.Name)
		switch {
		case hidden.Opener != "":
			opened = append(opened, line+", inside "+hidden.doc.Render(hidden.Opener))
		case hidden.InDialog:
			others = append(others, line+", in a closed dialog")
		default:
			others = append(others, line)
		}
	}
	lines := slices.Compact(opened)
	if len(lines) == 0 {
		lines = slices.Compact(others)
	}
	return strings.Join(lines[:min(len(lines), maxHiddenListed)], "")
}
