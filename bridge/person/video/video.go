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
	// Folder is where they go, among a session's outputs.
	Folder = "recordings"
	ending = ".webm"
)

// Studio holds each session's recording, until it has been stopped.
type Studio struct {
	// starting is held while one begins.
	starting sync.Mutex
	all      sync.Map
}

func (s *Studio) of(whose *session.Session) *recording {
	found, _ := s.all.Load(whose)
	r, _ := found.(*recording)
	return r
}

func (r *recording) going() bool {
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

// Going reports whether a session is being recorded.
func (s *Studio) Going(whose *session.Session) bool { return s.of(whose).going() }

// Sessions lists those that are being recorded.
func (s *Studio) Sessions() (sessions []*session.Session) {
	for whose, r := range s.all.Range {
		if r.(*recording).going() {
			sessions = append(sessions, whose.(*session.Session))
		}
	}
	return sessions
}

var notInName = regexp.MustCompile(`[^\pL\pM\pN_-]+`)

func create(folder, name string) (*os.File, error) {
	stem := strings.TrimRight(
		time.Now().
			Format("2006-01-02_15-04-05_")+
			strings.Trim(
				notInName.ReplaceAllString(textfmt.Truncate(name, 50), "-"),
				"-",
			),
		"_",
	)
	for number, suffix := 2, ""; ; number, suffix = number+1, fmt.Sprint("-", number) {
		if file, err := os.OpenFile(
			filepath.Join(folder, stem+suffix+ending),
			os.O_CREATE|os.O_EXCL|os.O_WRONLY,
			0o600,
		); !errors.Is(
			err,
			fs.ErrExist,
		) {
			return file, err
		}
	}
}

func failed(cause error) error {
	if known := problem.From(
		cause,
	); known.Code == problem.DiskFull || known.Code == problem.NoBrowser ||
		known.Code == problem.NotSupported {
		return known
	}
	return problem.New(problem.RecordingFailed, "the video cannot be made: %s", problem.From(cause).Message).
		Try("try again; it needs a browser that has WebCodecs and VP9")
}

// Start returns once the first frame is in the file. allowed is asked before each later one.
func (s *Studio) Start(
	ctx context.Context,
	whose *session.Session,
	name string,
	config catalog.RecordConfig,
	allowed func() error,
) (*catalog.RecordStarted, error) {
	s.starting.Lock()
	defer s.starting.Unlock()
	if old := s.of(whose); old.going() {
		return nil, problem.New(problem.RecordingFailed, "this session is being recorded already, into %s", filepath.Base(old.file.Name())).
			Try("stop that first")
	}
	tab, err := whose.Active(ctx)
	if err == nil {
		config.OutputDir, err = whose.Outputs.Make(Folder)
	}
	if err != nil {
		return nil, err
	}
	r := &recording{session: whose, config: config, allowed: allowed, file: &file{}, done: make(chan struct{})}
	first, _ := r.look()
	r.file.width, r.file.height = sizeFor(first)
	if !config.Realtime {
		r.file.frameTime = time.Second / time.Duration(config.FPS)
	}
	r.encoder, err = openEncoder(ctx, tab.Session.Browser(), r.file.width, r.file.height, config.FPS)
	if err != nil {
		r.unwatch()
		return nil, failed(err)
	}
	r.file.File, err = create(config.OutputDir, name)
	if err == nil {
		r.began = time.Now()
		err = r.addFrame()
		if err != nil {
			_, _ = r.file.Close(), os.Remove(r.file.Name()) // It holds nothing.
		}
	}
	if err != nil {
		r.unwatch()
		r.encoder.close()
		return nil, failed(err)
	}
	ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.all.Store(whose, r)
	go func() {
		defer close(r.done)
		if err := panics.Catch("recording", func() error { r.run(ctx); return nil }); err != nil {
			r.failure = err
		}
		if ctx.Err() == nil {
			whose.Notify(
				fmt.Sprintf(
					"the recording has ended, since %s; what there is of it is in %s",
					problem.From(r.failure).Message,
					r.file.Name(),
				),
			)
		}
	}()
	return &catalog.RecordStarted{Filename: filepath.Base(r.file.Name()), Config: config}, nil
}

// Stop ends a session's recording. For one that has broken off it returns what there is, and the failure.
func (s *Studio) Stop(whose *session.Session) (*catalog.Recorded, error) {
	found, _ := s.all.LoadAndDelete(whose)
	r, present := found.(*recording)
	if !present {
		return nil, problem.New(problem.RecordingFailed, "this session is not being recorded").
			Try("record_start begins a video")
	}
	r.stop()
	<-r.done
	played := r.file.length.Seconds()
	result := &catalog.Recorded{
		Path:         r.file.Name(),
		Filename:     filepath.Base(r.file.Name()),
		Bytes:        r.file.size,
		Frames:       r.frames,
		DurationMs:   r.took.Milliseconds(),
		VideoSeconds: math.Round(played*1000) / 1000,
		Speedup:      math.Round(r.took.Seconds()/played*10) / 10,
	}
	if r.failure != nil {
		return result, problem.New(problem.RecordingFailed, "the recording ended early, since %s", problem.From(r.failure).Message).
			Try("its file plays up to there")
	}
	return result, nil
}

// Close ends every recording.
func (s *Studio) Close() {
	for _, whose := range s.Sessions() {
		_, _ = s.Stop(whose) // Nobody is left to tell.
	}
}

// List returns the videos among a session's outputs, newest first.
func (s *Studio) List(whose *session.Session) *catalog.Recordings {
	result := &catalog.Recordings{
		Enabled:    true,
		OutputDir:  whose.Outputs.Path(Folder),
		Recordings: []catalog.Recording{},
	}
	entries, _ := os.ReadDir(result.OutputDir) // There is no folder before the first.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), ending) {
			path := filepath.Join(result.OutputDir, entry.Name())
			active := slices.ContainsFunc(
				s.Sessions(),
				func(other *session.Session) bool { r := s.of(other); return r != nil && r.file.Name() == path },
			)
			result.Recordings = append(
				result.Recordings,
				catalog.Recording{
					Path:     path,
					Filename: entry.Name(),
					Bytes:    info.Size(),
					Modified: info.ModTime().UnixMilli(),
					Active:   active,
				},
			)
		}
	}
	slices.SortStableFunc(
		result.Recordings,
		func(a, b catalog.Recording) int { return cmp.Compare(b.Modified, a.Modified) },
	)
	return result
}
