package perf

import (
	"encoding/json"
	"slices"
)

// This file takes other tabs out of a trace. The browser records its own process, which serves every tab, and whole
// renderer processes, which tabs of the same site may share.

// frameTreeEvents are the events in which the browser's process describes the frames of the traced tab.
var frameTreeEvents = []string{"FrameCommittedInBrowser", "ProcessReadyInBrowser", "FrameDeletedInBrowser"}

const traceStartEvent = "TracingStartedInBrowser"

// scope tells a tab's events from the rest.
type scope struct {
	frames    map[string]bool
	processes map[int]bool
	requests  map[string]bool
	// sharedProcesses are those of the tab's processes in which another tab has done something.
	sharedProcesses map[int]bool
	// ownTasks holds, for each main thread, the tasks that name a frame of the tab and no other frame.
	ownTasks map[threadID][]*task
}

// keepTab returns the events of the tab with the given frames, the main one first, and their descendants. Of a shared
// process, it keeps only what is known to be the tab's.
func keepTab(events []*event, frames []string) []*event {
	s := newScope(events, frames)
	var kept []*event
	for _, e := range events {
		if s.includes(e) {
			kept = append(kept, e)
		}
	}
	for _, p := range readProfiles(events) {
		if s.sharedProcesses[p.thread.process] && len(s.ownTasks[p.thread]) > 0 {
			kept = append(kept, p.limitedTo(s.ownTasks[p.thread])...)
		}
	}
	return withStartEvent(kept, frames[0])
}

// withStartEvent adds the event from which DevTools learns the main frame, if the browser has left it out.
func withStartEvent(events []*event, mainFrame string) []*event {
	inMainFrame := slices.IndexFunc(events, func(e *event) bool { return e.frame() == mainFrame })
	if inMainFrame < 0 || slices.ContainsFunc(events, func(e *event) bool { return e.Name == traceStartEvent }) {
		return events
	}
	first := events[slices.IndexFunc(events, func(e *event) bool { return !e.isMetadata() })]
	frame := object{
		"frame": mainFrame, "processId": events[inMainFrame].Process, "url": "", "name": "",
		"isOutermostMainFrame": true, "isInPrimaryMainFrame": true,
	}
	return slices.Insert(events, 0, newEvent(object{
		"name": traceStartEvent, "cat": "disabled-by-default-devtools.timeline", "ph": "I", "s": "t",
		"pid": 0, "tid": 0, "ts": first.Time,
		"args": object{"data": object{"frames": []object{frame}, "persistentIds": true}},
	}))
}

type object = map[string]any

// newEvent returns the event with the given JSON fields.
func newEvent(fields object) *event {
	raw, _ := json.Marshal(fields) // Texts and finite numbers can always be encoded.
	made := &event{raw: raw}
	_ = json.Unmarshal(raw, made) // It has just been encoded.
	return made
}

func newScope(events []*event, frames []string) *scope {
	s := &scope{
		frames:          map[string]bool{},
		processes:       map[int]bool{},
		requests:        map[string]bool{},
		sharedProcesses: map[int]bool{},
		ownTasks:        map[threadID][]*task{},
	}
	for _, frame := range frames {
		s.frames[frame] = true
	}
	for _, e := range events {
		// A frame is always named after its parent.
		for _, info := range append(slices.Clip(e.Args.Data.Frames), e.Args.Data.frameInfo) {
			if info.Frame != "" && s.frames[info.Parent] {
				s.frames[info.Frame] = true
			}
			if s.frames[info.Frame] && info.Process != 0 {
				s.processes[info.Process] = true
			}
		}
	}
	// An extension is not given the events of the browser's process, so a renderer's own events count too.
	isMain := mainThreads(events)
	for _, e := range events {
		if s.isOwn(e) && isMain[e.threadID()] {
			s.processes[e.Process] = true
		}
	}
	for _, e := range events {
		if s.isForeign(e) {
			s.sharedProcesses[e.Process] = s.processes[e.Process]
		} else if s.isOwn(e) && e.Args.Data.RequestID != "" {
			s.requests[e.Args.Data.RequestID] = true
		}
	}
	for thread, tasks := range tasksByThread(events) {
		s.ownTasks[thread] = slices.DeleteFunc(tasks, func(t *task) bool {
			return !slices.ContainsFunc(t.children, s.isOwn) || slices.ContainsFunc(t.children, s.isForeign)
		})
	}
	return s
}

func (s *scope) isOwn(e *event) bool { return s.frames[e.frame()] }

// isForeign reports whether an event names a frame of another tab. A few events name a frame by a number or an address
// instead of its ID, and those say nothing.
func (s *scope) isForeign(e *event) bool {
	const frameIDLength = 32
	return len(e.frame()) == frameIDLength && !s.isOwn(e)
}

func (s *scope) includes(e *event) bool {
	switch {
	case e.isMetadata():
		// The other kinds of metadata include the titles of a process's tabs.
		return e.Name == "thread_name" || e.Name == "process_name"
	case e.Name == traceStartEvent:
		return slices.ContainsFunc(e.Args.Data.Frames, func(info frameInfo) bool { return s.frames[info.Frame] })
	case s.requests[e.Args.Data.RequestID]:
		return true
	case !s.processes[e.Process]:
		return s.isOwn(e) && slices.Contains(frameTreeEvents, e.Name)
	case !s.sharedProcesses[e.Process]:
		return true
	case e.Name == profileEvent || e.Name == chunkEvent || s.isForeign(e):
		return false
	case e.Name == scriptEvent:
		// The list of scripts covers the whole process. readThreads needs it, and the saved trace leaves it out.
		return true
	}
	return s.isOwn(e) || taskAt(s.ownTasks[e.threadID()], e.Time) != nil
}

// limitedTo returns events for a profile that has only the samples within the given tasks, and only their functions.
func (p *profile) limitedTo(tasks []*task) []*event {
	root := &node{ID: 1, Function: function{Name: "(root)"}}
	idle := &node{ID: 2, Parent: root.ID, Function: function{Name: "(idle)"}}
	nodes := []*node{root, idle}
	copies := map[*node]*node{}
	var copyOf func(*node) *node
	copyOf = func(original *node) *node {
		if original == nil || original.caller == nil {
			return root
		}
		if copies[original] == nil {
			parent := copyOf(original.caller)
			copies[original] = &node{ID: len(nodes) + 1, Parent: parent.ID, Function: original.Function}
			nodes = append(nodes, copies[original])
		}
		return copies[original]
	}
	var ids []int
	var deltas []float64
	previous := p.start.Args.Data.StartTime
	for _, s := range p.samples {
		sampled := idle
		if taskAt(tasks, s.time) != nil {
			sampled = copyOf(s.node)
		}
		ids = append(ids, sampled.ID)
		deltas = append(deltas, s.time-previous)
		previous = s.time
	}
	chunk := newEvent(object{
		"name": chunkEvent, "cat": "disabled-by-default-v8.cpu_profiler", "ph": "P", "id": p.start.ID,
		"pid": p.thread.process, "tid": p.thread.thread, "ts": previous,
		"args": object{"data": object{"cpuProfile": object{"nodes": nodes, "samples": ids}, "timeDeltas": deltas}},
	})
	return []*event{p.start, chunk}
}
