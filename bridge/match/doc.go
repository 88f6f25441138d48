// Package match decides which control on a page a caller means. It needs no browser: the page script describes each
// control and its record (the row or card that the control belongs to) as a Control, and this package compares words.
//
// # The strict mode
//
// The strict mode is for callers that know a control's name. NamedTarget ranks the elements that could be the target
// of an action, and Suggester those to suggest if there is none.
// Snapshot.ToTarget describes a control for a recipe, and FindTarget finds that control again on a page
// that has changed. MessageMatches and QuestionMatches compare a page's messages with the ones that a recipe expects.
//
// # The ranked mode
//
// The ranked mode is for callers that describe a control in plain words:
//
//	answer, err := match.ParseDescription("the delete button in Alice's row").Find(page, embedder)
//	if control := answer.One(); control != nil {
//		// The control matches every word, and no other control matches as well.
//	}
//
// If One returns nil, either Answer.Matches has several equally good controls, or Answer.Candidates has the near
// misses, each with the words that it lacks. Never act on a near miss. FindField does the same for the key of a form
// value, such as "email" or "billing_city". To search only some controls, set Page.Controls to the result of
// Page.Where.
//
// Find works in three stages. ParseDescription splits the description into keywords (description.go). Each control is
// evaluated by looking for every keyword in its name, kind, state, row and headings, and in the page's title
// (evaluation.go). Of the controls that have every keyword, those with the fewest penalties win (find.go). The
// embedder only orders the near misses, and may be nil.
//
// RankNext and RankOptions never refuse. They are for callers that want a best guess and its probability.
//
// # Identifiers
//
// In both modes an identifier, such as a file name, an email address or a number, must match whole, and a capitalised
// name is never stemmed. The word lists in data/ are English, and the weights were chosen, not trained.
//
// # Place in the layout
//
// The subpackage words has the tokenizer, the stemmer and the stop words. The group is in layer 1. It may import
// security, internal and libs.
package match
