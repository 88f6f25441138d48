package page

import (
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/script"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// WorldName names the isolated world that the script runs in.
const WorldName = "gateway"

// prepare sets up a session of the tab, its own or a frame's, before its page runs. It returns a command that the page
// answers once it is set up.
func (t *Tab) prepare(session *cdp.Session) *cdp.Pending {
	t.follow(session, func(event *cdp.Event) { t.update(func() { t.onEvent(session, event) }) })
	cdp.Post(session, page.Enable, page.EnableParams{})
	cdp.Post(
		session,
		runtime.AddBinding,
		runtime.AddBindingParams{Name: messagesBinding, ExecutionContextName: WorldName},
	)
	cdp.Post(
		session,
		page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{
			Source:         script.Bundle,
			WorldName:      WorldName,
			RunImmediately: new(true),
		},
	)
	cdp.Post(session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	cdp.Post(session, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})
	if t.Headless {
		cdp.Post(session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	}
	if session == t.Session {
		cdp.Post(session, inspector.Enable, protocol.Empty{})
		// A prerendered page would take the tab's place under another target.
		cdp.Post(session, page.SetPrerenderingAllowed, page.SetPrerenderingAllowedParams{IsAllowed: false})
	}
	for _, watcher := range t.watchers {
		watcher.Prepare(t, session)
	}
	cdp.Post(session, runtime.RunIfWaitingForDebugger, protocol.Empty{})
	if t.Late {
		return t.survey(session)
	}
	return cdp.Post(session, page.GetFrameTree, protocol.Empty{})
}

// onEvent runs with the tab locked.
func (t *Tab) onEvent(session *cdp.Session, event *cdp.Event) {
	method := string(event.Method)
	switch method {
	case page.JavascriptDialogOpening.Method:
		opened := cdp.Params[page.EventJavascriptDialogOpening](event)
		if t.unattended {
			cdp.Post(
				session,
				page.HandleJavaScriptDialog,
				page.HandleJavaScriptDialogParams{Accept: opened.Type == "beforeunload"},
			)
			return
		}
		t.dialog = &catalog.Dialog{Type: string(opened.Type), Message: opened.Message, Default: opened.DefaultPrompt}
	case page.JavascriptDialogClosed.Method:
		if t.dialog != nil && t.dialog.Type == "beforeunload" &&
			!cdp.Params[page.EventJavascriptDialogClosed](event).Result {
			t.frameOf(t.mainFrame()).rest()
		}
		t.dialog = nil
	case inspector.TargetCrashed.Method:
		t.crashed = t.crashed || session == t.Session
		t.dropDocs(func(doc *Doc) bool { return doc.session == session })
	case fetch.RequestPaused.Method:
		t.onPaused(cdp.Params[fetch.EventRequestPaused](event))
	case runtime.ExceptionThrown.Method:
		if details := cdp.Params[runtime.EventExceptionThrown](
			event,
		).ExceptionDetails; details != nil &&
			t.activity != nil {
			t.activity.news.PageErrors = addNews(t.activity.news.PageErrors, ExceptionText(details))
		}
	case page.FileChooserOpened.Method:
		if opened := cdp.Params[page.EventFileChooserOpened](event); t.activity != nil {
			t.activity.chooser = &Chooser{Frame: opened.FrameID, Input: opened.BackendNodeID}
		}
	case input.DragIntercepted.Method:
		if t.activity != nil {
			t.activity.drag = cdp.Params[input.EventDragIntercepted](event).Data
		}
	case runtime.BindingCalled.Method:
		t.onBindingCalled(session, cdp.Params[runtime.EventBindingCalled](event))
	case page.WindowOpen.Method:
		t.expectTab()
	default:
		if strings.HasPrefix(method, "Network.") {
			t.onNetworkEvent(event)
		} else if method != runtime.ConsoleAPICalled.Method {
			t.onFrameEvent(session, event)
		}
	}
}

func (t *Tab) expectTab() {
	t.askedForTabAt = time.Now()
	if t.activity != nil {
		t.activity.tabExpectedAt = time.Now()
	}
}

// ExceptionText is the first line of what a script threw.
func ExceptionText(details *runtime.ExceptionDetails) string {
	text := details.Text
	if thrown := details.Exception; thrown != nil && thrown.Description != "" {
		text = thrown.Description
	} else if thrown != nil && len(thrown.Value) > 0 {
		text += " " + string(thrown.Value)
	}
	first, _, _ := strings.Cut(text, "\n")
	return textfmt.Truncate(first, 300)
}
