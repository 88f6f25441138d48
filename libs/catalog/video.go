package catalog

import (
	"fmt"

	"gateway/libs/textfmt"
)

// The tools that record a session as video.
var (
	RecordStart = declare[RecordArgs, RecordStarted](Entry{
		Name:   "record_start",
		Topic:  system,
		Help:   "Start a video of the tab in use.",
		Traits: Traits{Switch: RecordingSwitch, Video: true, RunsDuringTakeOver: true},
	})
	RecordStop = declare[NoArgs, Recorded](Entry{
		Name:   "record_stop",
		Topic:  system,
		Help:   "End the video, and get its file.",
		Traits: Traits{NoBrowser: true, HUD: true, Video: true},
	})
	ListRecordings = declare[RecordingsArgs, Recordings](Entry{
		Name:   "list_recordings",
		Topic:  system,
		Help:   "List the videos, newest first.",
		Traits: Traits{ReadOnly: true, NoBrowser: true, HUD: true, Video: true},
	})
)

// RecordArgs are the arguments of record_start.
type RecordArgs struct {
	Name       string `json:"name,omitempty" doc:"the end of the file's name"`
	Realtime   bool   `json:"realtime,omitempty" help:"not a timelapse"`
	IntervalMs *int   `json:"interval_ms,omitempty" also:"interval" doc:"milliseconds between a timelapse's frames, at least 10; default 1000"`
	FPS        *int   `json:"fps,omitempty" doc:"frames a second when it is played, from 1 to 60; default 15"`
}

func (a *RecordArgs) check() error {
	switch {
	case a.IntervalMs != nil && a.Realtime:
		return bad("a real-time video has no interval").Try("give fps instead")
	case isOutside(a.IntervalMs, 10, 3_600_000):
		return bad("the interval must be from 10 ms to an hour").Try("the default is 1000 ms")
	case isOutside(a.FPS, 1, 60):
		return bad("fps must be from 1 to 60").Try("the default is 15")
	}
	return nil
}

// RecordConfig holds the settings of a video that is being recorded.
type RecordConfig struct {
	OutputDir  string `json:"outputDir"`
	IntervalMs int    `json:"intervalMs"`
	FPS        int    `json:"fps"`
	Realtime   bool   `json:"realtime"`
}

// RecordStarted is the result of record_start.
type RecordStarted struct {
	Status
	Filename string       `json:"filename"`
	Config   RecordConfig `json:"config"`
}

// Text implements Result.
func (r *RecordStarted) Text() string {
	if r.Config.Realtime {
		return fmt.Sprintf("recording %s in real time, at %d frames a second", r.Filename, r.Config.FPS)
	}
	return fmt.Sprintf(
		"recording %s: a frame every %d ms, played at %d a second",
		r.Filename,
		r.Config.IntervalMs,
		r.Config.FPS,
	)
}

// Recorded is the result of record_stop.
type Recorded struct {
	Status
	Path     string `json:"path"`
	Filename string `json:"filename"`
	Bytes    int64  `json:"bytes"`
	Frames   int    `json:"frames"`
	// DurationMs is how long it was recorded for, and VideoSeconds how long it plays.
	DurationMs   int64   `json:"durationMs"`
	VideoSeconds float64 `json:"videoSeconds"`
	Speedup      float64 `json:"speedup"`
}

// Text implements Result.
func (r *Recorded) Text() string {
	return fmt.Sprintf(
		"%s (%s, %.1f s played in %.1f s, %s)",
		r.Path,
		textfmt.Count(r.Frames, "frame"),
		float64(r.DurationMs)/1000,
		r.VideoSeconds,
		textfmt.Size(r.Bytes),
	)
}

// RecordingsArgs are the arguments of list_recordings.
type RecordingsArgs struct {
	Limit *int `json:"limit,omitempty" doc:"the maximum number of results; default 20; 0 for all"`
}

// Recording is a video's file.
type Recording struct {
	Path     string `json:"path"`
	Filename string `json:"filename"`
	Bytes    int64  `json:"bytes"`
	Modified int64  `json:"modified"`
	// Active is set while the video is still being recorded.
	Active bool `json:"active,omitempty"`
}

// Recordings is the result of list_recordings.
type Recordings struct {
	Status
	Enabled    bool        `json:"enabled"`
	OutputDir  string      `json:"outputDir"`
	Recordings []Recording `json:"recordings"`
}

// Text implements Result.
func (r *Recordings) Text() string {
	return listKeepingFirst(r.Recordings, "no recordings", func(video Recording) string {
		line := fmt.Sprintf("%s · %s · %s", video.Path, textfmt.Size(video.Bytes), formatTime(video.Modified))
		if video.Active {
			line += " · recording"
		}
		return line
	})
}
