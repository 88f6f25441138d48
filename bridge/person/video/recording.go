package video

import (
	"context"
	"math"
	"time"

	"gateway/bridge/session"
	"gateway/bridge/tab/screencast"
	"gateway/libs/catalog"
)

const (
	// A player can begin only at a key frame.
	keyEvery = 60
	// pictureWait is how long the browser gets to send the present picture, and firstWait a tab's first.
	pictureWait, firstWait = 60 * time.Millisecond, 3 * time.Second
	widest, tallest        = 1280, 1280
)

// recording follows a session's active tab. It holds one frame at a time.
type recording struct {
	session *session.Session
	config  catalog.RecordConfig
	// allowed returns why it may not go on, or nil.
	allowed func() error

	encoder *encoder
	file    *file
	tab     *session.Tab
	viewer  *screencast.Viewer
	// reveal lets the tab's secret fields be drawn as the page wishes again.
	reveal func()
	// drawn is the number of the viewer's frame that the encoder has.
	drawn  int
	width  float64
	began  time.Time
	frames int

	stop context.CancelFunc
	// done is closed once the rest is set.
	done    chan struct{}
	took    time.Duration
	failure error
}

const camera = "video"

// look returns the picture of the tab in use, and the clicks since the last one.
func (r *recording) look() (frame screencast.Frame, clicks []catalog.Point) {
	wait := min(pictureWait, time.Duration(r.config.IntervalMs)*time.Millisecond/4)
	if tab := r.session.InUse(); tab != r.tab && tab != nil {
		r.unwatch()
		r.reveal = tab.ConcealSecrets(context.Background(), camera)
		r.tab, r.viewer, r.drawn = tab, tab.Cast.Watch(), 0
		ctx, cancel := context.WithTimeout(context.Background(), firstWait)
		defer cancel()
		r.viewer.Next(ctx)
	}
	if r.viewer == nil {
		return frame, nil
	}
	// The tab may have new documents. One that is busy does not hold the video up.
	briefly, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	r.reveal = r.tab.ConcealSecrets(briefly, camera)
	for _, point := range r.viewer.TakePoints() {
		if point.Pressed {
			clicks = append(clicks, point.Point)
		}
	}
	return r.viewer.Now(wait), clicks
}

func (r *recording) unwatch() {
	if r.viewer != nil {
		r.viewer.Close()
		r.reveal()
	}
}

// sizeFor keeps a frame's shape, in the even numbers that the encoder needs.
func sizeFor(frame screencast.Frame) (width, height int) {
	if frame.JPEG == nil {
		return widest, 800
	}
	scale := min(1, widest/frame.Width, tallest/frame.Height)
	return max(2, int(math.Round(frame.Width*scale/2))*2), max(2, int(math.Round(frame.Height*scale/2))*2)
}

func (r *recording) addFrame() error {
	frame, clicks := r.look()
	each := time.Second / time.Duration(r.config.FPS)
	from := time.Duration(r.frames) * time.Second / time.Duration(r.config.FPS)
	if r.config.Realtime && r.frames > 0 {
		from = max(time.Since(r.began), r.file.length-each+2*time.Millisecond)
	}
	taken := shot{
		Clicks: append([]catalog.Point{}, clicks...),
		JPEG:   []byte{},
		Micros: from.Microseconds(),
		Key:    r.frames%keyEvery == 0,
	}
	if frame.JPEG != nil && frame.Number != r.drawn {
		taken.JPEG = frame.JPEG
		r.drawn = frame.Number
		r.width = frame.Width
	}
	taken.Width = r.width
	var encoded chunk
	if err := r.encoder.call(context.Background(), &encoded, "encode", taken); err != nil {
		return err
	}
	if err := r.file.add(encoded, from, from+each); err != nil {
		return err
	}
	r.frames++
	return nil
}

// run adds a frame each interval, and a last one when ctx ends. If the encoder cannot keep up, intervals are left out.
func (r *recording) run(ctx context.Context) {
	ticker := time.NewTicker(time.Duration(r.config.IntervalMs) * time.Millisecond)
	defer ticker.Stop()
	for last := false; !last && r.failure == nil; {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			last = true
		}
		r.failure = r.allowed()
		if r.failure == nil {
			r.failure = r.addFrame()
		}
	}
	r.took = time.Since(r.began)
	r.unwatch()
	r.encoder.close()
	if err := r.file.finish(); r.failure == nil {
		r.failure = err
	}
}
