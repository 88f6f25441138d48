package act

import (
	"context"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// A field may open a calendar or suggestions when it is filled. They stay open, because the next step may choose from
// them. If they cover the next step's target instead, they are closed first, as a person would close them.

// popupState is documented in script/act/leftopen.ts.
type popupState struct {
	IsOpen      bool   `json:"isOpen"`
	TakesEscape bool   `json:"takesEscape"`
	Text        string `json:"text"`
}

// closePopupOverTarget closes a field's popup that lies over the target which has just been located. If the popup
// stays, aiming reports it.
func (r *run) closePopupOverTarget(ctx context.Context) error {
	t := r.justLocated
	if t == nil || !t.UnderPopup || t.pointGiven || r.dryRun {
		return nil
	}
	pressOutside := func(ctx context.Context) error { return t.Doc.Do(ctx, "pressOutsidePopup", t.ID) }
	before, err := r.tryToClosePopup(ctx, t.Doc, pressOutside)
	if err != nil || !before.IsOpen || !before.TakesEscape {
		return err
	}
	after, err := r.tryToClosePopup(ctx, t.Doc, func(ctx context.Context) error {
		if err := t.Doc.Do(ctx, "focusPopupsField"); err != nil {
			return err
		}
		return r.pressKey(ctx, "Escape")
	})
	if err != nil || after.Text == before.Text {
		return err
	}
	return problem.New(problem.Covered, "a field's popup covered %s, and closing it has changed that field", t).
		Try("fill that field again, and choose from its popup")
}

// tryToClosePopup sends one input, lets the page respond, and returns the popup's state.
func (r *run) tryToClosePopup(
	ctx context.Context,
	doc *page.Doc,
	sendInput func(context.Context) error,
) (popupState, error) {
	if err := r.sendTo(ctx, doc, sendInput); err != nil {
		return popupState{}, err
	}
	r.stopSending()
	r.settle(ctx, settleFully)
	return page.Call[popupState](ctx, doc, "popupState")
}
