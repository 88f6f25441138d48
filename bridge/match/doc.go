// Package match decides which control a caller means. It needs no browser: the page script describes each control
// and its record as a Control, and everything here compares words.
//
// # The strict mode
//
// It serves callers that give a control's name. Named judges the target of an action, Sight.Keep describes a control
// for a recipe, and Choose finds it again on a page that has changed.
//
// # The ranked mode
//
// It serves callers that describe a control in plain words:
//
//	answer, err := match.ParseDescription("the delete button in Alice's row").Find(page, embedder)
//	if control := answer.One(); control != nil {
//		// It accounts for every word, and no other control does as well.
//	}
//
// Otherwise Answer.Matches has several controls that nothing tells apart, or Answer.Candidates has the nearest, each
// with the words that it lacks. Never act on a candidate. FindField does the same for the key of a value, such as
// "email" or "billing_city". To search only some controls, set Page.Controls to the result of Page.Where.
//
// A word is accounted for by the control's name, kind or state, by its row, by its headings, or by what the page is
// about. An embedder only orders the candidates, and may be nil.
//
// Next and Options only order, for callers that ask for a best guess and its probability.
//
// # Identifiers
//
// In both modes an identifier, such as a file name, an address or a number, must be there whole, and a capitalised
// name is never stemmed. The word lists in data/ are English, and the weights are set by hand.
//
// # Place in the layout
//
// Its subpackage words has the tokenizer, the stemmer and the stop words. The group is in layer 1. It may import
// security, internal and libs.
package match
