package page

import (
	"encoding/json"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/message"
)

// messagesBinding is the function through which script/act/messages.ts reports. Only Gateway's own world has it.
const messagesBinding = "gatewayMessages"

// speaker is a document as a source of messages, which outlast it.
type speaker struct {
	tab *Tab
	// topURL is where the tab was when the document first reported.
	topURL string
	// shown is set for the top document, and for a frame's once it has been part of a view.
	shown atomic.Bool
}

// Readable implements message.Source. A hidden frame's text is hidden text, and a page that no tool may see says nothing.
func (s *speaker) Readable() bool {
	owner, url := locked(s.tab, func() Owner { return s.tab.owner }), locked(s.tab, func() string { return s.topURL })
	return s.shown.Load() && owner.Admit != nil && owner.Admit(url) == nil
}

// NoteShown records that the document's frame can be seen.
func (d *Doc) NoteShown() { d.speaker.shown.Store(true) }

// onBindingCalled runs with the tab locked.
func (t *Tab) onBindingCalled(session *cdp.Session, called runtime.EventBindingCalled) {
	var report message.Report
	if called.Name != messagesBinding || json.Unmarshal([]byte(called.Payload), &report) != nil {
		return
	}
	for id, f := range t.frames {
		if f.doc == nil || f.doc.session != session || f.doc.contextID != called.ExecutionContextID {
			continue
		}
		source := &f.doc.speaker
		if source.tab == nil {
			source.tab, source.topURL = t, t.frameOf(t.mainFrame()).url
		}
		if id == t.mainFrame() {
			f.doc.NoteShown()
		}
		t.Messages.Note(source, report, time.Now())
	}
}
