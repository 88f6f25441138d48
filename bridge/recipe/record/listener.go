package record

import (
	"context"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/session"
)

// flushTimeout bounds the wait for the events that a session's pages have already sent.
const flushTimeout = 2 * time.Second

// Listener is the session.Recorder that gives each session a Recording.
type Listener struct{}

// NewRecording implements session.Recorder.
func (Listener) NewRecording() session.Recording { return new(Recording) }

// NewTabRecorder implements session.Recorder.
func (Listener) NewTabRecorder() session.TabRecorder { return new(tabRecorder) }

// Of returns the recording of a session. The session must come from a manager whose Recorder is a Listener.
func Of(s *session.Session) *Recording { return s.Recording.(*Recording) }

// tabRecorder records both the actions of a tab's Actor and the person's own input in the tab.
type tabRecorder struct{ personRecorder }

// Start implements session.TabRecorder.
func (r *tabRecorder) Start(sessionRecording session.Recording, tab *session.Tab) {
	recording := sessionRecording.(*Recording)
	tab.Actor.Observers.Actions = recording
	r.follow(recording, tab.Tab)
}

// SetRecordsPerson starts or stops recording the person's own input in a session's tabs. It returns when the pages
// have made the change.
func SetRecordsPerson(ctx context.Context, s *session.Session, on bool) {
	recording := Of(s)
	if recording.RecordsPerson() == on {
		return
	}
	flushEvents(ctx, s)
	recording.recordsPerson.Store(on)
	s.Touch() // The session may have been released as dormant meanwhile.
	for _, tab := range s.Tabs() {
		tab.Recorder.(*tabRecorder).follow(recording, tab.Tab)
	}
	flushEvents(ctx, s)
}

// flushEvents makes a round trip to each of the session's pages, after which their earlier events have arrived.
func flushEvents(ctx context.Context, s *session.Session) {
	ctx, cancel := context.WithTimeout(ctx, flushTimeout)
	defer cancel()
	for _, tab := range s.Tabs() {
		if tab.Dialog() == nil {
			// A page that does not answer has nothing to send.
			_, _ = cdp.Call(ctx, tab.Session, pagedomain.GetFrameTree, protocol.Empty{})
		}
	}
}
