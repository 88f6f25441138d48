// Package trace holds the record of a replay, and writes it as one HTML file that needs nothing else. It keeps the
// record within a fixed size, however many rows and loops the replay has, and removes secrets from it.
package trace

import (
	"slices"
	"sync"
	"time"

	"gateway/libs/catalog"
)

const (
	// A long run keeps its first and its latest steps.
	firstStepsKept  = 20
	latestStepsKept = 180
	// maxRunPictureBytes limits the pictures of one run. The oldest are dropped.
	maxRunPictureBytes = 8 << 20
	// maxRuns and maxBytes limit a whole trace.
	maxRuns  = 50
	maxBytes = 16 << 20

	noRoomNote = "No picture: the trace has no room for it."
)

// Trace is the record of one replay. It is safe for concurrent use.
type Trace struct {
	// Recipe is the name of the recipe's file.
	Recipe string
	Began  time.Time
	// HasAllPictures is set if each step was photographed, and not only one that failed.
	HasAllPictures bool
	Budget         Budget

	mu sync.Mutex
	// runs are in the order in which they deserve room: failed runs first, and then by row.
	runs    []*Run
	dropped int
}

// Run is the record of one run of the recipe.
type Run struct {
	// Row and Label name the row of data. Row is 0 if the replay has no data.
	Row   int
	Label string
	// Error is why the run has failed, or "".
	Error string
	Took  time.Duration
	Steps []*Step
}

// Step is the record of one step.
type Step struct {
	catalog.StepResult
	// Round says which row of a loop the step was for.
	Round string
	// Began is when the previous step ended. What the page has logged from then until Ended is this step's.
	Began, Ended time.Time
	Page
	Console  []Message
	Requests []Request
	// DroppedBefore counts the steps just before this one that the run has not kept.
	DroppedBefore int
	// DroppedMessages counts the messages that had no room. RequestCount includes the requests that had none.
	DroppedMessages, RequestCount int
}

// Page is what a tab showed after a step.
type Page struct {
	URL string
	// Lines are the lines that went (-), came (+) or changed (~). If IsWhole is set, they are the page's own lines.
	Lines   []string
	IsWhole bool
	// WasRead tells a page that has not changed from one that nobody has read.
	WasRead bool
	// SpansSteps is set if Lines also has the changes of earlier steps, after which the page was not read.
	SpansSteps bool
	Picture    *Picture
	// Note says why the page could not be read, or has no picture.
	Note string
}

// Picture is a JPEG image.
type Picture struct {
	JPEG          []byte
	Width, Height int
	// Lines are the page's lines when the picture was taken, and Hidden the secrets that were known then. Redact uses
	// them up.
	Lines  []string
	Hidden *Secrets
}

// Message is a console message.
type Message struct {
	Level, Text, Stack string
	// Count is how often the message has occurred during its step.
	Count int
}

// Request is a request with its outcome.
type Request struct {
	catalog.Request
	// Response is the start of the body of a response with an error status.
	Response string
}

// HasFailed reports whether the request got no response, or one with an error status.
func (r Request) HasFailed() bool { return r.Error != "" || r.Blocked != "" || r.HTTPStatus >= 400 }

// HasFailed reports whether the run has stopped before its end.
func (r *Run) HasFailed() bool { return r.Error != "" }

// Add appends a step, and makes room for it.
func (r *Run) Add(step *Step) {
	r.Steps = append(r.Steps, step)
	if len(r.Steps) > firstStepsKept+latestStepsKept {
		r.Steps[firstStepsKept+1].DroppedBefore = r.Steps[firstStepsKept].DroppedBefore + 1
		r.Steps = slices.Delete(r.Steps, firstStepsKept, firstStepsKept+1)
	}
	if step.Picture != nil {
		r.dropPictures(r.pictureBytes() - maxRunPictureBytes)
	}
}

// dropPictures drops the oldest pictures, but never the last step's, until it has freed the given number of bytes.
func (r *Run) dropPictures(excess int) {
	for _, step := range r.Steps[:max(0, len(r.Steps)-1)] {
		if excess > 0 && step.Picture != nil {
			excess -= len(step.Picture.JPEG)
			step.Picture = nil
			step.Note = noRoomNote
		}
	}
}

func (r *Run) pictureBytes() (size int) {
	for _, step := range r.Steps {
		if step.Picture != nil {
			size += len(step.Picture.JPEG)
		}
	}
	return size
}

// size estimates the bytes that the run adds to the file.
func (r *Run) size() int {
	const markupPerText = 60
	size := r.pictureBytes() * 4 / 3 // The pictures are in base64.
	r.editTexts(func(text string, _ int) string {
		size += len(text) + markupPerText
		return text
	})
	return size
}

func compareRuns(a, b *Run) int {
	switch {
	case a.HasFailed() == b.HasFailed():
		return a.Row - b.Row
	case a.HasFailed():
		return -1
	}
	return 1
}

// Add completes the record of a run that has ended, and keeps it if there is room. complete is not called for a run
// that is certain to be dropped.
func (t *Trace) Add(run *Run, complete func()) {
	t.mu.Lock()
	hasNoRoom := len(t.runs) == maxRuns && compareRuns(run, t.runs[maxRuns-1]) > 0
	t.mu.Unlock()
	if !hasNoRoom {
		complete()
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if hasNoRoom {
		t.dropped++
		return
	}
	t.runs = append(t.runs, run)
	slices.SortStableFunc(t.runs, compareRuns)
	t.makeRoom()
}

// makeRoom drops, as far as it must: the runs that have passed, then the pictures of the steps before each failure, and
// then the later failed runs. The first run always stays.
func (t *Trace) makeRoom() {
	excess := -maxBytes
	for _, run := range t.runs {
		excess += run.size()
	}
	last := func() *Run { return t.runs[len(t.runs)-1] }
	dropLast := func() {
		excess -= last().size()
		t.runs = slices.Delete(t.runs, len(t.runs)-1, len(t.runs))
		t.dropped++
	}
	for len(t.runs) > maxRuns || (excess > 0 && len(t.runs) > 1 && !last().HasFailed()) {
		dropLast()
	}
	for _, run := range slices.Backward(t.runs) {
		if excess > 0 {
			before := run.size()
			run.dropPictures(excess)
			excess -= before - run.size()
		}
	}
	for excess > 0 && len(t.runs) > 1 {
		dropLast()
	}
}

// IsEmpty reports whether no run has been kept.
func (t *Trace) IsEmpty() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.runs) == 0
}
