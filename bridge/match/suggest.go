package match

import (
	"cmp"
	"slices"
)

// Naming is what a control is called. The page script (view/nearest.ts) fills it in.
type Naming struct {
	Name string `json:"name"`
	// Aliases are its other names, such as its placeholder and its name in the page's code.
	Aliases []string `json:"aliases"`
	// Suited is set if the control supports the action.
	Suited bool `json:"suited"`
	// AtHand is set if the last step has revealed the control, or has edited the form that the control submits.
	AtHand bool `json:"atHand"`
}

const (
	// minCloseness is the lowest Closeness that is not 0.
	minCloseness = 0.4
	// aliasWeight and unsuitedWeight lower the score of an alias, and of a control that does not support the action.
	aliasWeight    = 0.8
	unsuitedWeight = 0.6
	// atHandBonus and fieldBonus are added for a suited control, so that a guess unlike any name still gets suggestions.
	atHandBonus = 0.3
	fieldBonus  = 0.1
)

// Suggester scores controls as suggestions for a name that no control has. A suggestion must never be acted on.
type Suggester struct {
	wanted string
	// wantsField is set for an action that only a few of a page's controls support.
	wantsField bool
}

// NewSuggester returns the Suggester for the name of an action's target.
func NewSuggester(wanted, verb string) Suggester {
	wantsField := slices.Contains([]string{"fill", "type", "select", "check", "uncheck", "set"}, verb)
	return Suggester{wanted: wanted, wantsField: wantsField}
}

// Score returns a control's score, which is 0 if the control is not worth suggesting.
func (s Suggester) Score(control Naming) float64 {
	score := Closeness(control.Name, s.wanted)
	for _, alias := range control.Aliases {
		score = max(score, aliasWeight*Closeness(SplitCode(alias), s.wanted))
	}
	if !control.Suited {
		return unsuitedWeight * score
	}
	return score + when(control.AtHand, atHandBonus) + when(s.wantsField, fieldBonus)
}

// BestNames returns the distinct names of the controls that score highest, the best first.
func (s Suggester) BestNames(controls []Naming, limit int) []string {
	scores := map[string]float64{}
	var names []string
	for _, control := range controls {
		score := s.Score(control)
		if score > 0 && scores[control.Name] == 0 {
			names = append(names, control.Name)
		}
		scores[control.Name] = max(scores[control.Name], score)
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	return names[:min(len(names), limit)]
}

// Closeness measures how like a wanted name another name is, from 0 to 1. It is 1 only for the wanted name itself, and
// 0 for a name that is hardly alike. Synonyms come first, and then names that share words or are spelled alike.
func Closeness(name, wanted string) float64 {
	if FitOfName(name, wanted) <= AnnotatedName {
		return 1
	}
	score := NameSimilarity(name, wanted)
	own := Terms(name)
	asked := Terms(wanted)
	if shared := len(Shared(asked, own)); shared > 0 {
		overlap := 2 * float64(shared) / float64(len(own)+len(asked))
		score = max(score, minCloseness+(1-minCloseness)*overlap)
	}
	return when(score >= minCloseness, 0.95*score)
}
