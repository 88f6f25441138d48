package popup

import (
	"context"
	"errors"
	"sync"
	"time"

	"gateway/bridge/internal/panics"
	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

const (
	// activationTime is how long after a click or a key the browser lets a page open a picker. Pop-ups are looked for
	// only that long, so that those which the person opens in the browser's own window are left alone.
	activationTime = 5 * time.Second
	lookInterval   = 200 * time.Millisecond
)

var errClosed = problem.New(problem.StaleRef, "the page has changed, so your choice was not made").
	Try("open the control again")

// Watcher finds the pop-ups that the person's input from one HUD opens in one tab. At most one is open at a time. It is
// safe for concurrent use.
type Watcher struct {
	tab *page.Tab
	// isPersonsTurn reports whether the person holds the tab's session.
	isPersonsTurn func() bool
	// show is called with each new pop-up, and with nil when the pop-up has ended.
	show func(*Popup)
	// lookNow wakes run.
	lookNow chan struct{}

	mu      sync.Mutex
	open    *Popup
	inputAt time.Time
}

// Watch returns a Watcher that works until ctx ends.
func Watch(ctx context.Context, tab *page.Tab, isPersonsTurn func() bool, show func(*Popup)) *Watcher {
	w := &Watcher{tab: tab, isPersonsTurn: isPersonsTurn, show: show, lookNow: make(chan struct{}, 1)}
	panics.Go("watching for pop-ups", func() { w.run(ctx) })
	return w
}

// AroundInput runs send, which gives the tab a click or a key that may open a pop-up.
func (w *Watcher) AroundInput(send func()) {
	w.mu.Lock()
	w.inputAt = time.Now()
	w.tab.HoldPersonsChoosers(true)
	w.mu.Unlock()
	send()
	select {
	case w.lookNow <- struct{}{}:
	default:
	}
}

// Open returns the open pop-up, or nil.
func (w *Watcher) Open() *Popup {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.open
}

func (w *Watcher) run(ctx context.Context) {
	defer w.Cancel()
	defer w.stopExpecting(0)
	var lookAgain <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.lookNow:
		case <-lookAgain:
		}
		lookAgain = nil
		if !w.isPersonsTurn() {
			w.stopExpecting(0)
			w.Cancel()
			continue
		}
		open := w.Open()
		if open != nil && open.doc.Gone() {
			w.Cancel()
		}
		isExpecting := !w.stopExpecting(activationTime)
		if isExpecting {
			w.look(ctx)
		}
		if isExpecting || open != nil {
			lookAgain = time.After(lookInterval)
		}
	}
}

// stopExpecting gives file choosers back to the browser if the latest input is older than age, and reports whether it
// is.
func (w *Watcher) stopExpecting(age time.Duration) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.inputAt.IsZero() {
		return true
	}
	if time.Since(w.inputAt) < age {
		return false
	}
	w.inputAt = time.Time{}
	w.tab.HoldPersonsChoosers(false)
	return true
}

// look asks each document for its open picker. It does not wait, so that a busy frame holds up no other.
func (w *Watcher) look(ctx context.Context) {
	if isFrozen(w.tab) {
		return
	}
	if chooser := w.tab.TakePersonsChooser(); chooser != nil {
		panics.Go("reading a file chooser", func() {
			if input, err := w.tab.ChooserInput(ctx, chooser); err == nil {
				w.replace(&Popup{Kind: Files, FileInput: input, doc: input.Doc()})
			}
		})
	}
	for _, doc := range w.tab.Docs() {
		reply := closePicker(doc)
		panics.Go("reading a picker", func() {
			found, err := page.Receive[*Popup](ctx, reply)
			if err != nil || found == nil {
				return
			}
			found.doc = doc
			found.Rect = placeInTab(ctx, doc, found.Rect)
			w.replace(found)
		})
	}
}

// replace makes a pop-up the open one, and returns the one that was open. Either may be nil.
func (w *Watcher) replace(next *Popup) *Popup {
	w.mu.Lock()
	defer w.mu.Unlock()
	previous := w.open
	w.open = next
	if next != previous {
		w.show(next)
	}
	return previous
}

// Cancel ends the open pop-up, if there is one, and leaves its control as it is.
func (w *Watcher) Cancel() {
	if ended := w.replace(nil); ended != nil && ended.Kind == Files {
		ended.FileInput.Cancel()
		ended.FileInput.Release()
	}
}

// Choose ends the open picker with a value of the kind that Popup.Value has.
func (w *Watcher) Choose(ctx context.Context, value string) error {
	ended := w.replace(nil)
	if ended == nil {
		return errClosed
	}
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	isTaken, err := page.Receive[bool](ctx, ended.doc.StartUnqueued("answerPicker", value))
	// The page's handler of the change may be waiting in a dialog.
	isStillRunning := errors.Is(err, context.DeadlineExceeded)
	if isTaken || isStillRunning {
		return nil
	}
	return errClosed
}

// GiveFiles ends the open file chooser with the paths of some files, or of one folder.
func (w *Watcher) GiveFiles(ctx context.Context, paths []string) error {
	ended := w.replace(nil)
	if ended == nil || ended.Kind != Files {
		return errClosed
	}
	defer ended.FileInput.Release()
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	err := ended.FileInput.Set(ctx, paths)
	if err == nil || errors.Is(err, context.DeadlineExceeded) {
		return nil
	}
	return errClosed
}
