package act

import (
	"context"
	"time"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

const (
	// A list may open, or fetch its options, from a timer.
	listLimit       = 1500 * time.Millisecond
	mostListScreens = 500
)

func (r *run) choose(ctx context.Context, s *step) error {
	t, err := r.locate(ctx, s, s.Target)
	if err != nil {
		return err
	}
	return r.chooseIn(ctx, s, t)
}

func (r *run) chooseIn(ctx context.Context, s *step, t *target) error {
	labels := s.Options
	if s.Text != nil {
		labels = append([]string{*s.Text}, labels...)
	}
	r.say(s, "selected", "select", "%s in %s", quotedList(labels), t)
	switch {
	case t.Kind == "select":
		return r.chooseNative(ctx, s, t, labels)
	case t.Suggests:
		s.Text = &labels[0]
		return r.fillIn(ctx, s, t)
	case t.Role == "link" || t.Checked != "" || t.Kind != "other" && t.Kind != "text" || t.Submits:
		return problem.New(problem.NotEditable, "%s has no options", t).Try("use click, check or fill")
	}
	if err := r.aim(ctx, s, t, pointing); err != nil || r.dry {
		return err
	}
	d := &dropdown{run: r, step: s, box: t}
	for i, label := range labels {
		d.label = label
		d.typed = false
		s.sent = false
		if err := d.choose(ctx, i > 0); err != nil {
			return err
		}
	}
	if !d.picked {
		sayAlreadySelected(s, t, labels)
	}
	// A list that takes several options stays open, over whatever is below it.
	return d.close(ctx)
}

func sayAlreadySelected(s *step, t *target, labels []string) {
	s.done.Summary = t.String() + " already has " + quotedList(labels) + " selected"
}

// chooseNative sets a select element, unless it has just these options chosen.
func (r *run) chooseNative(ctx context.Context, s *step, t *target, labels []string) error {
	choice, err := page.Call[struct {
		Shown string `json:"shown"`
		Held  bool   `json:"held"`
	}](ctx, t.Doc, "chooseNative", t.ID, labels, true)
	if err != nil {
		return err
	}
	if choice.Held {
		s.done.Value = &choice.Shown
		sayAlreadySelected(s, t, labels)
		return nil
	}
	return r.assign(ctx, s, t, choice.Shown, "chooseNative", labels)
}

// dropdown chooses one option of a list that the page draws.
type dropdown struct {
	*run
	step  *step
	box   *target
	label string
	// opened and typed say what has been done to find the option.
	opened, typed bool
	// picked is set once any option has been clicked.
	picked bool
}

// offer is what script/act/options.ts finds on show.
type offer struct {
	Ref    int  `json:"ref"`
	Chosen bool `json:"chosen"`
	Count  int  `json:"count"`
}

func (d *dropdown) choose(ctx context.Context, again bool) error {
	if _, err := page.Read[any](ctx, d.box.Doc, "beforeOpening", d.box.ID, again); err != nil {
		return err
	}
	if held, err := page.Call[bool](ctx, d.box.Doc, "holdsChoice", d.box.ID, d.label); held || err != nil {
		return err
	}
	found, err := d.find(ctx)
	if err != nil {
		return err
	}
	if found.Ref == 0 {
		refusal := d.box.Doc.Do(ctx, "refuseOption", d.box.Brief, d.label)
		if err := d.undo(ctx); err != nil {
			return err
		}
		return refusal
	}
	if found.Chosen {
		return d.restoreSearch(ctx)
	}
	d.picked = true
	option, err := inspect(ctx, page.Ref{Doc: d.box.Doc, ID: found.Ref})
	if err == nil {
		err = d.aim(ctx, d.step, option, pressing)
	}
	if err == nil {
		err = d.clickOn(ctx, d.step, option)
	}
	if err != nil {
		return err
	}
	d.pause(ctx)
	return d.send(ctx, d.box.Doc, func(ctx context.Context) error {
		took, err := page.Read[*bool](ctx, d.box.Doc, "tookOption", d.box.ID, option.ID, d.label, d.typed)
		// A menu's button need not show the choice, so there any change counts.
		if err == nil && took != nil && !*took &&
			(d.box.Role == "combobox" || d.box.Role == "listbox" || d.changes == 0) {
			return problem.New(problem.NoEffect, "%s was clicked, but %s does not show it as chosen", option, d.box).
				Try("read what changed")
		}
		return err
	})
}

// pause lets the page answer one part of the gesture before the next.
func (d *dropdown) pause(ctx context.Context) {
	d.stopSending()
	d.settle(ctx, thoroughly)
}

func (d *dropdown) look(ctx context.Context) (offer, error) {
	return page.Read[offer](ctx, d.box.Doc, "findOption", d.box.ID, d.label)
}

// lookUntil looks until the test passes or the list has had its time.
func (d *dropdown) lookUntil(ctx context.Context, enough func(offer) bool) (offer, error) {
	for deadline := time.Now().Add(listLimit); ; {
		found, err := d.look(ctx)
		if err != nil || enough(found) || time.Now().After(deadline) {
			return found, err
		}
		if err := page.Sleep(ctx, retryDelay); err != nil {
			return found, err
		}
	}
}

// find opens the list, and then types the label or scrolls, until the option shows.
func (d *dropdown) find(ctx context.Context) (offer, error) {
	found, err := d.look(ctx)
	if err != nil || found.Ref != 0 {
		return found, err
	}
	searchable := d.box.Kind == "text" && !d.box.ReadOnly || d.box.Inner != 0
	if open, err := d.isOpen(ctx); err != nil {
		return found, err
	} else if found.Count == 0 || !open && (d.opened || d.box.Role == "combobox") {
		if err := d.aim(ctx, d.step, d.box, pressing); err != nil {
			return found, err
		}
		if err := d.clickOn(ctx, d.step, d.box); err != nil {
			return found, err
		}
		d.opened, d.step.sent = true, false
		d.pause(ctx)
		found, err = d.lookUntil(ctx, func(o offer) bool { return o.Count > 0 || searchable })
		if err != nil || found.Ref != 0 {
			return found, err
		}
	}
	if err := d.typeLabel(ctx); err != nil {
		return found, err
	}
	if d.typed {
		found, err = d.lookUntil(ctx, func(o offer) bool { return o.Ref != 0 })
		if err != nil || found.Ref != 0 {
			return found, err
		}
	}
	return d.scrollThrough(ctx)
}

// typeLabel types into the list's search field, if opening it has put the focus in one.
func (d *dropdown) typeLabel(ctx context.Context) error {
	return d.send(ctx, d.box.Doc, func(ctx context.Context) (err error) {
		d.typed, err = page.Call[bool](ctx, d.box.Doc, "enterSearch", d.box.ID)
		if err != nil || !d.typed {
			return err
		}
		defer d.pause(ctx)
		d.guarded = []*page.Doc{d.box.Doc}
		return d.pace.Type(ctx, d.tab.Session, d.label)
	})
}

func (d *dropdown) scrollThrough(ctx context.Context) (found offer, err error) {
	for screen := 0; screen < mostListScreens && found.Ref == 0 && err == nil; screen++ {
		moved, err := page.Call[bool](ctx, d.box.Doc, "scrollOptions", d.box.ID, screen == 0)
		if err != nil || !moved && screen > 0 {
			return found, err
		}
		found, err = d.look(ctx)
		if err != nil {
			return found, err
		}
	}
	return found, err
}

// undo puts back the text that the search replaced, and closes the list.
func (d *dropdown) undo(ctx context.Context) error {
	if err := d.restoreSearch(ctx); err != nil {
		return err
	}
	return d.close(ctx)
}

func (d *dropdown) restoreSearch(ctx context.Context) error {
	if !d.typed {
		return nil
	}
	defer d.pause(ctx)
	return d.send(ctx, d.box.Doc, func(ctx context.Context) error {
		old, err := page.Call[string](ctx, d.box.Doc, "leaveSearch")
		switch {
		case err != nil:
			return err
		case old == "":
			return input.Press(ctx, d.tab.Session, input.Named("Backspace"))
		}
		return input.Insert(ctx, d.tab.Session, old)
	})
}

func (d *dropdown) isOpen(ctx context.Context) (bool, error) {
	return page.Read[bool](ctx, d.box.Doc, "isOpen", d.box.ID)
}

// close shuts a list that was opened to choose from. Some pages save the choice only then.
func (d *dropdown) close(ctx context.Context) error {
	for _, gesture := range d.closings() {
		open := false
		err := d.send(ctx, d.box.Doc, func(ctx context.Context) (err error) {
			// With no list open, Escape would close the dialog around the control.
			open, err = d.isOpen(ctx)
			return err
		})
		if err != nil || !open || !d.opened {
			return err
		}
		if err := gesture(ctx); err != nil {
			return err
		}
		d.pause(ctx)
	}
	return nil
}

func (d *dropdown) closings() []func(context.Context) error {
	escape := func(ctx context.Context) error { return input.Press(ctx, d.tab.Session, input.Named("Escape")) }
	blur := func(ctx context.Context) error { return d.box.Doc.Do(ctx, "blur") }
	press := func(ctx context.Context) error {
		// The list may lie over its control, and then stays open.
		if d.box.Doc.Do(ctx, "aim", d.box.ID, false) != nil {
			return nil //nolint:nilerr // As above.
		} else if err := d.aim(ctx, d.step, d.box, pressing); err != nil {
			return err
		}
		return d.clickOn(ctx, d.step, d.box)
	}
	switch {
	case d.box.Kind == "other":
		return []func(context.Context) error{escape, press}
	case d.box.Role == "combobox":
		return []func(context.Context) error{escape}
	}
	// A plain field may leave Escape to the editor around it, which then drops its draft.
	return []func(context.Context) error{blur}
}
