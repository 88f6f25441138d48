package page

import (
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const maxExceptionLength = 300

// onEvent applies an event to the tab's state. Like all the handlers that it calls, it runs with the tab locked.
func (t *Tab) onEvent(session *cdp.Session, event *cdp.Event) {
	method := string(event.Method)
	switch method {
	case page.JavascriptDialogOpening.Method:
		t.onDialogOpening(session, cdp.Params[page.EventJavascriptDialogOpening](event))
	case page.JavascriptDialogClosed.Method:
		t.onDialogClosed(cdp.Params[page.EventJavascriptDialogClosed](event))
	case inspector.TargetCrashed.Method:
		if session == t.Session {
			t.crashed = true
		}
		t.dropDocs(func(doc *Doc) bool { return doc.session == session })
	case fetch.RequestPaused.Method:
		t.onRequestPaused(cdp.Params[fetch.EventRequestPaused](event))
	case runtime.ExceptionThrown.Method:
		details := cdp.Params[runtime.EventExceptionThrown](event).ExceptionDetails
		if details != nil {
			t.activity.notePageError(details)
		}
	case page.FileChooserOpened.Method:
		t.onChooserOpened(cdp.Params[page.EventFileChooserOpened](event))
	case input.DragIntercepted.Method:
		if t.activity != nil {
			t.activity.drag = cdp.Params[input.EventDragIntercepted](event).Data
		}
	case runtime.BindingCalled.Method:
		t.onBindingCalled(session, cdp.Params[runtime.EventBindingCalled](event))
	case reattachedEvent:
		t.onReattached(session, cdp.Params[reattachedParams](event))
	case page.WindowOpen.Method:
		t.expectTab()
	case runtime.ConsoleAPICalled.Method:
		// Console output is frequent and says nothing about frames, so it is not decoded.
	default:
		switch {
		case isSocketEvent(event):
			t.onSocketEvent(event)
		case strings.HasPrefix(method, "Network."):
			t.onNetworkEvent(event)
		default:
			t.onFrameEvent(session, event)
		}
	}
}

func (t *Tab) onDialogOpening(session *cdp.Session, opened page.EventJavascriptDialogOpening) {
	if t.dismissDialogs {
		// Cancelling a beforeunload dialog would keep the tab on its page.
		accept := opened.Type == "beforeunload"
		cdp.Post(session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept})
		return
	}
	if opened.Type == "confirm" && opened.Message == printQuestion {
		t.onPrintQuestion(session)
		return
	}
	t.dialog = &catalog.Dialog{Type: string(opened.Type), Message: opened.Message, Default: opened.DefaultPrompt}
}

func (t *Tab) onDialogClosed(closed page.EventJavascriptDialogClosed) {
	choseToStay := t.dialog != nil && t.dialog.Type == "beforeunload" && !closed.Result
	if choseToStay {
		t.mainFrame().endNavigation()
	}
	// The browser's own print dialog may be reported before the question that led to it is reported as closed.
	if t.dialog != nil && t.dialog.Type != catalog.PersonsPrintDialog {
		t.dialog = nil
	}
}

// onBindingCalled passes a report from the page script to the part of the tab that it is for.
func (t *Tab) onBindingCalled(session *cdp.Session, called runtime.EventBindingCalled) {
	for _, f := range t.frames {
		isSender := f.doc != nil && f.doc.session == session && f.doc.contextID == called.ExecutionContextID
		switch {
		case isSender && called.Name == messagesBinding:
			t.onMessages(f.doc, called.Payload)
		case isSender && called.Name == promptsBinding:
			t.onPromptNotice(f.doc, called.Payload)
		}
	}
}

// expectTab records that the page has asked for a new tab, which the browser has yet to report.
func (t *Tab) expectTab() {
	t.askedForTabAt = time.Now()
	if t.activity != nil {
		t.activity.tabExpectedAt = time.Now()
	}
}

// ExceptionText returns the first line of the error or other value that a script threw.
func ExceptionText(details *runtime.ExceptionDetails) string {
	text := details.Text
	if thrown := details.Exception; thrown != nil {
		if thrown.Description != "" {
			text = thrown.Description
		} else if len(thrown.Value) > 0 {
			text += " " + string(thrown.Value)
		}
	}
	firstLine, _, _ := strings.Cut(text, "\n")
	return textfmt.Truncate(firstLine, maxExceptionLength)
}
