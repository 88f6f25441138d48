package act

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/page/pagetest"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const fakeURL = "https://shop.test/"

// fakePage is a page with one element, which every mark names. It must be used inside a synctest bubble.
type fakePage struct {
	*pagetest.Browser
	actor *Actor
	// input lists the mouse buttons and keys that went down, and the inserted texts.
	input []string
	// reports lists what the actor has told its StepObserver.
	reports []string
	// forbids makes the person's policy refuse all input.
	forbids bool
}

// newFakePage returns a page on which the element is ready, all input lands, and nothing changes.
func newFakePage(t *testing.T, element control) *fakePage {
	p := &fakePage{Browser: pagetest.New(t)}
	top := p.Navigate(fakeURL)
	resolveMark := func(int) (page.Ref, error) { return page.Ref{Doc: top, ID: 1}, nil }
	p.actor = &Actor{
		Reader:     &view.Reader{Tab: p.Tab, ResolveMark: resolveMark},
		Paced:      func() bool { return false },
		Authorizer: p,
		Observers:  Observers{Actions: p},
	}

	for _, method := range []string{
		"beginAction", "endAction", "guardPointer", "alerts", "ping", "focus", "reveal", "restoreScroll", "enter",
		"snapshot", "paste", "focusPlace", "pressed", "beginHover", "watchLift", "notePressHandled", "liftReport",
		"allowRelease", "announceCancel", "disarmKeyRelease", "sending",
	} {
		p.answer(method, nil)
	}
	element.Brief = "[it]"
	p.answer("sightedControl", element)
	p.answer("control", element)
	p.answer("facts", page.Facts{URL: fakeURL})
	p.answer("aim", view.Points{Points: []catalog.Point{{X: 10, Y: 20}}})
	p.answer("report", guardReport{Landed: true})
	p.Script("nextFrame", afterFrame(nil))
	p.Script("pulse", afterFrame(pulse{State: "complete"}))
	for _, method := range []string{"Input.dispatchMouseEvent", "Input.dispatchKeyEvent", "Input.insertText"} {
		p.Handle(method, p.noteInput)
	}
	return p
}

// answer makes a method of the page script return the values in turn, and then keep returning the last.
func (p *fakePage) answer(method string, values ...any) {
	p.Script(method, func(string, []json.RawMessage) any {
		value := values[0]
		if len(values) > 1 {
			values = values[1:]
		}
		return value
	})
}

// afterFrame returns a method that advances the bubble's clock by one frame, without which settling would never end.
func afterFrame(value any) pagetest.Method {
	return func(string, []json.RawMessage) any {
		time.Sleep(frameTime)
		return value
	}
}

func (p *fakePage) noteInput(command pagetest.Command) (string, error) {
	var event struct{ Type, Key, Text, Button string }
	err := json.Unmarshal([]byte(command.Params), &event)
	switch event.Type {
	case "mousePressed":
		p.input = append(p.input, event.Button+"-button")
	case "keyDown", "rawKeyDown":
		p.input = append(p.input, event.Key)
	case "":
		p.input = append(p.input, "insert:"+event.Text)
	}
	return "{}", err
}

// checkInput fails the test unless the page has received exactly this input, separated by spaces.
func (p *fakePage) checkInput(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(p.input, " "); got != want {
		t.Errorf("the page got the input %q, want %q", got, want)
	}
}

// These methods make the fake page the actor's Authorizer.

func (p *fakePage) Entering(redact.Entry) {}
func (p *fakePage) Watches() bool         { return p.forbids }

func (p *fakePage) Secret(context.Context, string, string) (string, error) {
	return "", errors.New("there are no stored secrets")
}

func (p *fakePage) Permit(action policy.Action) error {
	return fmt.Errorf("the policy forbids %s", action.Summary)
}

// These methods make the fake page the actor's ActionObserver and StepObserver.

func (p *fakePage) ObserveAction() StepObserver { return p }
func (p *fakePage) EnteredData() []string       { return nil }
func (p *fakePage) StepDone(r StepReport)       { p.reports = append(p.reports, r.Step.Action+" done") }
func (p *fakePage) StepSkipped(StepReport)      {}

func (p *fakePage) StepRetracted() { p.reports = append(p.reports, "retracted") }

func (p *fakePage) StepFailed(r StepReport, err error) {
	p.reports = append(p.reports, fmt.Sprintf("%s failed with %s", r.Step.Action, problem.From(err).Code))
}

func (p *fakePage) ActionEnded(r ActionReport) {
	p.reports = append(p.reports, fmt.Sprintf("succeeded: %t", r.Succeeded))
}
