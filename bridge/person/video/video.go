// Package video records sessions as VP9 WebM, with the browser's own encoder.
package video

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"gateway/bridge/internal/panics"
	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	// Folder is the folder for videos, inside a session's output folder.
	Folder    = "recordings"
	extension = ".webm"
)

// Recorder runs at most one recording for each session. Its zero value is ready, and it is safe for concurrent use.
type Recorder struct {
	// startMu serialises Start.
	startMu sync.Mutex
	// recordings maps a *session.Session to its *recording. A recording that has failed stays until Stop reports it.
	recordings sync.Map
}

// find returns a session's recording, or nil.
func (r *Recorder) find(s *session.Session) *recording {
	value, _ := r.recordings.Load(s)
	rec, _ := value.(*recording)
	return rec
}

// IsRecording reports whether a session is being recorded.
func (r *Recorder) IsRecording(s *session.Session) bool { return r.find(s).isRunning() }

// Sessions lists the sessions that are being recorded.
func (r *Recorder) Sessions() (sessions []*session.Session) {
	for s, rec := range r.recordings.Range {
		if rec.(*recording).isRunning() {
			sessions = append(sessions, s.(*session.Session))
		}
	}
	return sessions
}

// Start begins recording a session, and returns once the first frame is in the file. checkAllowed is called before each
// later frame, and an error from it ends the recording.
func (r *Recorder) Start(
	ctx context.Context,
	s *session.Session,
	name string,
	config catalog.RecordConfig,
	checkAllowed func() error,
) (*catalog.RecordStarted, error) {
	r.startMu.Lock()
	defer r.startMu.Unlock()
	if old := r.find(s); old.isRunning() {
		filename := filepath.Base(old.file.Name())
		return nil, problem.New(problem.RecordingFailed, "this session is being recorded already, into %s", filename).
			Try("stop that recording first")
	}
	tab, err := s.EnsureActiveTab(ctx)
	if err != nil {
		return nil, err
	}
	config.OutputDir, err = s.Outputs.Make(Folder)
	if err != nil {
		return nil, err
	}
	rec := &recording{
		session:      s,
		config:       config,
		checkAllowed: checkAllowed,
		file:         &webmFile{},
		done:         make(chan struct{}),
	}
	if err := rec.begin(ctx, tab.Session.Browser(), name); err != nil {
		return nil, startError(err)
	}
	ctx, rec.stop = context.WithCancel(context.WithoutCancel(ctx))
	r.recordings.Store(s, rec)
	go runInBackground(ctx, rec)
	return &catalog.RecordStarted{Filename: filepath.Base(rec.file.Name()), Config: config}, nil
}

// runInBackground records until ctx ends. If the recording fails first, its session gets a notice.
func runInBackground(ctx context.Context, rec *recording) {
	defer close(rec.done)
	err := panics.Catch("recording", func() error {
		rec.run(ctx)
		return nil
	})
	if err != nil {
		rec.failure = err
	}
	if ctx.Err() == nil {
		const notice = "the recording has ended, since %s; what there is of it is in %s"
		rec.session.Notify(fmt.Sprintf(notice, problem.From(rec.failure).Message, rec.file.Name()))
	}
}

// startError wraps the reason why a recording could not start, unless the reason has a more useful code of its own.
func startError(cause error) error {
	known := problem.From(cause)
	switch known.Code {
	case problem.DiskFull, problem.NoBrowser, problem.NotSupported:
		return known
	default:
		return problem.New(problem.RecordingFailed, "the video cannot be made: %s", known.Message).
			Try("try again; it needs a browser that has WebCodecs and VP9")
	}
}

// Stop ends a session's recording. If the recording has failed earlier, Stop returns both the partial video and an
// error.
func (r *Recorder) Stop(s *session.Session) (*catalog.Recorded, error) {
	value, _ := r.recordings.LoadAndDelete(s)
	rec, ok := value.(*recording)
	if !ok {
		return nil, problem.New(problem.RecordingFailed, "this session is not being recorded").
			Try("record_start begins a video")
	}
	rec.stop()
	<-rec.done
	videoSeconds := rec.file.duration.Seconds()
	result := &catalog.Recorded{
		Path:         rec.file.Name(),
		Filename:     filepath.Base(rec.file.Name()),
		Bytes:        rec.file.size,
		Frames:       rec.frameCount,
		DurationMs:   rec.duration.Milliseconds(),
		VideoSeconds: math.Round(videoSeconds*1000) / 1000,
		Speedup:      math.Round(rec.duration.Seconds()/videoSeconds*10) / 10,
	}
	if rec.failure != nil {
		reason := problem.From(rec.failure).Message
		return result, problem.New(problem.RecordingFailed, "the recording ended early, since %s", reason).
			Try("the file plays up to that point")
	}
	return result, nil
}

// Close ends every recording. The host calls it when it shuts down.
func (r *Recorder) Close() {
	for _, s := range r.Sessions() {
		_, _ = r.Stop(s) // There is no caller left to report to.
	}
}

// List returns the videos in a session's output folder, newest first.
func (r *Recorder) List(s *session.Session) *catalog.Recordings {
	folder := s.Outputs.Path(Folder)
	entries, _ := os.ReadDir(folder) // The folder does not exist before the first video.
	videos := []catalog.Recording{}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !strings.HasSuffix(entry.Name(), extension) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		videos = append(videos, catalog.Recording{
			Path:     path,
			Filename: entry.Name(),
			Bytes:    info.Size(),
			Modified: info.ModTime().UnixMilli(),
			Active:   r.isWriting(path),
		})
	}
	slices.SortStableFunc(videos, func(a, b catalog.Recording) int { return cmp.Compare(b.Modified, a.Modified) })
	return &catalog.Recordings{Enabled: true, OutputDir: folder, Recordings: videos}
}

// isWriting reports whether any session is being recorded into the file at path.
func (r *Recorder) isWriting(path string) bool {
	return slices.ContainsFunc(r.Sessions(), func(s *session.Session) bool {
		rec := r.find(s)
		return rec != nil && rec.file.Name() == path
	})
}

var unsafeInFilename = regexp.MustCompile(`[^\pL\pM\pN_-]+`)

// createFile creates a video file named after the time and the given name. It adds a number if that file exists.
func createFile(folder, name string, now time.Time) (*os.File, error) {
	safeName := strings.Trim(unsafeInFilename.ReplaceAllString(textfmt.Truncate(name, 50), "-"), "-")
	stem := strings.TrimRight(now.Format("2006-01-02_15-04-05_")+safeName, "_")
	filename := stem + extension
	for number := 2; ; number++ {
		file, err := os.OpenFile(filepath.Join(folder, filename), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		filename = fmt.Sprint(stem, "-", number, extension)
	}
}
