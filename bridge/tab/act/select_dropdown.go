package act

import (
	"cmp"
	"context"
	"errors"
	"time"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

const (
	// listTimeout is how long a list has to open or to fetch its options, which it may do from a timer.
	listTimeout = 1500 * time.Millisecond
	// maxListScreens limits how far a list is scrolled in search of an option.
	maxListScreens = 500
)

// dropdown is the gesture that chooses options in a list that the page draws itself. For each option it opens the list,
// finds the option, clicks it, and checks that the control shows it. Then it closes the list. An option that is not on
// show is found by typing (select_search.go), by scrolling, or by opening branches (select_branches.go).
type dropdown struct {
	*run
	step *step
	// box is the control that opens the list.
	box    *target
	labels []string

	// label is the option that is being chosen, and typed is set if that label has been typed into a search field.
	label string
	typed bool
	// opened is set once the gesture has opened the list, and clickedOption once it has clicked any option.
	opened, clickedOption bool
}

// optionSearch is what the page script finds among the options on show. See script/act/options.ts.
type optionSearch struct {
	// Ref is the wanted option, or 0. Chosen is set if that option is selected already.
	Ref    int  `json:"ref"`
	Chosen bool `json:"chosen"`
	// Part is the element to click, if that is not the whole option. Otherwise it is 0.
	Part int `json:"part"`
	// Count is the number of options on show.
	Count int `json:"count"`
	// HasChoices is set if any of them is more than a message, and HasBranches if any is a closed branch.
	HasChoices  bool `json:"hasChoices"`
	HasBranches bool `json:"hasBranches"`
	// Sample changes when the list does.
	Sample string `json:"sample"`
}

func (o optionSearch) found() bool { return o.Ref != 0 }

func (d *dropdown) aim(ctx context.Context) error {
	return d.aimAt(ctx, d.step, d.box, toPoint)
}

func (d *dropdown) send(ctx context.Context) error {
	for i, label := range d.labels {
		d.label = label
		d.typed = false
		d.step.sent = false
		if err := d.chooseOption(ctx, i > 0); err != nil {
			return err
		}
	}
	if !d.clickedOption {
		d.step.result.Summary = alreadySelected(d.box, d.labels)
	}
	// A list that takes several options stays open, and covers the controls below it.
	err := d.close(ctx)
	// The options are chosen, even if the page has meanwhile replaced, hidden or covered the control.
	if _, isRefusal := errors.AsType[*page.Refusal](err); isRefusal {
		return nil
	}
	if err == nil {
		d.noteOtherChoices(ctx)
	}
	return err
}

// noteOtherChoices tells the caller all that the control shows, if that is more than the step has chosen. A control
// that takes several options keeps the ones that it had.
func (d *dropdown) noteOtherChoices(ctx context.Context) {
	choices, err := page.Call[[]string](ctx, d.box.Doc, "severalChoices", d.box.ID)
	if err == nil && len(choices) > len(d.labels) {
		d.addNote(d.box.String() + " keeps its earlier choices, and now shows " + quotedList(choices))
	}
}

// chooseOption chooses the option with the current label, unless it is chosen already. isLater is set for every label
// but the first.
func (d *dropdown) chooseOption(ctx context.Context, isLater bool) error {
	doc := d.box.Doc
	if _, err := page.Read[any](ctx, doc, "beforeOpening", d.box.ID, isLater); err != nil {
		return err
	}
	isChosen, err := page.Call[bool](ctx, doc, "holdsChoice", d.box.ID, d.label)
	if err != nil || isChosen {
		return err
	}
	search, err := d.findOption(ctx)
	switch {
	case err != nil:
		return err
	case !search.found():
		// The page script words the failure while the list is open, so that it can name the options that there are.
		return d.giveUp(ctx, doc.Do(ctx, "refuseOption", d.box.ID, d.box.Brief, d.label))
	case search.Chosen:
		return d.restoreSearchField(ctx)
	}

	d.clickedOption = true
	option, err := inspect(ctx, page.Ref{Doc: doc, ID: search.Ref})
	if err != nil {
		return err
	}
	if option.Disabled {
		return d.giveUp(ctx, disabledError(option))
	}
	if err := d.clickRef(ctx, cmp.Or(search.Part, search.Ref)); err != nil {
		return err
	}
	return d.sendTo(ctx, doc, func(ctx context.Context) error { return d.verifyChosen(ctx, option) })
}

// clickRef clicks an element in the list, and lets the page respond.
func (d *dropdown) clickRef(ctx context.Context, ref int) error {
	t, err := inspect(ctx, page.Ref{Doc: d.box.Doc, ID: ref})
	if err != nil {
		return err
	}
	if err := d.aimAndClick(ctx, d.step, t); err != nil {
		return err
	}
	d.settleBetweenInputs(ctx)
	return nil
}

// verifyChosen fails if the control does not show an option that has been clicked.
func (d *dropdown) verifyChosen(ctx context.Context, option *target) error {
	// The answer is null if the control has gone.
	isShown, err := page.Read[*bool](ctx, d.box.Doc, "tookOption", d.box.ID, option.ID, d.label, d.typed)
	if err != nil || isShown == nil || *isShown {
		return err
	}
	// A menu's button need not show the choice, so for a menu any change to the page counts.
	isMenu := d.box.Role != "combobox" && d.box.Role != "listbox"
	if isMenu && d.changes != 0 {
		hadNoEffect, err := page.Call[bool](ctx, d.box.Doc, "staysUnchosen", option.ID)
		if err != nil || !hadNoEffect {
			return err
		}
	}
	return problem.New(problem.NoEffect, "%s was clicked, but %s does not show it as chosen", option, d.box).
		Try("read what changed")
}

// giveUp puts the control back as it was, and returns the refusal.
func (d *dropdown) giveUp(ctx context.Context, refusal error) error {
	if err := d.restoreSearchField(ctx); err != nil {
		return err
	}
	if err := d.close(ctx); err != nil {
		return err
	}
	return refusal
}

// settleBetweenInputs lets the page respond to one part of the gesture before the next part is sent.
func (d *dropdown) settleBetweenInputs(ctx context.Context) {
	d.stopSending()
	d.settle(ctx, settleFully)
}

// findOption looks for the option, and opens the list if the option is not on show.
func (d *dropdown) findOption(ctx context.Context) (optionSearch, error) {
	search, err := d.search(ctx)
	if err != nil || search.found() {
		return search, err
	}
	isOpen, err := d.isOpen(ctx)
	if err != nil {
		return search, err
	}
	isKnownClosed := !isOpen && (d.opened || d.box.Role == "combobox")
	if search.Count == 0 || isKnownClosed {
		search, err = d.open(ctx)
		if err != nil || search.found() {
			return search, err
		}
	}
	return d.findHiddenOption(ctx, search)
}

// findHiddenOption looks for an option that the open list does not show. It follows the label if that is a path. Then
// it types the label, scrolls, and at last searches the closed branches. onShow describes the list as it was opened.
func (d *dropdown) findHiddenOption(ctx context.Context, onShow optionSearch) (optionSearch, error) {
	if path := pathSeparator.Split(d.label, -1); len(path) > 1 {
		if search, err := d.followPath(ctx, path); err != nil || search.found() {
			return search, err
		}
	}
	if search, err := d.searchByTyping(ctx); err != nil || search.found() {
		return search, err
	}
	search, err := d.scrollThrough(ctx)
	if err != nil || search.found() || !onShow.HasBranches {
		return search, err
	}
	if err := d.restoreSearchField(ctx); err != nil {
		return search, err
	}
	return d.searchBranches(ctx)
}

// search looks for the option among those on show.
func (d *dropdown) search(ctx context.Context) (optionSearch, error) {
	return d.searchBelow(ctx, atTop, d.label)
}

// searchBelow looks for a label among the options that are on show below a branch.
func (d *dropdown) searchBelow(ctx context.Context, parent int, label string) (optionSearch, error) {
	return page.Read[optionSearch](ctx, d.box.Doc, "findOption", d.box.ID, label, parent)
}

// searchUntil repeats the search until its result is good enough, or listTimeout has passed.
func (d *dropdown) searchUntil(ctx context.Context, isEnough func(optionSearch) bool) (optionSearch, error) {
	deadline := time.Now().Add(listTimeout)
	for {
		search, err := d.search(ctx)
		if err != nil || isEnough(search) || time.Now().After(deadline) {
			return search, err
		}
		if err := page.Sleep(ctx, retryDelay); err != nil {
			return search, err
		}
	}
}

// open clicks the control, and waits for its options.
func (d *dropdown) open(ctx context.Context) (optionSearch, error) {
	if err := d.aimAndClick(ctx, d.step, d.box); err != nil {
		return optionSearch{}, err
	}
	d.opened = true
	// Opening the list is not yet the choice.
	d.step.sent = false
	d.settleBetweenInputs(ctx)
	// A list with a search field may show no options until something is typed.
	isSearchable := (d.box.Kind == "text" && !d.box.ReadOnly) || d.box.Inner != 0
	search, err := d.searchUntil(ctx, func(search optionSearch) bool { return search.Count > 0 || isSearchable })
	if err != nil || search.HasChoices || search.found() || isSearchable || !d.isWorking(ctx) {
		return search, err
	}
	// The list is still fetching its options.
	return d.awaitResults(ctx, 0)
}

// scrollThrough searches the list from its top, a screenful at a time. A long list may draw only the options in view.
func (d *dropdown) scrollThrough(ctx context.Context) (optionSearch, error) {
	for screen := range maxListScreens {
		toTop := screen == 0
		moved, err := page.Call[bool](ctx, d.box.Doc, "scrollOptions", d.box.ID, toTop)
		if err != nil {
			return optionSearch{}, err
		}
		if !moved && !toTop {
			break
		}
		if search, err := d.search(ctx); err != nil || search.found() {
			return search, err
		}
	}
	return optionSearch{}, nil
}

func (d *dropdown) isOpen(ctx context.Context) (bool, error) {
	return page.Read[bool](ctx, d.box.Doc, "isOpen", d.box.ID)
}

// close closes the list, if the gesture has opened it. Some pages save the choice only then.
func (d *dropdown) close(ctx context.Context) error {
	for _, tryToClose := range d.waysToClose() {
		// With no list open, Escape would close the dialog around the control.
		isOpen := false
		err := d.sendTo(ctx, d.box.Doc, func(ctx context.Context) (err error) {
			isOpen, err = d.isOpen(ctx)
			return err
		})
		if err != nil || !isOpen || !d.opened {
			return err
		}
		if err := tryToClose(ctx); err != nil {
			return err
		}
		d.settleBetweenInputs(ctx)
	}
	return nil
}

// waysToClose lists the inputs that may close the list, in the order in which to try them.
func (d *dropdown) waysToClose() []func(context.Context) error {
	switch {
	case d.box.Kind == "other":
		return []func(context.Context) error{d.pressEscape, d.clickBox}
	case d.box.Role == "combobox":
		return []func(context.Context) error{d.pressEscape}
	}
	// A plain field may pass Escape on to the editor around it, which would then drop its draft.
	return []func(context.Context) error{d.blur}
}

func (d *dropdown) pressEscape(ctx context.Context) error { return d.pressKey(ctx, "Escape") }

func (d *dropdown) blur(ctx context.Context) error { return d.box.Doc.Do(ctx, "blur") }

// clickBox clicks the control again. If the list covers the control, the list is left open.
func (d *dropdown) clickBox(ctx context.Context) error {
	isReachable := d.box.Doc.Do(ctx, "aim", d.box.ID, toPress) == nil
	if !isReachable {
		return nil
	}
	return d.aimAndClick(ctx, d.step, d.box)
}
