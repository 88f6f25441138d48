package page_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/page/pagetest"
	"gateway/libs/problem"
)

const (
	mainFrame = pagetest.MainFrame
	shop      = "https://shop.example/"
)

// event is a DevTools event with its parameters as JSON.
type event struct{ method, params string }

func emit(b *pagetest.Browser, events ...event) {
	for _, e := range events {
		b.Emit(e.method, "%s", e.params)
	}
}

// codeOf returns an error's code, or "" for nil.
func codeOf(err error) problem.Code {
	if err == nil {
		return ""
	}
	return problem.From(err).Code
}

var (
	startNavigating = event{"Page.frameStartedNavigating", `{"frameId": "main", "url": "https://shop.example/next"}`}
	openAlert       = event{"Page.javascriptDialogOpening", `{"type": "alert", "message": "Hello"}`}
	askToLeave      = event{"Page.javascriptDialogOpening", `{"type": "beforeunload"}`}
	crash           = event{"Inspector.targetCrashed", `{}`}
)

func TestEventsThatEndDocuments(t *testing.T) {
	for name, c := range map[string]struct {
		event event
		want  []string
	}{
		"a frame is removed with the frames in it": {
			event{"Page.frameDetached", `{"frameId": "outer", "reason": "remove"}`}, []string{"outer", "inner"},
		},
		"a frame moves to another process": {
			event{"Page.frameDetached", `{"frameId": "outer", "reason": "swap"}`}, nil,
		},
		"a frame's navigation removes the frames in it": {
			event{"Page.frameNavigated", `{"frame": {"id": "outer", "url": "about:blank"}}`}, []string{"inner"},
		},
		"one context is destroyed": {
			event{"Runtime.executionContextDestroyed", `{"executionContextUniqueId": "inner 3"}`}, []string{"inner"},
		},
		"the page navigates within its document": {
			event{"Page.navigatedWithinDocument", `{"frameId": "main", "url": "https://shop.example/#a"}`}, nil,
		},
		"a restored page keeps its frames": {
			event{"Page.frameNavigated", `{"type": "BackForwardCacheRestore", "frame": {"id": "main"}}`}, nil,
		},
		"the page crashes": {crash, []string{"main", "outer", "inner"}},
	} {
		t.Run(name, func(t *testing.T) {
			b := pagetest.New(t)
			docs := []*page.Doc{
				b.Navigate(shop),
				b.AddFrame("outer", mainFrame, shop+"outer"),
				b.AddFrame("inner", "outer", shop+"inner"),
			}
			emit(b, c.event)
			var gone []string
			for _, doc := range docs {
				if doc.Gone() {
					gone = append(gone, string(doc.Frame))
				}
			}
			if !slices.Equal(gone, c.want) {
				t.Errorf("gone documents = %v, want %v", gone, c.want)
			}
		})
	}
}

func TestPendingURL(t *testing.T) {
	const next = shop + "next"
	for name, c := range map[string]struct {
		events []event
		want   string
	}{
		"a navigation has begun": {[]event{startNavigating}, next},
		"loading has stopped": {
			[]event{startNavigating, {"Page.frameStoppedLoading", `{"frameId": "main"}`}}, "",
		},
		"the navigation is within the document": {
			[]event{{
				"Page.frameStartedNavigating", `{"frameId": "main", "url": "x", "navigationType": "sameDocument"}`,
			}},
			"",
		},
		"the person chose to stay": {
			[]event{startNavigating, askToLeave, {"Page.javascriptDialogClosed", `{"result": false}`}}, "",
		},
		"the person chose to leave": {
			[]event{startNavigating, askToLeave, {"Page.javascriptDialogClosed", `{"result": true}`}}, next,
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := pagetest.New(t)
			b.Navigate(shop)
			emit(b, c.events...)
			if got := b.Tab.PendingURL(); got != c.want {
				t.Errorf("pending URL = %q, want %q", got, c.want)
			}
		})
	}
}

func TestContextsEndWhenThePageCannotAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		event event
		want  problem.Code
	}{
		"dialog":     {openAlert, problem.DialogOpen},
		"crash":      {crash, problem.TabCrashed},
		"navigation": {startNavigating, ""},
	} {
		t.Run(name, func(t *testing.T) {
			b := pagetest.New(t)
			responsive, cancelResponsive := b.Tab.WhileResponsive(t.Context())
			defer cancelResponsive()
			untilNavigation, cancelUntilNavigation := b.Tab.UntilNavigation(t.Context())
			defer cancelUntilNavigation()
			emit(b, c.event)
			if got := codeOf(context.Cause(responsive)); got != c.want {
				t.Errorf("the context ended with %q, want %q", got, c.want)
			}
			if untilNavigation.Err() == nil {
				t.Error("the context that also ends at a navigation is still live")
			}
		})
	}
}

func TestDismissDialogsAcceptsOnlyLeaving(t *testing.T) {
	b := pagetest.New(t)
	b.Tab.DismissDialogs()
	emit(b, openAlert, askToLeave)
	answers := b.TakeCommands("Page.handleJavaScriptDialog")
	if len(answers) != 2 || answers[0].Params != `{"accept":false}` || answers[1].Params != `{"accept":true}` {
		t.Errorf("answers = %v, want the alert dismissed and leaving accepted", answers)
	}
	if dialog := b.Tab.Dialog(); dialog != nil {
		t.Errorf("%v is still open", dialog)
	}
}

func TestQueueAdmitsOneCallAtATime(t *testing.T) {
	tab := pagetest.New(t).Tab
	release, err := tab.Enqueue(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if _, ok := tab.TryEnqueue(); ok {
		t.Error("a second call got the tab")
	}
	release()
	if _, ok := tab.TryEnqueue(); !ok {
		t.Error("the tab is still held after release")
	}
}

func TestTopRefusesAForbiddenPage(t *testing.T) {
	b := pagetest.New(t)
	forbidden := errors.New("forbidden")
	b.Tab.Assign("tab_1", page.Owner{CheckURL: func(string) error { return forbidden }})
	b.Navigate(shop)
	if doc, err := b.Tab.Top(t.Context()); doc != nil || !errors.Is(err, forbidden) {
		t.Errorf("Top = %v, %v, want no document and the owner's error", doc, err)
	}
}

func TestKeepPageOnFailureAbortsOnlyTheFailedMainFrame(t *testing.T) {
	for name, c := range map[string]struct{ paused, wantCommand, wantReason string }{
		"main frame fails":   {`"frameId": "main", "responseErrorReason": "Failed"`, "Fetch.failRequest", "Failed"},
		"main frame has 404": {`"frameId": "main", "responseStatusCode": 404`, "Fetch.continueRequest", ""},
		"iframe fails":       {`"frameId": "ad", "responseErrorReason": "Failed"`, "Fetch.continueRequest", ""},
	} {
		t.Run(name, func(t *testing.T) {
			b := pagetest.New(t)
			undo := b.Tab.KeepPageOnFailure()
			b.Emit("Fetch.requestPaused", `{"requestId": "1", %s}`, c.paused)
			if reason := undo(); reason != c.wantReason {
				t.Errorf("reason = %q, want %q", reason, c.wantReason)
			}
			var got []string
			for _, command := range b.TakeCommands("Fetch.") {
				got = append(got, command.Method)
			}
			if want := []string{"Fetch.enable", c.wantCommand, "Fetch.disable"}; !slices.Equal(got, want) {
				t.Errorf("commands = %v, want %v", got, want)
			}
		})
	}
}

func TestMessagesOfAFrameAreReadableOnlyOnceItIsShown(t *testing.T) {
	b := pagetest.New(t)
	b.Navigate(shop)
	frame := b.AddFrame("ad", mainFrame, shop+"ad")
	const report = `{"name": "gatewayMessages", "executionContextId": %d, "payload": %q}`
	b.Emit("Runtime.bindingCalled", report, 1, `{"lines": [{"text": "Saved"}]}`)
	b.Emit("Runtime.bindingCalled", report, 2, `{"lines": [{"text": "Buy now"}]}`)
	if got := b.Tab.Messages.Since(0); len(got) != 1 || got[0].Text != "Saved" {
		t.Errorf("messages = %v, want only the top document's", got)
	}
	frame.NoteShown()
	if got := b.Tab.Messages.Since(0); len(got) != 2 {
		t.Errorf("messages = %v, want the shown frame's too", got)
	}
}

func TestAStoredSecretStaysWithAnAncestorOfTheSameOrigin(t *testing.T) {
	for frameOrigin, want := range map[string]bool{"https://shop.example": true, "https://pay.example": false} {
		t.Run(frameOrigin, func(t *testing.T) {
			b := pagetest.New(t)
			b.Navigate(shop)
			b.AddFrame("form", mainFrame, frameOrigin+"/form").NoteStoredSecret(frameOrigin, "hunter2")
			b.Emit("Page.frameDetached", `{"frameId": "form"}`)
			if got, err := b.Tab.HoldsStoredSecret(t.Context()); got != want || err != nil {
				t.Errorf("HoldsStoredSecret = %v, %v, want %v", got, err, want)
			}
		})
	}
}

func TestExceptionText(t *testing.T) {
	for name, c := range map[string]struct {
		thrown *runtime.RemoteObject
		want   string
	}{
		"an error":    {&runtime.RemoteObject{Description: "Error: no\n    at f"}, "Error: no"},
		"a primitive": {&runtime.RemoteObject{Value: []byte("42")}, "Uncaught 42"},
		"no value":    {nil, "Uncaught"},
	} {
		got := page.ExceptionText(&runtime.ExceptionDetails{Text: "Uncaught", Exception: c.thrown})
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func countContaining(commands []pagetest.Command, text string) int {
	count := 0
	for _, command := range commands {
		if strings.Contains(command.Params, text) {
			count++
		}
	}
	return count
}
