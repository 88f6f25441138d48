// Package screencast gives a tab's picture to whoever is watching. With nobody watching it does nothing.
package screencast

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	protocol "github.com/chromedp/cdproto/cdp"
	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

const (
	largestSide = 1920
	quality     = 75
	pointsKept  = 200

	firstRetryDelay   = 10 * time.Millisecond
	longestRetryDelay = time.Second
)

// Frame is a picture of the viewport, whose size is in CSS pixels.
type Frame struct {
	Number        int
	JPEG          []byte
	Width, Height float64
}

// Point is a place that the pointer has been.
type Point struct {
	catalog.Point
	Pressed bool `json:"pressed"`
}

// Cast is a page.Watcher. The browser encodes a frame only when a viewer is waiting for one, so a slow viewer costs less, not more.
type Cast struct {
	mu      sync.Mutex
	session *cdp.Session
	viewers []*Viewer
	latest  Frame
	// unacknowledged is the browser's number for a frame that it has not been thanked for, which holds the next one back.
	unacknowledged *int64
	arrived        chan struct{}
	// stopStarting ends the retries of a start that the browser has refused.
	stopStarting context.CancelFunc
}

// Viewer is one watcher's place in a cast.
type Viewer struct {
	cast   *Cast
	seen   int
	points []Point
}

// Prepare implements page.Watcher.
func (c *Cast) Prepare(tab *page.Tab, session *cdp.Session) {
	if session == tab.Session {
		c.session = session
		c.arrived = make(chan struct{})
	}
}

// Event implements page.Watcher.
func (c *Cast) Event(_ *cdp.Session, event *cdp.Event) {
	if string(event.Method) != pagedomain.ScreencastFrame.Method {
		return
	}
	got := cdp.Params[pagedomain.EventScreencastFrame](event)
	c.mu.Lock()
	defer c.mu.Unlock()
	if got.Metadata == nil || len(c.viewers) == 0 {
		return
	}
	scale := max(got.Metadata.PageScaleFactor, 0.01)
	c.latest = Frame{c.latest.Number + 1, got.Data, got.Metadata.DeviceWidth / scale, got.Metadata.DeviceHeight / scale}
	c.unacknowledged = &got.SessionID
	close(c.arrived)
	c.arrived = make(chan struct{})
}

// Watch adds a viewer, which must be closed.
func (c *Cast) Watch() *Viewer {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.viewers) == 0 {
		var watched context.Context
		watched, c.stopStarting = context.WithCancel(context.Background())
		go c.retryStart(watched, c.start())
	}
	c.viewers = append(c.viewers, &Viewer{cast: c})
	return c.viewers[len(c.viewers)-1]
}

func (c *Cast) start() *cdp.Pending {
	return cdp.Post(c.session, pagedomain.StartScreencast, pagedomain.StartScreencastParams{
		Format: "jpeg", Quality: new(int64(quality)), MaxWidth: largestSide, MaxHeight: largestSide,
		MaxFramesInFlight: 1, SendLastFrame: new(true),
	})
}

// retryStart starts the screencast again for as long as the browser refuses it and somebody watches.
// The browser refuses while a navigation is replacing the tab's page.
func (c *Cast) retryStart(watched context.Context, attempt *cdp.Pending) {
	for delay := firstRetryDelay; ; delay = min(2*delay, longestRetryDelay) {
		_, refused := errors.AsType[*cdproto.Error](attempt.Wait(watched, nil))
		if !refused || page.Sleep(watched, delay) != nil {
			return
		}
		c.mu.Lock()
		if watched.Err() == nil {
			attempt = c.start()
		}
		c.mu.Unlock()
	}
}

// Close ends the cast if this was its last viewer.
func (v *Viewer) Close() {
	c := v.cast
	c.mu.Lock()
	defer c.mu.Unlock()
	c.viewers = slices.DeleteFunc(c.viewers, func(other *Viewer) bool { return other == v })
	if len(c.viewers) == 0 {
		c.stopStarting()
		cdp.Post(c.session, pagedomain.StopScreencast, protocol.Empty{})
		c.latest.JPEG, c.unacknowledged = nil, nil
	}
}

// ask returns the latest frame, and lets the browser send the next.
func (v *Viewer) ask() (Frame, <-chan struct{}) {
	c := v.cast
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unacknowledged != nil {
		cdp.Post(
			c.session,
			pagedomain.ScreencastFrameAck,
			pagedomain.ScreencastFrameAckParams{SessionID: *c.unacknowledged},
		)
		c.unacknowledged = nil
	}
	return c.latest, c.arrived
}

// Next waits for a frame that this viewer has not had. It reports false if ctx ends first.
func (v *Viewer) Next(ctx context.Context) (Frame, bool) {
	for {
		frame, arrived := v.ask()
		if frame.JPEG != nil && frame.Number > v.seen {
			v.seen = frame.Number
			return frame, true
		}
		select {
		case <-arrived:
		case <-ctx.Done():
			return Frame{}, false
		}
	}
}

// Now returns the present picture, giving the browser a while to send one that it has held back. Its JPEG is nil if there is none yet.
func (v *Viewer) Now(patience time.Duration) Frame {
	_, arrived := v.ask()
	select {
	case <-arrived:
	case <-time.After(patience):
	}
	v.cast.mu.Lock()
	defer v.cast.mu.Unlock()
	return v.cast.latest
}

// Point tells the viewers where the pointer is.
func (c *Cast) Point(at catalog.Point, pressed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, v := range c.viewers {
		v.points = append(v.points[max(0, len(v.points)-pointsKept):], Point{at, pressed})
	}
}

// TakePoints returns where the pointer has been since this was last called.
func (v *Viewer) TakePoints() (points []Point) {
	v.cast.mu.Lock()
	defer v.cast.mu.Unlock()
	points, v.points = v.points, nil
	return points
}
