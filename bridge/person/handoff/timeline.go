package handoff

import (
	"bytes"
	"encoding/json"
	"image"
	"image/jpeg"
	"maps"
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
	// maxEventsPerList limits each list that the HUD shows: a session's calls and notices, and its decisions.
	maxEventsPerList = 200
	maxEvents        = 2000
	maxArgsBytes     = 2000
	maxTextBytes     = 16_000

	thumbnailWidth     = 240
	maxThumbnailHeight = 4 * thumbnailWidth
)

// The kinds of Event.
const (
	// Call is an agent's tool call.
	Call = "call"
	// Decision is a choice that the person or a model has made.
	Decision = "decision"
	// Notice is a message from an agent to the person.
	Notice = "notice"
)

// Event is one entry in the timeline.
type Event struct {
	ID       int    `json:"id"`
	Kind     string `json:"kind"`
	Session  string `json:"session"`
	Isolated bool   `json:"isolated"`
	// Name is the tool's name for a call, and a short title for other events.
	Name string `json:"name"`
	// Tab is the ID of the tab that a page tool has used.
	Tab string `json:"tab,omitempty"`
	// Detail is the JSON arguments for a call, and a description for other events.
	Detail string `json:"asked"`
	// Text is the start of a call's reply.
	Text string `json:"text"`
	// At is when the event began, in Unix milliseconds.
	At int64 `json:"at"`
	// Millis is a call's duration. It is nil while the call is running.
	Millis *int64         `json:"millis"`
	Error  *problem.Error `json:"error,omitempty"`
	// QuotesPage is set if Text is a page's content.
	QuotesPage bool   `json:"read"`
	Thumbnail  []byte `json:"thumbnail,omitempty"`

	// version is the timeline's version at the event's last change.
	version int
}

// Timeline keeps the latest events in memory, for the HUD. Its zero value is ready, and it is safe for concurrent use.
type Timeline struct {
	mu     sync.Mutex
	events []*Event
	// lengths counts the events of each list.
	lengths map[eventList]int
	// version counts the changes to all events.
	version int
	// makingThumbnail is set while a thumbnail is being made. Calls that end meanwhile get no thumbnail.
	makingThumbnail atomic.Bool
}

// update runs change under the lock, and marks event as changed.
func (t *Timeline) update(event *Event, change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	t.version++
	event.version = t.version
}

// Add appends an event, and drops an old one if the timeline is full.
func (t *Timeline) Add(kind string, s *session.Session, name, detail string) *Event {
	event := &Event{
		Kind:     kind,
		Session:  s.Name,
		Isolated: s.Caller.Isolated,
		Name:     name,
		Detail:   detail,
		At:       time.Now().UnixMilli(),
	}
	t.update(event, func() {
		event.ID = t.version + 1
		t.events = append(t.events, event)
		t.makeRoom(event.list())
	})
	return event
}

// eventList identifies the list in which the HUD shows an event.
type eventList struct {
	session              string
	isolated, isDecision bool
}

func (e *Event) list() eventList {
	return eventList{session: e.Session, isolated: e.Isolated, isDecision: e.Kind == Decision}
}

// makeRoom counts an event that was added to a list. If there are then too many, it drops the oldest event of the
// longest list, so that a busy session cannot empty another's timeline. The caller holds t.mu.
func (t *Timeline) makeRoom(grown eventList) {
	if t.lengths == nil {
		t.lengths = map[eventList]int{}
	}
	t.lengths[grown]++
	if t.lengths[grown] <= maxEventsPerList && len(t.events) <= maxEvents {
		return
	}
	longest := slices.Max(slices.Collect(maps.Values(t.lengths)))
	oldest := slices.IndexFunc(t.events, func(event *Event) bool { return t.lengths[event.list()] == longest })
	shortened := t.events[oldest].list()
	t.events = slices.Delete(t.events, oldest, oldest+1)
	t.lengths[shortened]--
	if t.lengths[shortened] == 0 {
		delete(t.lengths, shortened)
	}
}

// BeginCall adds the event of a tool call. Long arguments are replaced by their size.
func (t *Timeline) BeginCall(s *session.Session, tool string, args []byte) *Event {
	if len(args) > maxArgsBytes {
		args = []byte(`{"arguments": "` + textfmt.Size(int64(len(args))) + `"}`)
	}
	return t.Add(Call, s, tool, string(args))
}

// NoteTab records which tab a call has used.
func (t *Timeline) NoteTab(event *Event, tabID string) {
	t.update(event, func() { event.Tab = tabID })
}

// EndCall records a call's outcome. If tab is not nil, a thumbnail of the tab is added in the background.
func (t *Timeline) EndCall(event *Event, result catalog.Result, text string, failure error, tab *session.Tab) {
	t.update(event, func() {
		event.Millis = new(time.Now().UnixMilli() - event.At)
		// Clone lets the rest of a long reply be freed.
		event.Text = strings.Clone(text[:min(len(text), maxTextBytes)])
		event.QuotesPage = catalog.HasContent(result)
		if failure != nil {
			event.Error = problem.From(failure)
		}
	})
	if tab == nil || !t.makingThumbnail.CompareAndSwap(false, true) {
		return
	}
	panics.Go("making a thumbnail", func() {
		defer t.makingThumbnail.Store(false)
		picture := thumbnail(tab)
		t.update(event, func() { event.Thumbnail = picture })
	})
}

// thumbnail returns a small JPEG of a tab, or nil if the tab sends no frame in time.
func thumbnail(tab *session.Tab) []byte {
	const frameTimeout = 100 * time.Millisecond
	viewer := tab.Screencast.Watch()
	defer viewer.Close()
	// Skip the first frame, which may have been drawn before the call ended.
	viewer.Current(frameTimeout)
	frame, err := jpeg.Decode(bytes.NewReader(viewer.Current(frameTimeout).JPEG))
	if err != nil {
		return nil
	}
	height := min(thumbnailWidth*frame.Bounds().Dy()/frame.Bounds().Dx(), maxThumbnailHeight) + 1
	small := image.NewRGBA(image.Rect(0, 0, thumbnailWidth, height))
	draw.ApproxBiLinear.Scale(small, small.Rect, frame, frame.Bounds(), draw.Src, nil)
	var out bytes.Buffer
	_ = jpeg.Encode(&out, small, nil) // Writing to memory cannot fail.
	return out.Bytes()
}

// Since returns copies of the events that have changed after a version, and the current version. Arguments that may
// hold a password are redacted.
func (t *Timeline) Since(version int) (changed []Event, current int) {
	t.mu.Lock()
	for _, event := range t.events {
		if event.version > version {
			changed = append(changed, *event)
		}
	}
	current = t.version
	t.mu.Unlock()
	for i, event := range changed {
		if event.Kind == Call {
			changed[i].Detail = redactArgs(event.Detail)
		}
	}
	return changed, current
}

// sensitiveArg matches the names of arguments that may hold a password. They are redacted by name, because text is not
// known to be a password until it has been typed into a password field.
var sensitiveArg = regexp.MustCompile(`(?i)^(?:text|password|value|content|input|fields|cookies|headers|items|` +
	`vars?|variables|values|context|goal|task|message)$`)

// redactArgs replaces the sensitive arguments in a JSON document by "…". It returns "" for invalid JSON. The person
// loses little: the call's reply says what was entered, unless that was secret.
func redactArgs(args string) string {
	var value any
	if json.Unmarshal([]byte(args), &value) != nil {
		return ""
	}
	data, _ := json.Marshal(redactValue(value)) // A decoded value always encodes.
	return string(data)
}

func redactValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			if sensitiveArg.MatchString(key) {
				value[key] = "…"
			} else {
				value[key] = redactValue(member)
			}
		}
	case []any:
		for i, item := range value {
			value[i] = redactValue(item)
		}
	case string:
		// Some clients send an object or an array as JSON inside a string.
		isContainer := strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[")
		if isContainer && json.Valid([]byte(value)) {
			return redactArgs(value)
		}
	}
	return value
}
