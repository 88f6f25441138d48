package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tiktoken-go/tokenizer"
)

// The labels of a trial's measurements. A label with %s is a format that takes a document's label.
const (
	coldStartRow   = "cold start to first view, ms"
	trivialCallRow = "trivial call, ms"
	formRow        = "ten-field form, ms"
	watchedFormRow = "the same with listeners for keys and input, ms"
	clickRow       = "click to its effect, ms"
	fetchClickRow  = "the same after a 200 ms fetch, ms"
	appClickRow    = "click to its effect in Ant Design, ms"
	fetchViewsRow  = "views read for that"
	ownMemoryRow   = "own memory after all pages, MiB"
	navigateRow    = "navigate, %s, ms"
	wholeViewRow   = "whole view, %s, ms"
	viewBytesRow   = "whole view, %s, bytes"
	viewTokensRow  = "whole view, %s, tokens"
	defaultViewRow = "default view, %s, ms"
)

const (
	trivialCallsPerTrial = 9
	clicksPerTrial       = 5
	// maxViewsPerClick is how many views are read before a click is taken to have had no effect.
	maxViewsPerClick = 1000
	// submitTimeout is how long the site waits for a submitted form.
	submitTimeout = 5 * time.Second
	// warmUpTime is the pause after starting a browser, which stays busy for a moment.
	warmUpTime = time.Second
)

// trial is one tool's run through the race's measurements. It checks that the tool has really done each piece of work.
type trial struct {
	*runner
	samples
	tool  tool
	site  *site
	codec tokenizer.Codec
}

// measureAll starts a tool, takes every measurement, and stops the tool. hasDefaultView is true for a tool whose
// default view is shorter than the whole page.
func (t *trial) measureAll(start func(*runner) tool, hasDefaultView bool) {
	var view string
	t.add(coldStartRow, timed(func() {
		t.tool = start(t.runner)
		t.tool.open(t.site.URL + "/form")
		view = t.tool.view(false)
	}))
	defer t.tool.stop()
	time.Sleep(warmUpTime)
	for range trivialCallsPerTrial {
		t.add(trivialCallRow, timed(func() { t.tool.tabs() }))
	}
	t.timeForm(view, formRow)
	t.tool.open(t.site.URL + "/form/watched")
	t.timeForm(t.tool.view(false), watchedFormRow)
	t.tool.open(t.site.URL + "/buttons")
	t.timeClicks("Now", clickRow)
	t.timeClicks("Fetched", fetchClickRow)
	t.openDrawn(antDesign)
	t.timeClicks("Now", appClickRow)
	for _, d := range documents {
		t.measureDocument(d, hasDefaultView)
	}
	own, _ := processTree(t.tool.pids())
	t.add(ownMemoryRow, residentMiB(own))
}

// formMarks finds the form's fields and its submit button in a tool's view.
func formMarks(t tool, view string) (fields []string, button string) {
	for _, field := range formFields {
		fields = append(fields, t.mark(view, field.role, field.label))
	}
	return fields, t.mark(view, "button", "Book")
}

// timeForm times filling in and submitting the form in view, until the site has received the values.
func (t *trial) timeForm(view, row string) {
	marks, button := formMarks(t.tool, view)
	var got, want []string
	t.add(row, timed(func() {
		t.tool.submit(marks, button)
		if t.err != nil {
			return
		}
		select {
		case got = <-t.site.submitted:
		case <-time.After(submitTimeout):
		}
	}))
	for _, field := range formFields {
		want = append(want, field.value)
	}
	t.check(slices.Equal(got, want), "the form sent %q", got)
}

// timeClicks clicks a button whose name counts its clicks. Each click is timed until a view shows the new count.
func (t *trial) timeClicks(label, row string) {
	view := t.tool.view(false)
	for count := range clicksPerTrial {
		mark := t.tool.mark(view, "button", fmt.Sprint(label, " ", count))
		nextName := fmt.Sprint(label, " ", count+1)
		views := 1
		t.add(row, timed(func() {
			view = t.tool.click(mark)
			for t.err == nil && !strings.Contains(view, nextName) {
				view = t.tool.view(false)
				t.check(views < maxViewsPerClick, "the click on %s had no effect", label)
				views++
			}
		}))
		if row == fetchClickRow {
			t.add(fetchViewsRow, float64(views))
		}
	}
}

// openDrawn opens a document, and waits until its scripts have drawn all of it. The peers do not wait for that.
func (t *trial) openDrawn(d document) {
	t.tool.open(t.site.URL + d.path)
	for views := 0; t.err == nil && !strings.Contains(t.tool.view(true), d.endText); views++ {
		t.check(views < maxViewsPerClick, "%s is never drawn", d.label)
	}
}

// measureDocument measures navigating to a document, and the time and size of its views.
func (t *trial) measureDocument(d document, hasDefaultView bool) {
	// Unloading the previous page must not count against this document.
	t.tool.open("about:blank")
	t.add(d.row(navigateRow), timed(func() { t.tool.open(t.site.URL + d.path) }))
	if d == antDesign {
		// No tool's view is to include the app's own first rendering.
		time.Sleep(warmUpTime)
	}
	var view string
	t.add(d.row(wholeViewRow), timed(func() { view = t.tool.view(true) }))
	lastQuarter := view[len(view)*3/4:]
	t.check(strings.Contains(lastQuarter, d.endText), "the view of %s does not reach its end", d.label)
	t.add(d.row(viewBytesRow), float64(len(view)))
	// Tokens are counted in the first round only.
	if len(t.samples[d.row(viewTokensRow)]) == 0 {
		tokens, err := t.codec.Count(view)
		t.checkError(err)
		t.add(d.row(viewTokensRow), float64(tokens))
	}
	if hasDefaultView {
		t.tool.open("about:blank")
		t.tool.open(t.site.URL + d.path)
		t.add(d.row(defaultViewRow), timed(func() { t.tool.view(false) }))
	}
}
