package record

import (
	"encoding/json"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	pagedomain "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/match"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

const (
	binding = "gatewayHand"
	// A page that comes this soon after the person's step has come of it.
	followLimit = 10 * time.Second
)

// PersonRecorder is a page.Watcher that adds what the person does in a tab to a trail, while that asks for it.
type PersonRecorder struct {
	trail atomic.Pointer[Recording]
	tab   atomic.Pointer[page.Tab]

	// These belong to the connection's reader.
	last      *Step
	lastAt    time.Time
	lastOn    [2]int64
	requested bool
	dialog    string
}

// deed is what script/recipe/hand.ts reports.
type deed struct {
	Action    string       `json:"action"`
	Ref       int64        `json:"ref"`
	Sight     *match.Sight `json:"sight"`
	To        *match.Sight `json:"to"`
	Frame     string       `json:"frame"`
	Text      *string      `json:"text"`
	Options   []string     `json:"options"`
	Button    string       `json:"button"`
	Modifiers []string     `json:"modifiers"`
	Secret    bool         `json:"secret"`
	State     string       `json:"state"`
}

// Follow gives it the trail of the tab's session, and starts or stops listening as that asks. It does not wait.
func (h *PersonRecorder) Follow(trail *Recording, tab *page.Tab) {
	again := h.trail.Swap(trail) != nil
	for _, session := range tab.Sessions() {
		h.Prepare(tab, session)
		if again && !trail.IncludesPerson.Load() {
			cdp.Post(session, runtime.RemoveBinding, runtime.RemoveBindingParams{Name: binding})
		}
	}
}

// Prepare implements page.Watcher. Only Gateway's own world gets the binding, so no page can add a step.
func (h *PersonRecorder) Prepare(tab *page.Tab, session *cdp.Session) {
	h.tab.Store(tab)
	if h.listening() != nil {
		cdp.Post(
			session,
			runtime.AddBinding,
			runtime.AddBindingParams{Name: binding, ExecutionContextName: page.WorldName},
		)
	}
}

func (h *PersonRecorder) listening() *Recording {
	if trail := h.trail.Load(); trail != nil && trail.IncludesPerson.Load() {
		return trail
	}
	return nil
}

// Event implements page.Watcher.
func (h *PersonRecorder) Event(_ *cdp.Session, event *cdp.Event) {
	trail := h.listening()
	tab := h.tab.Load()
	method := string(event.Method)
	if trail == nil || method != runtime.BindingCalled.Method && !strings.HasPrefix(method, "Page.") || tab.Acting() {
		return
	}
	switch method {
	case runtime.BindingCalled.Method:
		var d deed
		if called := cdp.Params[runtime.EventBindingCalled](
			event,
		); called.Name == binding &&
			json.Unmarshal([]byte(called.Payload), &d) == nil {
			h.note(trail, d, [2]int64{int64(called.ExecutionContextID), d.Ref})
		}
	case pagedomain.JavascriptDialogOpening.Method:
		opening := cdp.Params[pagedomain.EventJavascriptDialogOpening](event)
		h.dialog = string(opening.Type)
		h.followed(trail, catalog.Then{Event: catalog.DialogEvent, Says: trail.dialogPhrase(opening.Message, nil)})
	case pagedomain.JavascriptDialogClosed.Method:
		closed := cdp.Params[pagedomain.EventJavascriptDialogClosed](event)
		answer := catalog.Step{Action: "dialog", Accept: &closed.Result}
		if h.dialog == "prompt" && closed.Result {
			answer.Text = &closed.UserInput
		}
		h.add(trail, &Step{Act: &answer})
	case pagedomain.WindowOpen.Method:
		h.followed(trail, catalog.Then{Event: catalog.TabEvent})
	default:
		h.onNavigation(trail, tab, event)
	}
}

func (h *PersonRecorder) onNavigation(trail *Recording, tab *page.Tab, event *cdp.Event) {
	params := cdp.Params[struct {
		FrameID protocol.FrameID `json:"frameId"`
		URL     string           `json:"url"`
		Type    string           `json:"navigationType"`
		Frame   struct {
			ID       protocol.FrameID `json:"id"`
			URL      string           `json:"url"`
			Fragment string           `json:"urlFragment"`
		} `json:"frame"`
	}](event)
	if main := protocol.FrameID(tab.Target); params.FrameID != main && params.Frame.ID != main {
		return
	}
	switch string(event.Method) {
	case pagedomain.FrameRequestedNavigation.Method:
		h.requested = true
	case pagedomain.FrameStartedNavigating.Method:
		// What no page has asked for has come from the address bar or the browser's buttons. A popup's first page is its opener's doing.
		isWeb := slices.ContainsFunc(
			[]string{"http:", "https:", "file:"},
			func(scheme string) bool { return strings.HasPrefix(params.URL, scheme) },
		)
		if !h.requested && isWeb && tab.URL() != "" &&
			(params.Type != "sameDocument" || time.Since(h.lastAt) > time.Second) {
			args, _ := json.Marshal(catalog.NavigateArgs{URL: params.URL}) // A struct of strings always encodes.
			h.add(trail, &Step{Tool: catalog.NavigateTo.Entry, Args: args})
		}
		h.requested = false
	case pagedomain.FrameNavigated.Method, pagedomain.NavigatedWithinDocument.Method:
		h.requested = false
		if path := match.PathOf(
			params.URL + params.Frame.URL + params.Frame.Fragment,
		); h.last != nil &&
			path != match.PathOf(h.last.URL) {
			h.followed(trail, catalog.Then{Path: path})
		}
	}
}

func (h *PersonRecorder) add(trail *Recording, step *Step) {
	tab := h.tab.Load()
	step.Tab, step.URL = tab.ID(), tab.URL()
	trail.Add(step)
	if step.Act == nil {
		step = nil
	}
	h.last, h.lastAt, h.lastOn = step, time.Now(), [2]int64{}
}

func (h *PersonRecorder) followed(trail *Recording, then catalog.Then) {
	if time.Since(h.lastAt) < followLimit {
		trail.amend(h.last, func(act *catalog.Step) { act.Then = &then })
	}
}

func (h *PersonRecorder) note(trail *Recording, d deed, on [2]int64) {
	act := catalog.Step{Action: d.Action, Options: d.Options, Button: d.Button, Modifiers: d.Modifiers, Text: d.Text}
	if d.Secret {
		act.Text = nil
	}
	if d.Sight != nil {
		act.Target = d.Sight.Keep(d.Frame)
	}
	if d.To != nil {
		act.To = new(d.To.Keep(d.Frame))
	}
	previous := ""
	if h.last != nil {
		previous = h.last.Act.Action
	}
	switch {
	case d.Action == "toggled":
		if previous == "click" && on == h.lastOn && h.last.Act.Then == nil {
			h.followed(trail, catalog.Then{State: d.State})
		}
		return
	case d.Action == "dblclick":
		if previous == "click" {
			trail.mergeClicks(h.last)
		}
		return
	// Each key, and each turn of a select, replaces the last.
	case (d.Action == "fill" || d.Action == "select") && previous == d.Action && on == h.lastOn &&
		trail.amend(h.last, func(last *catalog.Step) { last.Text, last.Options = act.Text, act.Options }):
		return
	// A hidden file input is reached through the button that has just been pressed.
	case d.Action == "upload" && d.Sight == nil:
		if previous != "click" ||
			!trail.amend(
				h.last,
				func(last *catalog.Step) { *last = catalog.Step{Action: "upload", Target: last.Target} },
			) {
			h.add(
				trail,
				&Step{Act: &catalog.Step{Action: "upload", Target: catalog.Target{Selector: "input[type=file]"}}},
			)
		}
		return
	}
	h.add(trail, &Step{Act: &act, Secret: d.Secret})
	h.lastOn = on
}

// mergeClicks makes one double click of the last two steps, if they are clicks.
func (t *Recording) mergeClicks(second *Step) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if n := len(
		t.steps,
	); n > 1 && t.steps[n-1] == second && t.steps[n-2].Act != nil &&
		t.steps[n-2].Act.Action == "click" {
		second.Act = new(*t.steps[n-2].Act)
		second.Act.Action = "dblclick"
		t.steps = append(t.steps[:n-2], second)
	}
}
