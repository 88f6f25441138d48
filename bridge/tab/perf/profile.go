package perf

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
)

// The events of V8's sampling profiler, and the one that lists a script.
const (
	profileEvent = "Profile"
	chunkEvent   = "ProfileChunk"
	scriptEvent  = "ScriptCatchup"
)

// function is a function as the profiler names it. Line and Column count from 0, and are those of its parameters.
type function struct {
	Name     string      `json:"functionName"`
	ScriptID json.Number `json:"scriptId"`
	URL      string      `json:"url"`
	Line     int         `json:"lineNumber"`
	Column   int         `json:"columnNumber"`
}

// isScript reports whether the function is JavaScript, rather than the browser's own code.
func (f function) isScript() bool { return f.ScriptID != "" && f.ScriptID != "0" }

// node is a function together with the calls that have led to it.
type node struct {
	ID       int      `json:"id"`
	Parent   int      `json:"parent,omitempty"`
	Function function `json:"callFrame"`

	caller *node
}

// sample says what a thread was running from one time until the next sample.
type sample struct {
	time, duration float64
	node           *node
}

// profile is the CPU profile of one thread.
type profile struct {
	start   *event
	thread  threadID
	samples []sample

	nodes map[int]*node
	// clock is the time of the sample that was added last.
	clock float64
}

// readProfiles joins the chunks of each profile in a trace.
func readProfiles(events []*event) []*profile {
	var profiles []*profile
	byID := map[string]*profile{}
	for _, e := range events {
		if e.Name != profileEvent && e.Name != chunkEvent {
			continue
		}
		key := fmt.Sprint(e.Process, "/", e.ID)
		if e.Name == profileEvent {
			byID[key] = &profile{start: e, thread: e.threadID(), nodes: map[int]*node{}, clock: e.Args.Data.StartTime}
			profiles = append(profiles, byID[key])
		} else if p := byID[key]; p != nil {
			p.addChunk(&e.Args.Data)
		}
	}
	for _, p := range profiles {
		// The profiler may deliver samples out of order.
		slices.SortStableFunc(p.samples, func(a, b sample) int { return cmp.Compare(a.time, b.time) })
		for i := 1; i < len(p.samples); i++ {
			p.samples[i-1].duration = p.samples[i].time - p.samples[i-1].time
		}
	}
	return profiles
}

func (p *profile) addChunk(chunk *eventData) {
	for _, added := range chunk.Profile.Nodes {
		added.caller = p.nodes[added.Parent]
		p.nodes[added.ID] = added
	}
	for i, id := range chunk.Profile.Samples[:min(len(chunk.Profile.Samples), len(chunk.TimeDeltas))] {
		p.clock += chunk.TimeDeltas[i]
		p.samples = append(p.samples, sample{time: p.clock, node: p.nodes[id]})
	}
}

// between returns the samples that overlap a span of time, cut to that span.
func between(samples []sample, from, to float64) []sample {
	first, _ := slices.BinarySearchFunc(samples, from, func(s sample, from float64) int {
		return cmp.Compare(s.time+s.duration, from)
	})
	var within []sample
	for _, s := range samples[first:] {
		if s.time >= to {
			break
		}
		start := max(s.time, from)
		within = append(within, sample{time: start, duration: min(s.time+s.duration, to) - start, node: s.node})
	}
	return within
}
