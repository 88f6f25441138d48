package record

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
)

func event(method, params string) *cdp.Event {
	return &cdp.Event{Method: cdproto.MethodType(method), Params: []byte(params)}
}

// inputEvent returns the event by which the page script reports an input. fields is more JSON, with a leading comma.
func inputEvent(action string, ref int, fields string) *cdp.Event {
	payload := fmt.Sprintf(`{"action":%q,"ref":%d%s}`, action, ref, fields)
	return event("Runtime.bindingCalled", fmt.Sprintf(`{"name":%q,"payload":%q}`, bindingName, payload))
}

// recordEvents returns, in short, the steps that some events of a tab add to a recording.
func recordEvents(events ...*cdp.Event) []string {
	var recording Recording
	recorder := personRecorder{now: tabState{id: "tab_1", url: "https://a.test/", mainFrame: "main"}}
	for _, e := range events {
		recorder.handle(&recording, e)
	}
	steps, _ := recording.Steps()
	var lines []string
	for _, step := range steps {
		if step.Act == nil {
			lines = append(lines, step.Tool.Name)
			continue
		}
		words := append([]string{step.Act.Action}, step.Entered()...)
		if step.Act.Selector != "" {
			words = append(words, step.Act.Selector)
		}
		if step.Act.Then != nil {
			check, _ := json.Marshal(step.Act.Then)
			words = append(words, string(check))
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func TestThePersonsInputBecomesSteps(t *testing.T) {
	click := inputEvent("click", 1, "")
	navigation := event("Page.frameStartedNavigating", `{"frameId":"main","url":"https://b.test/"}`)
	tests := map[string]struct {
		events []*cdp.Event
		want   []string
	}{
		"the keys of one field are one step": {
			[]*cdp.Event{
				inputEvent("fill", 1, `,"text":"A"`),
				inputEvent("fill", 1, `,"text":"Ada"`),
				inputEvent("fill", 2, `,"text":"L"`),
			},
			[]string{"fill Ada", "fill L"},
		},
		"a password":     {[]*cdp.Event{inputEvent("fill", 1, `,"text":"hunter2","secret":true`)}, []string{"fill"}},
		"a double click": {[]*cdp.Event{click, click, inputEvent("dblclick", 1, "")}, []string{"dblclick"}},
		"a toggle": {
			[]*cdp.Event{click, inputEvent("toggled", 1, `,"state":"expanded"`)},
			[]string{`click {"state":"expanded"}`},
		},
		"another element's toggle": {
			[]*cdp.Event{click, inputEvent("toggled", 2, `,"state":"expanded"`)},
			[]string{"click"},
		},
		"an upload through a button": {[]*cdp.Event{click, inputEvent("upload", 2, "")}, []string{"upload"}},
		"an upload without a button": {[]*cdp.Event{inputEvent("upload", 2, "")}, []string{"upload input[type=file]"}},
		"a new page": {
			[]*cdp.Event{click, event("Page.frameNavigated", `{"frame":{"id":"main","url":"https://a.test/next"}}`)},
			[]string{`click {"path":"/next"}`},
		},
		"a frame's new page": {
			[]*cdp.Event{click, event("Page.frameNavigated", `{"frame":{"id":"ad","url":"https://a.test/ad"}}`)},
			[]string{"click"},
		},
		"the address bar": {[]*cdp.Event{navigation}, []string{catalog.NavigateTo.Name}},
		"a link's navigation": {
			[]*cdp.Event{click, event("Page.frameRequestedNavigation", `{"frameId":"main"}`), navigation},
			[]string{"click"},
		},
		"a popup": {[]*cdp.Event{click, event("Page.windowOpen", `{}`)}, []string{`click {"event":"tab"}`}},
		"a prompt": {
			[]*cdp.Event{
				click,
				event("Page.javascriptDialogOpening", `{"type":"prompt","message":"New name?"}`),
				event("Page.javascriptDialogClosed", `{"result":true,"userInput":"Plan"}`),
			},
			[]string{`click {"says":"New name","event":"dialog"}`, "dialog Plan"},
		},
		"a page's own binding": {
			[]*cdp.Event{event("Runtime.bindingCalled", `{"name":"other","payload":"{\"action\":\"click\"}"}`)},
			nil,
		},
	}
	for name, test := range tests {
		if got := recordEvents(test.events...); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestThePersonIsNotRecordedUnlessAsked(t *testing.T) {
	var recording Recording
	var recorder personRecorder
	recorder.recording.Store(&recording)
	recorder.Event(nil, inputEvent("click", 1, ""))
	if !recording.IsEmpty() {
		t.Error("a click was recorded")
	}
}
