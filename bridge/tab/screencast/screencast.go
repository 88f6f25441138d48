// Package screencast streams a tab's picture as JPEG frames to any number of viewers. Without a viewer, it costs
// nothing.
package screencast

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

const (
	// maxSide limits a frame's width and height, in pixels.
	maxSide           = 1920
	jpegQuality int64 = 75
	// maxPoints limits the pointer positions that are queued for a viewer.
	maxPoints = 200

	firstRetryDelay = 10 * time.Millisecond
	maxRetryDelay   = time.Second
)

// Frame is one picture of the viewport.
type Frame struct {
	// Number counts the tab's frames from 1.
	Number int
	JPEG   []byte
	// Width and Height are the viewport's size in CSS pixels, which may differ from the size of the JPEG.
	Width, Height float64
}

// Point is a position of the mouse pointer.
type Point struct {
	catalog.Point
	// Pressed is true if a mouse button was down.
	Pressed bool `json:"pressed"`
}

// Screencast is the screencast of one tab. It is a page.Watcher, and its zero value is ready to be attached.
//
// The browser encodes a frame only after the previous frame has been acknowledged, and that happens only when a viewer
// asks for a frame. So a slow viewer lowers the frame rate instead of building a backlog.
type Screencast struct {
	mu      sync.Mutex
	session *cdp.Session
	viewers []*Viewer
	// keepers counts the calls of KeepDrawn that have not been released.
	keepers int
	latest  Frame
	// unacknowledged is the browser's ID for the latest frame, or nil once that frame has been acknowledged.
	unacknowledged *int64
	// frameArrived is closed and replaced for each new frame.
	frameArrived chan struct{}
	// stopRetrying ends retryStart.
	stopRetrying context.CancelFunc
}

// Viewer receives a screencast's frames and pointer positions.
type Viewer struct {
	screencast *Screencast
	// lastFrame is the Number of the last frame that Next returned.
	lastFrame int
	points    []Point
}

// Prepare implements page.Watcher.
func (s *Screencast) Prepare(tab *page.Tab, session *cdp.Session) {
	if session == tab.Session {
		s.session = session
		s.frameArrived = make(chan struct{})
	}
}

// Event implements page.Watcher.
func (s *Screencast) Event(_ *cdp.Session, event *cdp.Event) {
	if string(event.Method) != pagedomain.ScreencastFrame.Method {
		return
	}
	frame := cdp.Params[pagedomain.EventScreencastFrame](event)
	s.mu.Lock()
	defer s.mu.Unlock()
	if frame.Metadata == nil || len(s.viewers) == 0 || isPlaceholder(frame.Data) {
		return
	}
	// The lower bound prevents a division by zero.
	scale := max(frame.Metadata.PageScaleFactor, 0.01)
	s.latest = Frame{
		Number: s.latest.Number + 1,
		JPEG:   frame.Data,
		Width:  frame.Metadata.DeviceWidth / scale,
		Height: frame.Metadata.DeviceHeight / scale,
	}
	s.unacknowledged = &frame.SessionID
	close(s.frameArrived)
	s.frameArrived = make(chan struct{})
}

// Watch adds a viewer, and starts the screencast if that is the first. The caller must close the viewer.
func (s *Screencast) Watch() *Viewer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.viewers) == 0 {
		if s.keepers > 0 {
			s.stop()
		}
		ctx, cancel := context.WithCancel(context.Background())
		s.stopRetrying = cancel
		firstAttempt := s.start()
		go s.retryStart(ctx, firstAttempt)
	}
	viewer := &Viewer{screencast: s}
	s.viewers = append(s.viewers, viewer)
	return viewer
}

func (s *Screencast) start() *cdp.Pending {
	return cdp.Post(s.session, pagedomain.StartScreencast, pagedomain.StartScreencastParams{
		Format:            "jpeg",
		Quality:           new(jpegQuality),
		MaxWidth:          maxSide,
		MaxHeight:         maxSide,
		MaxFramesInFlight: 1,
		SendLastFrame:     new(true),
	})
}

// retryStart repeats the start command, with backoff, until the browser accepts it or ctx ends. The browser rejects the
// command while a navigation is replacing the tab's page.
func (s *Screencast) retryStart(ctx context.Context, attempt *cdp.Pending) {
	for delay := firstRetryDelay; ; delay = min(2*delay, maxRetryDelay) {
		err := attempt.Wait(ctx, nil)
		if _, rejected := errors.AsType[*cdproto.Error](err); !rejected {
			return
		}
		if err := page.Sleep(ctx, delay); err != nil {
			return
		}
		// The lock keeps a start from following the last viewer's stop.
		s.mu.Lock()
		if ctx.Err() == nil {
			attempt = s.start()
		}
		s.mu.Unlock()
	}
}

// AddPoint gives every viewer a new position of the mouse pointer, which the frames themselves do not show.
func (s *Screencast) AddPoint(at catalog.Point, pressed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range s.viewers {
		excess := max(0, len(v.points)-maxPoints)
		v.points = append(v.points[excess:], Point{Point: at, Pressed: pressed})
	}
}

// Close removes the viewer, and stops the screencast if no viewer is left.
func (v *Viewer) Close() {
	s := v.screencast
	s.mu.Lock()
	defer s.mu.Unlock()
	s.viewers = slices.DeleteFunc(s.viewers, func(other *Viewer) bool { return other == v })
	if len(s.viewers) == 0 {
		s.stopRetrying()
		s.stop()
		if s.keepers > 0 {
			s.startPlaceholder()
		}
		s.latest.JPEG = nil
		s.unacknowledged = nil
	}
}

// requestFrame lets the browser send another frame. It returns the latest frame, and a channel that is closed when the
// next frame arrives.
func (s *Screencast) requestFrame() (Frame, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unacknowledged != nil {
		ack := pagedomain.ScreencastFrameAckParams{SessionID: *s.unacknowledged}
		cdp.Post(s.session, pagedomain.ScreencastFrameAck, ack)
		s.unacknowledged = nil
	}
	return s.latest, s.frameArrived
}

// Next waits for a frame that this viewer has not had yet. It reports false if ctx ends first.
func (v *Viewer) Next(ctx context.Context) (Frame, bool) {
	for {
		frame, arrived := v.screencast.requestFrame()
		if frame.JPEG != nil && frame.Number > v.lastFrame {
			v.lastFrame = frame.Number
			return frame, true
		}
		select {
		case <-arrived:
		case <-ctx.Done():
			return Frame{}, false
		}
	}
}

// Current returns the newest frame, after waiting up to timeout for a frame that the browser may have been holding back
// until the previous frame was acknowledged. The frame's JPEG is nil if no frame has arrived yet.
func (v *Viewer) Current(timeout time.Duration) Frame {
	_, arrived := v.screencast.requestFrame()
	select {
	case <-arrived:
	case <-time.After(timeout):
	}
	v.screencast.mu.Lock()
	defer v.screencast.mu.Unlock()
	return v.screencast.latest
}

// TakePoints returns the positions of the mouse pointer since the previous call, oldest first.
func (v *Viewer) TakePoints() []Point {
	v.screencast.mu.Lock()
	defer v.screencast.mu.Unlock()
	points := v.points
	v.points = nil
	return points
}
