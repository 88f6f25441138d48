package video

import (
	"context"
	"math"
	"os"
	"time"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/session"
	"gateway/bridge/tab/screencast"
	"gateway/libs/catalog"
)

const (
	// keyFrameInterval is the number of frames between key frames. A player can seek only to a key frame.
	keyFrameInterval = 60
	// frameTimeout is how long the browser gets to send a tab's current picture.
	frameTimeout = 60 * time.Millisecond
	// firstFrameTimeout applies instead to the first picture of each tab.
	firstFrameTimeout = 3 * time.Second

	maxWidth      = 1280
	maxHeight     = 1280
	defaultHeight = 800

	// concealer identifies the video among the parts of Gateway that hide a tab's secret fields.
	concealer = "video"
)

// recording is one video in the making. It follows the tab that its session is using, and holds one frame in memory
// at a time.
type recording struct {
	session *session.Session
	config  catalog.RecordConfig
	// checkAllowed returns an error if the recording may not go on.
	checkAllowed func() error

	encoder *encoder
	file    *webmFile
	tab     *session.Tab
	viewer  *screencast.Viewer
	// revealSecrets stops hiding the tab's secret fields.
	revealSecrets func()
	// lastNumber and lastWidth describe the screencast frame that the encoder was last given.
	lastNumber int
	lastWidth  float64
	began      time.Time
	frameCount int

	stop context.CancelFunc
	// done is closed once the file is finished, and duration and failure are set.
	done     chan struct{}
	duration time.Duration
	failure  error
}

// isRunning reports whether frames are still being added. It is false for a nil recording.
func (r *recording) isRunning() bool {
	if r == nil {
		return false
	}
	select {
	case <-r.done:
		return false
	default:
		return true
	}
}

// begin opens the encoder, creates the file and writes the first frame. If it fails, it leaves nothing behind.
func (r *recording) begin(ctx context.Context, root *cdp.Session, name string) (err error) {
	first, _ := r.capture()
	r.file.width, r.file.height = videoSize(first)
	if !r.config.Realtime {
		r.file.frameDuration = time.Second / time.Duration(r.config.FPS)
	}
	r.encoder, err = openEncoder(ctx, root, r.file.width, r.file.height, r.config.FPS)
	if err != nil {
		r.unwatch()
		return err
	}
	defer func() {
		if err != nil {
			r.unwatch()
			r.encoder.close()
		}
	}()
	r.file.File, err = createFile(r.config.OutputDir, name, time.Now())
	if err != nil {
		return err
	}
	r.began = time.Now()
	if err := r.addFrame(); err != nil {
		// The file holds no frame, so errors in removing it do not matter.
		_ = r.file.Close()
		_ = os.Remove(r.file.Name())
		return err
	}
	return nil
}

// capture returns the picture of the tab in use, and the clicks since the last capture.
func (r *recording) capture() (frame screencast.Frame, clicks []catalog.Point) {
	if tab := r.session.LastUsedTab(); tab != nil && tab != r.tab {
		r.watch(tab)
	}
	if r.viewer == nil {
		return frame, nil
	}
	// The tab may have loaded new documents, so conceal again. The timeout keeps a busy tab from stalling the video.
	timeout := min(frameTimeout, time.Duration(r.config.IntervalMs)*time.Millisecond/4)
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	r.revealSecrets = r.tab.ConcealSecrets(ctx, concealer)
	for _, point := range r.viewer.TakePoints() {
		if point.Pressed {
			clicks = append(clicks, point.Point)
		}
	}
	return r.viewer.Current(timeout), clicks
}

// watch moves the recording to a tab, and waits for the tab's first picture.
func (r *recording) watch(tab *session.Tab) {
	r.unwatch()
	r.revealSecrets = tab.ConcealSecrets(context.Background(), concealer)
	r.tab = tab
	r.viewer = tab.Screencast.Watch()
	r.lastNumber = 0
	ctx, cancel := context.WithTimeout(context.Background(), firstFrameTimeout)
	defer cancel()
	r.viewer.Next(ctx)
}

func (r *recording) unwatch() {
	if r.viewer != nil {
		r.viewer.Close()
		r.revealSecrets()
	}
}

// videoSize scales a frame down to the maximum size, keeping its shape. The encoder needs both sides to be even.
func videoSize(frame screencast.Frame) (width, height int) {
	if frame.JPEG == nil {
		return maxWidth, defaultHeight
	}
	scale := min(1, maxWidth/frame.Width, maxHeight/frame.Height)
	even := func(side float64) int { return max(2, int(math.Round(side*scale/2))*2) }
	return even(frame.Width), even(frame.Height)
}

// addFrame captures, encodes and writes one frame.
func (r *recording) addFrame() error {
	frame, clicks := r.capture()
	frameDuration := time.Second / time.Duration(r.config.FPS)
	start := time.Duration(r.frameCount) * time.Second / time.Duration(r.config.FPS)
	if r.config.Realtime && r.frameCount > 0 {
		// The file's timestamps are whole milliseconds, and each must be later than the one before.
		previousStart := r.file.duration - frameDuration
		start = max(time.Since(r.began), previousStart+2*time.Millisecond)
	}
	raw := rawFrame{
		Clicks: append([]catalog.Point{}, clicks...),
		JPEG:   []byte{},
		Micros: start.Microseconds(),
		Key:    r.frameCount%keyFrameInterval == 0,
	}
	if frame.JPEG != nil && frame.Number != r.lastNumber {
		raw.JPEG = frame.JPEG
		r.lastNumber = frame.Number
		r.lastWidth = frame.Width
	}
	raw.Width = r.lastWidth
	var encoded encodedFrame
	if err := r.encoder.call(context.Background(), &encoded, "encode", raw); err != nil {
		return err
	}
	if err := r.file.addFrame(encoded, start, start+frameDuration); err != nil {
		return err
	}
	r.frameCount++
	return nil
}

// run adds a frame at each interval and a last one when ctx ends, and then finishes the file. If the encoder cannot
// keep up, intervals are skipped.
func (r *recording) run(ctx context.Context) {
	ticker := time.NewTicker(time.Duration(r.config.IntervalMs) * time.Millisecond)
	defer ticker.Stop()
	for last := false; !last && r.failure == nil; {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			last = true
		}
		r.failure = r.checkAllowed()
		if r.failure == nil {
			r.failure = r.addFrame()
		}
	}
	r.duration = time.Since(r.began)
	r.unwatch()
	r.encoder.close()
	err := r.file.finish()
	if r.failure == nil {
		r.failure = err
	}
}
