package handoff

import (
	"bytes"
	"encoding/json"
	"image"
	"image/jpeg"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/image/draw"

	"gateway/bridge/internal/panics"
	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	eventsKept, longestArgs, longestText = 200, 2000, 16_000
	thumbnailWidth                       = 240
)

// The kinds of Event.
const (
	Call = "call"
	// Decision is something that the person or a model has decided.
	Decision = "decision"
	Notice   = "notice"
)

// Event is a line of the timeline. It is only in memory.
type Event struct {
	ID       int    `json:"id"`
	Kind     string `json:"kind"`
	Session  string `json:"session"`
	Isolated bool   `json:"isolated"`
	Name     string `json:"name"`
	// Tab is the tab that a page tool has used.
	Tab   string `json:"tab,omitempty"`
	Asked string `json:"asked"`
	Text  string `json:"text"`
	At    int64  `json:"at"`
	// Millis is nil while a call is going on.
	Millis *int64         `json:"millis"`
	Error  *problem.Error `json:"error,omitempty"`
	// Read is set if its text is a page's.
	Read      bool   `json:"read"`
	Thumbnail []byte `json:"thumbnail,omitempty"`

	version int
}

// Timeline keeps the latest events.
type Timeline struct {
	mu      sync.Mutex
	events  []*Event
	version int
	// picturing is set while a thumbnail is being made. Calls that end meanwhile get none.
	picturing atomic.Bool
}

func (t *Timeline) update(event *Event, change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	t.version++
	event.version = t.version
}

// Add records the beginning of something.
func (t *Timeline) Add(kind string, s *session.Session, name, asked string) *Event {
	event := &Event{
		Kind:     kind,
		Session:  s.Name,
		Isolated: s.Caller.Isolated,
		Name:     name,
		Asked:    asked,
		At:       time.Now().UnixMilli(),
	}
	t.update(event, func() {
		event.ID = t.version + 1
		t.events = append(t.events[max(0, len(t.events)+1-eventsKept):], event)
	})
	return event
}

// BeginCall records a call.
func (t *Timeline) BeginCall(s *session.Session, tool string, args []byte) *Event {
	if len(args) > longestArgs {
		args = []byte(`{"arguments": "` + textfmt.Size(int64(len(args))) + `"}`)
	}
	return t.Add(Call, s, tool, string(args))
}

// NoteTab records which tab a call has used.
func (t *Timeline) NoteTab(event *Event, tabID string) {
	t.update(event, func() { event.Tab = tabID })
}

// EndCall records its outcome, and if given a tab what that then looks like.
func (t *Timeline) EndCall(event *Event, result catalog.Result, text string, failure error, tab *session.Tab) {
	t.update(event, func() {
		event.Millis, event.Text, event.Read = new(
			time.Now().UnixMilli()-event.At,
		), strings.Clone(
			text[:min(len(text), longestText)],
		), catalog.IsReading(
			result,
		)
		if failure != nil {
			event.Error = problem.From(failure)
		}
	})
	if tab != nil && t.picturing.CompareAndSwap(false, true) {
		go func() {
			defer panics.Log("making a thumbnail")
			defer t.picturing.Store(false)
			picture := thumbnail(tab)
			t.update(event, func() { event.Thumbnail = picture })
		}()
	}
}

func thumbnail(tab *session.Tab) []byte {
	viewer := tab.Cast.Watch()
	defer viewer.Close()
	// The first may have been on its way before the call ended.
	viewer.Now(100 * time.Millisecond)
	whole, err := jpeg.Decode(bytes.NewReader(viewer.Now(100 * time.Millisecond).JPEG))
	if err != nil {
		return nil
	}
	small := image.NewRGBA(
		image.Rect(
			0,
			0,
			thumbnailWidth,
			min(thumbnailWidth*whole.Bounds().Dy()/whole.Bounds().Dx(), 4*thumbnailWidth)+1,
		),
	)
	draw.ApproxBiLinear.Scale(small, small.Rect, whole, whole.Bounds(), draw.Src, nil)
	var out bytes.Buffer
	_ = jpeg.Encode(&out, small, nil) // Writing to memory cannot fail.
	return out.Bytes()
}

// Since returns the events that have changed since a version, and the present one.
func (t *Timeline) Since(version int) (changed []Event, now int) {
	t.mu.Lock()
	for _, event := range t.events {
		if event.version > version {
			changed = append(changed, *event)
		}
	}
	now = t.version
	t.mu.Unlock()
	for i, event := range changed {
		if event.Kind == Call {
			changed[i].Asked = withoutEntries(event.Asked)
		}
	}
	return changed, now
}

// entered names the arguments that may hold a password, which is not known as one before it has been typed.
var entered = regexp.MustCompile(
	`(?i)^(?:text|password|value|content|input|fields|cookies|headers|items|vars?|variables|values|context|goal|task|message)$`,
)

// withoutEntries writes arguments with those left out. The reply says what was entered, unless that was secret.
func withoutEntries(args string) string {
	var value any
	if json.Unmarshal([]byte(args), &value) != nil {
		return ""
	}
	var hide func(any) any
	hide = func(value any) any {
		switch inner := value.(type) {
		case map[string]any:
			for key := range inner {
				inner[key] = hide(inner[key])
				if entered.MatchString(key) {
					inner[key] = "…"
				}
			}
		case []any:
			for i := range inner {
				inner[i] = hide(inner[i])
			}
		case string:
			// Some clients send arguments as JSON in a string.
			if slices.Contains([]string{"{", "["}, inner[:min(len(inner), 1)]) && json.Valid([]byte(inner)) {
				return withoutEntries(inner)
			}
		}
		return value
	}
	data, _ := json.Marshal(hide(value)) // It has come from JSON.
	return string(data)
}
