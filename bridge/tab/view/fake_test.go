package view

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/page/pagetest"
	"gateway/libs/problem"
)

const (
	mainFrame = pagetest.MainFrame
	shop      = "https://shop.example/"
)

// fakePage is a tab whose page script gives the units that a test has set. In a unit, "[@7 " starts a mark with ref 7.
type fakePage struct {
	*pagetest.Browser
	reader *Reader
	top    *page.Doc
	// units holds the units of each frame.
	units map[string][]string
	// scrolledTo is the index of the main frame's first unit on screen.
	scrolledTo int
	gate       string
	// readFrom is the index at which each frame's latest reading began.
	readFrom map[string]int
}

// newFakePage returns a page whose main frame has the units.
func newFakePage(t *testing.T, units ...string) *fakePage {
	b := pagetest.New(t)
	p := &fakePage{
		Browser:  b,
		reader:   &Reader{Tab: b.Tab},
		top:      b.Navigate(shop),
		units:    map[string][]string{mainFrame: units},
		readFrom: map[string]int{},
	}
	b.Script("facts", func(string, []json.RawMessage) any { return page.Facts{URL: shop, Title: "Shop"} })
	b.Script("view", p.view)
	b.Script("snapshot", p.view)
	// A pin is the index of its unit plus 1.
	b.Script("pin", func(frame string, args []json.RawMessage) any {
		return p.readFrom[frame] + decode[int](args[0]) + 1
	})
	return p
}

func (p *fakePage) view(frame string, args []json.RawMessage) any {
	request := decode[viewRequest](args[0])
	units := p.units[frame]
	reply := docView{Gate: p.gate}
	if p.scrolledTo > 0 && (request.FromScroll || request.Pin > 0) {
		units = slices.Concat(units[p.scrolledTo:], []string{wrapUnit}, units[:p.scrolledTo])
		reply.StartsMidPage = true
	}
	p.readFrom[frame] = max(0, request.Pin-1)
	reply.Units = pagetest.ScriptText(strings.Join(units[p.readFrom[frame]:], unitSeparator))
	return reply
}

// addFrame adds a frame with the units to the main frame. The main frame's units must have its framePlaceholder.
func (p *fakePage) addFrame(id string, units ...string) *page.Doc {
	p.units[id] = units
	return p.AddFrame(id, mainFrame, shop+id)
}

func framePlaceholder(id, mark string) string {
	return strings.Join([]string{"", id, "0", mark}, frameSeparator)
}

// lines returns lines of the top document. Texts are separated by "|".
func (p *fakePage) lines(texts string) []Line {
	var lines []Line
	for text := range strings.SplitSeq(pagetest.ScriptText(texts), "|") {
		lines = append(lines, Line{Doc: p.top, Text: text})
	}
	return lines
}

func decode[T any](data json.RawMessage) T {
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		panic(err)
	}
	return value
}

// codeOf returns an error's code, or "" for nil.
func codeOf(err error) problem.Code {
	if err == nil {
		return ""
	}
	return problem.From(err).Code
}
