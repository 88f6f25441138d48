package record

import (
	"encoding/json"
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
	// bindingName is the function through which the page script reports the person's input.
	bindingName = "gatewayHand"
	// outcomeWindow is how long after the person's input a new page, tab or dialog counts as the outcome of that input.
	outcomeWindow = 10 * time.Second
	// routeChangeWindow is how long after the person's input a navigation within the document counts as the page's
	// response to that input, and not as a step of its own.
	routeChangeWindow = time.Second
)

// personRecorder is a page.Watcher that records the person's own input in one tab, while the recording asks for that.
type personRecorder struct {
	recording atomic.Pointer[Recording]
	tab       atomic.Pointer[page.Tab]

	// Only the goroutine that delivers the browser's events uses the remaining fields.

	// now is the state of the tab at the event that is being handled.
	now tabState
	// last is the latest action, or nil if the latest step was no action. lastAt is the time of the latest step.
	last   *Step
	lastAt time.Time
	// lastElement is the target of the latest action.
	lastElement elementID
	// pageRequestedNavigation is set between a page's request to navigate and the start of that navigation.
	pageRequestedNavigation bool
	// dialogType is the type of the latest JavaScript dialog.
	dialogType string
}

// tabState is what the recorder needs to know of its tab.
type tabState struct {
	id, url   string
	mainFrame protocol.FrameID
}

// elementID identifies an element within a tab.
type elementID struct {
	context runtime.ExecutionContextID
	ref     int64
}

// personInput is one input of the person, as script/recipe/recorder.ts reports it.
type personInput struct {
	// Action is the name of an action, or "toggled" for the State that the previous click has led to.
	Action string `json:"action"`
	Ref    int64  `json:"ref"`
	// Target describes the element, and To the destination of a drag.
	Target    *match.Snapshot `json:"sight"`
	To        *match.Snapshot `json:"to"`
	Frame     string          `json:"frame"`
	Text      *string         `json:"text"`
	Options   []string        `json:"options"`
	Button    string          `json:"button"`
	Modifiers []string        `json:"modifiers"`
	Secret    bool            `json:"secret"`
	State     string          `json:"state"`
}

// follow sets the recording of the tab's session, and makes the tab's pages start or stop reporting input, as the
// recording asks. It does not wait for the pages.
func (p *personRecorder) follow(recording *Recording, tab *page.Tab) {
	// On the tab's first call there is no binding to remove yet.
	mayHaveBinding := p.recording.Swap(recording) != nil
	for _, session := range tab.Sessions() {
		p.Prepare(tab, session)
		if mayHaveBinding && !recording.RecordsPerson() {
			cdp.Post(session, runtime.RemoveBinding, runtime.RemoveBindingParams{Name: bindingName})
		}
	}
}

// Prepare implements page.Watcher. Only the page script's isolated world gets the binding, so no page can add a step.
func (p *personRecorder) Prepare(tab *page.Tab, session *cdp.Session) {
	p.tab.Store(tab)
	if p.activeRecording() != nil {
		params := runtime.AddBindingParams{Name: bindingName, ExecutionContextName: page.WorldName}
		cdp.Post(session, runtime.AddBinding, params)
	}
}

// activeRecording returns the recording if it wants the person's input, and otherwise nil.
func (p *personRecorder) activeRecording() *Recording {
	if recording := p.recording.Load(); recording != nil && recording.RecordsPerson() {
		return recording
	}
	return nil
}

// Event implements page.Watcher. It ignores the events during an agent's action, which is recorded as an action.
func (p *personRecorder) Event(_ *cdp.Session, event *cdp.Event) {
	recording := p.activeRecording()
	method := string(event.Method)
	isRelevant := method == runtime.BindingCalled.Method || strings.HasPrefix(method, "Page.")
	tab := p.tab.Load()
	if recording == nil || !isRelevant || tab.Acting() {
		return
	}
	p.now = tabState{id: tab.ID(), url: tab.URL(), mainFrame: protocol.FrameID(tab.Target)}
	p.handle(recording, event)
}

// handle records one browser event, as a new step or as the outcome of the latest one.
func (p *personRecorder) handle(recording *Recording, event *cdp.Event) {
	switch string(event.Method) {
	case runtime.BindingCalled.Method:
		called := cdp.Params[runtime.EventBindingCalled](event)
		var input personInput
		if called.Name == bindingName && json.Unmarshal([]byte(called.Payload), &input) == nil {
			p.onInput(recording, input, elementID{context: called.ExecutionContextID, ref: input.Ref})
		}
	case pagedomain.JavascriptDialogOpening.Method:
		opening := cdp.Params[pagedomain.EventJavascriptDialogOpening](event)
		p.dialogType = string(opening.Type)
		question := dialogPhrase(opening.Message, recording.recentData(nil))
		p.setOutcome(recording, catalog.Then{Event: catalog.DialogEvent, Says: question})
	case pagedomain.JavascriptDialogClosed.Method:
		closed := cdp.Params[pagedomain.EventJavascriptDialogClosed](event)
		answer := catalog.Step{Action: "dialog", Accept: &closed.Result}
		if p.dialogType == "prompt" && closed.Result {
			answer.Text = &closed.UserInput
		}
		p.add(recording, &Step{Act: &answer})
	case pagedomain.WindowOpen.Method:
		p.setOutcome(recording, catalog.Then{Event: catalog.TabEvent})
	default:
		p.onNavigation(recording, event)
	}
}

// navigationParams has the fields that are needed of all the navigation events. Each event fills in only some.
type navigationParams struct {
	FrameID protocol.FrameID `json:"frameId"`
	URL     string           `json:"url"`
	Type    string           `json:"navigationType"`
	Frame   struct {
		ID       protocol.FrameID `json:"id"`
		URL      string           `json:"url"`
		Fragment string           `json:"urlFragment"`
	} `json:"frame"`
}

// onNavigation records a navigation of the main frame, as a step of its own or as the outcome of the latest action.
func (p *personRecorder) onNavigation(recording *Recording, event *cdp.Event) {
	params := cdp.Params[navigationParams](event)
	if params.FrameID != p.now.mainFrame && params.Frame.ID != p.now.mainFrame {
		return
	}
	switch string(event.Method) {
	case pagedomain.FrameRequestedNavigation.Method:
		p.pageRequestedNavigation = true
	case pagedomain.FrameStartedNavigating.Method:
		if p.isPersonsNavigation(params) {
			args, _ := json.Marshal(catalog.NavigateArgs{URL: params.URL}) // A struct of strings always encodes.
			p.add(recording, &Step{Tool: catalog.NavigateTo.Entry, Args: args})
		}
		p.pageRequestedNavigation = false
	case pagedomain.FrameNavigated.Method, pagedomain.NavigatedWithinDocument.Method:
		p.pageRequestedNavigation = false
		// A navigation within the document fills in URL, and any other fills in Frame.
		path := match.PathOf(params.URL + params.Frame.URL + params.Frame.Fragment)
		if p.last != nil && path != match.PathOf(p.last.URL) {
			p.setOutcome(recording, catalog.Then{Path: path})
		}
	}
}

// isPersonsNavigation reports whether a navigation that is starting comes from the address bar or the browser's
// buttons. That is so if no page has asked for it.
func (p *personRecorder) isPersonsNavigation(params navigationParams) bool {
	scheme, _, _ := strings.Cut(params.URL, ":")
	isWebPage := scheme == "http" || scheme == "https" || scheme == "file"
	// A popup's first page is its opener's doing.
	isFirstPage := p.now.url == ""
	isRouteChange := params.Type == "sameDocument" && time.Since(p.lastAt) <= routeChangeWindow
	return isWebPage && !p.pageRequestedNavigation && !isFirstPage && !isRouteChange
}

// onInput records an input of the person, as a new step or as a change to the latest one.
func (p *personRecorder) onInput(recording *Recording, input personInput, element elementID) {
	action := input.action()
	previous := ""
	if p.last != nil {
		previous = p.last.Act.Action
	}
	isSameElement := element == p.lastElement
	switch input.Action {
	case "toggled":
		if previous == "click" && isSameElement && p.last.Act.Then == nil {
			p.setOutcome(recording, catalog.Then{State: input.State})
		}
		return
	case "dblclick":
		if previous == "click" {
			recording.mergeClicks(p.last)
		}
		return
	case "fill", "select":
		// The page reports the whole value after each key or choice, so the new value replaces the previous one.
		replaceValue := func(last *catalog.Step) {
			last.Text = action.Text
			last.Options = action.Options
		}
		if previous == input.Action && isSameElement && recording.amend(p.last, replaceValue) {
			return
		}
	case "upload":
		if input.Target == nil {
			p.onHiddenUpload(recording, previous == "click")
			return
		}
	}
	p.add(recording, &Step{Act: &action, Secret: input.Secret})
	p.lastElement = element
}

// onHiddenUpload records an upload to a hidden file input. Such an input is reached through a button, so a click just
// before becomes the upload.
func (p *personRecorder) onHiddenUpload(recording *Recording, followsClick bool) {
	turnIntoUpload := func(click *catalog.Step) { *click = catalog.Step{Action: "upload", Target: click.Target} }
	if followsClick && recording.amend(p.last, turnIntoUpload) {
		return
	}
	anyFileInput := catalog.Target{Selector: "input[type=file]"}
	p.add(recording, &Step{Act: &catalog.Step{Action: "upload", Target: anyFileInput}})
}

// action returns the input as a recipe's action, without the text of a password.
func (in personInput) action() catalog.Step {
	action := catalog.Step{Action: in.Action, Options: in.Options, Button: in.Button, Modifiers: in.Modifiers}
	if !in.Secret {
		action.Text = in.Text
	}
	if in.Target != nil {
		action.Target = in.Target.ToTarget(in.Frame)
	}
	if in.To != nil {
		action.To = new(in.To.ToTarget(in.Frame))
	}
	return action
}

// add appends a step that happens now, in this tab.
func (p *personRecorder) add(recording *Recording, step *Step) {
	step.Tab = p.now.id
	step.URL = p.now.url
	recording.Add(step)
	p.last = nil
	if step.Act != nil {
		p.last = step
	}
	p.lastAt = time.Now()
	p.lastElement = elementID{}
}

// setOutcome gives the latest action a check, if that action is recent enough to have caused the outcome.
func (p *personRecorder) setOutcome(recording *Recording, then catalog.Then) {
	if time.Since(p.lastAt) < outcomeWindow {
		recording.amend(p.last, func(action *catalog.Step) { action.Then = &then })
	}
}
