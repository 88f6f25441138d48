package page

import (
	"encoding/json"
	"sync/atomic"
	"time"

	"gateway/bridge/tab/message"
)

// messagesBinding is the function that script/act/messages.ts calls to report toasts and live regions. It exists only
// in Gateway's isolated world, so the page cannot call it.
const messagesBinding = "gatewayMessages"

// messageSource is the message.Source of a document. It stays usable after the document has gone.
type messageSource struct {
	tab *Tab
	// topURL is the tab's URL at the time of the document's first report.
	topURL string
	// shown is true for the top document, and for a frame's document once it has been part of a view.
	shown atomic.Bool
}

// Readable implements message.Source. It withholds the messages of hidden frames, since hidden text is never given to
// the caller, and those of pages that tools may not see.
func (s *messageSource) Readable() bool {
	owner := locked(s.tab, func() Owner { return s.tab.owner })
	url := locked(s.tab, func() string { return s.topURL })
	return s.shown.Load() && owner.CheckURL != nil && owner.CheckURL(url) == nil
}

// NoteShown records that the document's frame is visible, so its messages may be reported.
func (d *Doc) NoteShown() { d.messageSource.shown.Store(true) }

// onMessages adds a document's report to the tab's message log.
func (t *Tab) onMessages(doc *Doc, payload string) {
	var report message.Report
	if err := json.Unmarshal([]byte(payload), &report); err != nil {
		return
	}
	source := &doc.messageSource
	if source.tab == nil {
		source.tab = t
		source.topURL = t.mainFrame().url
	}
	if doc.Frame == t.mainFrameID() {
		doc.NoteShown()
	}
	t.Messages.Note(source, report, time.Now())
}
