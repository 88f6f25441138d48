package match

import (
	"slices"
	"strconv"
	"strings"
)

// Answer is what a description means on a page.
type Answer struct {
	// Matches account for every word, and no other control does better. They are in reading order.
	Matches []*Control
	// Candidates are the nearest controls if there is no match, the nearest first. None of them may be acted on.
	Candidates []Near
}

// Near is a control that a description does not clearly mean.
type Near struct {
	*Control
	// Lacks are the description's words that it does not account for.
	Lacks []string
	// Unasked are the words of its name that make it something else than was asked for, such as "all".
	Unasked []string
}

// One returns the control that the description means, or nil if there is none or several.
func (a Answer) One() *Control {
	if len(a.Matches) != 1 {
		return nil
	}
	return a.Matches[0]
}

// Find says which controls of a page the description means. It fails only if the embedder does.
func (d Description) Find(page Page, embed Embedder) (Answer, error) {
	r := newReader(page)
	accounts := d.accounts(r)
	var matches []*account
	if d.Counts() || d.All {
		matches = d.picked(accounts, r)
	} else {
		matches = best(full(accounts))
	}
	if len(matches) > 0 {
		return Answer{Matches: controlsOf(distinct(matches))}, nil
	}
	candidates, err := d.nearest(accounts, embed)
	return Answer{Candidates: candidates}, err
}

// FindField says which field or box the key of a value means. The key is a mark's number, a label, a name in the
// page's code such as "billing_city", or a description.
func FindField(key string, page Page) Answer {
	page.Controls = page.Where(func(c *Control) bool { return c.IsField() || c.Can("check") })
	marked := page.Where(func(c *Control) bool { return strings.TrimPrefix(key, "#") == strconv.Itoa(c.ID) })
	if len(marked) > 0 {
		return Answer{Matches: marked}
	}
	answer, _ := ParseDescription(key).Find(page, nil) // Only an embedder can fail.
	isCode := !strings.ContainsAny(key, " @") && !hasDigit(key) && SplitCode(key) != fold(key)
	if len(answer.Matches) == 0 && isCode {
		answer, _ = ParseDescription(SplitCode(key)).Find(page, nil)
	}
	return answer
}

func (d Description) accounts(r *reader) []*account {
	all := make([]*account, len(r.page.Controls))
	for i, c := range r.page.Controls {
		all[i] = d.accountOf(c, r)
	}
	return all
}

func accountsWhere(accounts []*account, test func(*account) bool) []*account {
	return slices.DeleteFunc(slices.Clone(accounts), func(a *account) bool { return !test(a) })
}

// preferring returns the accounts that pass a test, or all of them if none does.
func preferring(accounts []*account, test func(*account) bool) []*account {
	if passed := accountsWhere(accounts, test); len(passed) > 0 {
		return passed
	}
	return accounts
}

func full(accounts []*account) []*account { return accountsWhere(accounts, (*account).isFull) }

func controlsOf(accounts []*account) []*Control {
	controls := make([]*Control, len(accounts))
	for i, a := range accounts {
		controls[i] = a.control
	}
	return controls
}

// without prefers the accounts that lack each of some doubts, in their order.
func without(accounts []*account, doubts ...doubt) []*account {
	for _, reason := range doubts {
		accounts = preferring(accounts, func(a *account) bool { return a.doubts&reason == 0 })
	}
	return accounts
}

// best returns the accounts that no other is clearly better than. Doubts of different sorts are not weighed against
// each other: one control beats another only if the other has all of its doubts and more.
func best(accounts []*account) []*account {
	const unranked = longerName | longerText | byContext | byPage | notSubject | similarKind | otherVerb | droppedGesture
	accounts = without(accounts, plainText, coveredByDialog, notNamed)
	present := map[doubt]bool{}
	for _, a := range accounts {
		present[a.doubts&unranked] = true
	}
	unbeaten := accountsWhere(accounts, func(a *account) bool {
		for other := range present {
			if own := a.doubts & unranked; other != own && other&own == other {
				return false
			}
		}
		return true
	})
	differs := func(a *account) bool { return (a.doubts^unbeaten[0].doubts)&unranked != 0 }
	if slices.ContainsFunc(unbeaten, differs) {
		return unbeaten
	}
	return without(unbeaten, otherForm, otherCase, container)
}

// distinct keeps one of the controls that have the same effect: the innermost, or else the first.
func distinct(accounts []*account) []*account {
	var kept []*account
	for _, a := range accounts {
		at := slices.IndexFunc(kept, func(other *account) bool { return other.control.sameEffect(a.control) })
		switch {
		case at < 0:
			kept = append(kept, a)
		case kept[at].control.holds(a.control):
			kept[at] = a
		}
	}
	return kept
}

const (
	mostCandidates = 5
	// leastLikeness is the cosine from which a name that shares no word with a description is worth offering.
	leastLikeness = 0.25
)

// nearest lists the controls that come closest to a description which none accounts for.
func (d Description) nearest(accounts []*account, embed Embedder) ([]Near, error) {
	scores := make([]float64, len(accounts))
	names := make([]string, len(accounts))
	for i, a := range accounts {
		scores[i], names[i] = a.closeness(), a.control.Called()
	}
	cosines, err := embed.likenessOfBest(d.Text, names, scores, longestEmbedded)
	if err != nil {
		return nil, err
	}
	for i, cosine := range cosines {
		scores[i] += when(cosine >= leastLikeness, cosine)
	}
	var candidates []Near
	for _, i := range shortlist(scores, mostCandidates) {
		if a := accounts[i]; scores[i] > 0 {
			candidates = append(candidates, Near{Control: a.control, Lacks: a.lacksOrPicking(), Unasked: a.unasked})
		}
	}
	return candidates, nil
}

// closeness is 0 for a control that has nothing of the description, and grows with each word that it has.
func (a *account) closeness() float64 {
	score := when(a.typed, 0.2)
	for i, n := range a.needs {
		if n.part != framing {
			score += when(a.isFrom(i, fromName, fromHint), 1) + when(a.isFrom(i, fromRow), 0.8)
		}
	}
	own := append(a.control.RowTexts(), a.control.Called())
	for _, lacking := range a.lacks {
		const alike = 0.5
		closest := 0.0
		for _, text := range own {
			closest = max(closest, Nearness(lacking, text))
		}
		score += when(closest >= alike || score > 0, closest/2)
	}
	return score * (1 - when(a.control.Behind, 0.5))
}

// lacksOrPicking returns what the control lacks. If that is nothing, it is the ordinal or superlative that has failed.
func (a *account) lacksOrPicking() []string {
	at := slices.IndexFunc(a.needs, func(n need) bool { return n.part == picking })
	if len(a.lacks)+len(a.unasked) == 0 && at >= 0 {
		return []string{a.needs[at].text}
	}
	return a.lacks
}
