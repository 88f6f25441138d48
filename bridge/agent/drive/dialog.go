package drive

import (
	"slices"
	"strings"

	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// answerDialog returns the move that answers a JavaScript dialog as the goal says. An intent such as "delete the draft"
// includes confirming it when the page asks. An alert that appears during the drive is accepted. For any other dialog,
// answerDialog returns a Stop.
func (p *LocalPlanner) answerDialog() (*Move, error) {
	dialog := p.page.Dialog
	move := &Move{Step: catalog.Step{Action: "dialog", Accept: new(true)}, Confidence: confidenceMatched}
	unstarted := slices.IndexFunc(p.subgoals, func(t *subgoal) bool { return !t.finished && t.presses == 0 })
	if unstarted >= 0 && p.subgoals[unstarted].Accepts != nil && dialog.Type != "prompt" {
		t := p.subgoals[unstarted]
		move.Accept = t.Accepts
		return move.onDone(func() { t.finished = true }), nil
	}
	// A dialog that was already open when the drive began is not the drive's to accept.
	openedByDrive := p.previous != p.page
	isInIntent := len(p.subgoals) > 0 && p.subgoals[0].Verb == grammar.Achieve
	confirmsIntent := dialog.Type == "confirm" && isInIntent && p.onlyAsksToConfirm(p.subgoals[0], dialog.Message)
	if openedByDrive && (confirmsIntent || dialog.Type == "alert") {
		return move, nil
	}
	return nil, newStop(catalog.NeedsAgent, "the goal does not say how to answer %s", dialog)
}

// onlyAsksToConfirm reports whether a question merely asks to confirm a subgoal. The question must repeat the subgoal's
// verb, contain "are you sure", or have at most one word. It must add no risky verb, "all" or identifier to the words
// of the subgoal and of the pressed control.
func (p *LocalPlanner) onlyAsksToConfirm(t *subgoal, question string) bool {
	known := t.Text + " " + t.Record
	if p.pressed != nil {
		known += " " + p.pressed.Name + " " + p.pressed.Context()
	}
	asked := match.CanonicalWords(question)
	unknown := match.Without(asked, match.CanonicalWords(known))
	raisesStakes := func(word string) bool { return match.IsRiskyVerb(word) || word == "all" || isIdentifier(word) }
	repeatsVerb := slices.ContainsFunc(asked, func(word string) bool { return sameVerb(word, t.Target) })
	isBare := match.HasPhrase(question, "are you sure") || len(asked) <= 1
	return (repeatsVerb || isBare) && !slices.ContainsFunc(unknown, raisesStakes)
}

// isIdentifier reports whether a word is a number, a code or an email address.
func isIdentifier(word string) bool { return strings.ContainsAny(word, "0123456789@") }
