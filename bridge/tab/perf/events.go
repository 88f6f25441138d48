package perf

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
)

// event is one event of a trace, in Chromium's Trace Event Format. Times are in microseconds.
type event struct {
	Name     string  `json:"name"`
	Category string  `json:"cat"`
	Phase    string  `json:"ph"`
	Process  int     `json:"pid"`
	Thread   int     `json:"tid"`
	Time     float64 `json:"ts"`
	Duration float64 `json:"dur"`
	// ID links a CPU profile to its chunks.
	ID   any `json:"id"`
	Args struct {
		// Name is the name that a metadata event gives to a thread or a process.
		Name      string    `json:"name"`
		Frame     string    `json:"frame"`
		Data      eventData `json:"data"`
		BeginData struct {
			Frame string `json:"frame"`
		} `json:"beginData"`
	} `json:"args"`

	// raw is the whole event.
	raw json.RawMessage
}

// eventData has the fields that this package reads, of all kinds of event.
type eventData struct {
	frameInfo
	Frames       []frameInfo `json:"frames"`
	Type         string      `json:"type"`
	URL          string      `json:"url"`
	RequestID    string      `json:"requestId"`
	TransferSize int64       `json:"encodedDataLength"`

	// These describe an input event, in milliseconds on its document's clock.
	TimeStamp       float64 `json:"timeStamp"`
	ProcessingStart float64 `json:"processingStart"`
	ProcessingEnd   float64 `json:"processingEnd"`
	Duration        float64 `json:"duration"`

	ScriptID  json.Number `json:"scriptId"`
	ContextID int         `json:"executionContextId"`

	StartTime float64 `json:"startTime"`
	Profile   struct {
		Nodes   []*node `json:"nodes"`
		Samples []int   `json:"samples"`
	} `json:"cpuProfile"`
	TimeDeltas []float64 `json:"timeDeltas"`
}

// frameInfo says where a frame is in the page, and which process draws it.
type frameInfo struct {
	Frame   string `json:"frame"`
	Parent  string `json:"parent"`
	Process int    `json:"processId"`
}

// threadID identifies a thread of one of the browser's processes.
type threadID struct{ process, thread int }

func (e *event) threadID() threadID { return threadID{e.Process, e.Thread} }

func (e *event) end() float64 { return e.Time + e.Duration }

func (e *event) isMetadata() bool { return e.Phase == "M" }

func (e *event) isTask() bool { return e.Name == "RunTask" && e.Phase == "X" }

// frame returns the ID of the frame that the event is about, or "".
func (e *event) frame() string {
	return cmp.Or(e.Args.Data.Frame, e.Args.BeginData.Frame, e.Args.Frame)
}

// parseTrace returns a trace's events in the order of time. An event comes before those that it contains.
func parseTrace(data []byte) ([]*event, error) {
	var file struct {
		Events []json.RawMessage `json:"traceEvents"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("the browser's trace cannot be read: %w", err)
	}
	events := make([]*event, len(file.Events))
	for i, raw := range file.Events {
		events[i] = &event{raw: raw}
		// Some kinds of event use a field's name for another type of value. That field then stays empty.
		_ = json.Unmarshal(raw, events[i])
	}
	slices.SortStableFunc(events, func(a, b *event) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(b.Duration, a.Duration))
	})
	return events, nil
}

// mainThreads returns the threads on which pages run.
func mainThreads(events []*event) map[threadID]bool {
	threads := map[threadID]bool{}
	for _, e := range events {
		if e.isMetadata() && e.Args.Name == "CrRendererMain" {
			threads[e.threadID()] = true
		}
	}
	return threads
}

// task is one turn of a main thread's event loop.
type task struct {
	*event
	// children are the events that begin within the task, at any depth.
	children []*event
}

// tasksByThread returns the tasks of each main thread, in order.
func tasksByThread(events []*event) map[threadID][]*task {
	isMain := mainThreads(events)
	tasks := map[threadID][]*task{}
	for _, e := range events {
		id := e.threadID()
		if !isMain[id] || e.isMetadata() {
			continue
		}
		if earlier := tasks[id]; len(earlier) > 0 && e.Time < earlier[len(earlier)-1].end() {
			latest := earlier[len(earlier)-1]
			latest.children = append(latest.children, e)
		} else if e.isTask() {
			tasks[id] = append(earlier, &task{event: e})
		}
	}
	return tasks
}

// taskAt returns the task that is running at a time, or nil.
func taskAt(tasks []*task, time float64) *task {
	i, _ := slices.BinarySearchFunc(tasks, time, func(t *task, time float64) int { return cmp.Compare(t.end(), time) })
	if i < len(tasks) && tasks[i].Time <= time {
		return tasks[i]
	}
	return nil
}
