package playwright

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// This file writes what must follow from a step: its "then", and the dialogs that it opens.

// writeWithOutcome writes a step between the statements that listen for its outcome and the assertions about it.
func (e *exporter) writeWithOutcome(c *call) {
	chain := append([]*call{c}, c.dialogs...)
	if len(chain) == 1 && c.then() == (catalog.Then{State: c.then().State}) {
		c.write()
		return
	}
	// A dialog that no step answers must not keep the page waiting.
	if last := chain[len(chain)-1]; last.then().Event == catalog.DialogEvent {
		chain = append(chain, &call{step: last.step, action: &catalog.Step{Accept: new(false)}})
	}

	e.writeLine("")
	needsWatching := func(each *call) bool { return each.watchesPage(chain) }
	if slices.ContainsFunc(chain, needsWatching) {
		e.writeWatch(c)
	}
	var assertions []string
	for i, each := range chain {
		if i+1 < len(chain) {
			assertions = append(assertions, e.listenForDialog(chain[i+1], each.then().Says))
		}
		assertions = append(assertions, e.listenForEvent(each.then().Event)...)
	}
	c.write()
	for _, each := range chain {
		assertions = append(assertions, e.pageAssertions(each, chain)...)
	}
	for _, assertion := range assertions {
		e.writeLine("%s", assertion)
	}
	e.writeLine("")
}

func (c *call) then() catalog.Then {
	if c.action == nil || c.action.Then == nil {
		return catalog.Then{}
	}
	return *c.action.Then
}

// watchesPage reports whether a step's checks compare the page with what it was. The words that a step expects are
// those of a dialog if the chain has another step after it.
func (c *call) watchesPage(chain []*call) bool {
	then := c.then()
	saysOnPage := then.Says != "" && c == chain[len(chain)-1]
	return saysOnPage || then.Path != "" || then.NoAlert || then.Event == catalog.ChangeEvent
}

// writeWatch starts to watch the page once the step's target is there, so that its arrival does not count as a change.
func (e *exporter) writeWatch(c *call) {
	e.declare("let changes;")
	if c.target != "" {
		name := e.names.fresh(e.texts.withoutMarkers(c.action.Name), cmp.Or(c.action.Role, "control"))
		e.writeLine("const %s = %s;", name, c.target)
		c.target = name
	}
	e.writeLine("changes = await watchChanges(%s);", arguments("page", c.target))
}

// listenForDialog prepares the answer to a dialog, and returns the assertion that the dialog has opened.
func (e *exporter) listenForDialog(answer *call, says string) string {
	name := e.names.fresh("dialog", "")
	options := []string{fmt.Sprintf("accept: %t", *answer.action.Accept)}
	if text := answer.action.Text; text != nil {
		options = append(options, "text: "+e.texts.string(*text))
	}
	e.writeLine("const %s = answerDialog(page, %s);", name, object(options...))
	switch {
	case says != "":
		return fmt.Sprintf("await expect.poll(%s.message).toMatch(saying(%s));", name, e.texts.string(says))
	case answer.step.Optional:
		return fmt.Sprintf("await %s.giveUpSoon();", name)
	}
	return fmt.Sprintf("await expect.poll(%s.hasOpened).toBe(true);", name)
}

// listenForEvent counts the downloads or tabs before a step, and returns the assertions that there is another.
func (e *exporter) listenForEvent(event string) []string {
	list := ""
	switch event {
	case "download":
		list = e.downloads()
	case "tab":
		list = e.tabs()
	default:
		return nil
	}
	count := e.names.fresh(list, "before")
	e.writeLine("const %s = %s.length;", count, list)
	assertions := []string{fmt.Sprintf("await expect.poll(() => %s.length).toBeGreaterThan(%s);", list, count)}
	if event == "download" {
		assertions = append(assertions, "expect(await downloads.at(-1)?.failure()).toBeNull();")
	}
	return assertions
}

// tabs declares the list of the test's tabs, and returns its identifier. So does downloads for the downloads.
func (e *exporter) tabs() string {
	e.declare("const tabs = trackTabs(page);")
	return "tabs"
}

func (e *exporter) downloads() string {
	e.declare("const downloads = trackDownloads(page);")
	return "downloads"
}

func (e *exporter) pageAssertions(c *call, chain []*call) (assertions []string) {
	if !c.watchesPage(chain) {
		return nil
	}
	then := c.then()
	wait := ""
	if c.action.WaitMs != nil {
		wait = object("timeout: " + e.texts.integer(*c.action.WaitMs))
	}
	add := func(format string, args ...any) { assertions = append(assertions, fmt.Sprintf(format, args...)) }
	if then.Path != "" {
		add("await expect(page).toHaveURL(%s);", arguments("withPath("+e.texts.string(then.Path)+")", wait))
	}
	if then.Says != "" && c == chain[len(chain)-1] {
		const format = "await expect.poll(%s).toContainEqual(expect.stringMatching(saying(%s)));"
		add(format, arguments("changes.newLines", wait), e.texts.string(then.Says))
	}
	if then.Event == catalog.ChangeEvent {
		add("await expect.poll(%s).toBe(true);", arguments("changes.happened", wait))
	}
	var faults []string
	if then.Says == "" {
		faults = append(faults, `"http"`)
	}
	if then.NoAlert {
		faults = append(faults, `"alert"`)
	}
	if then.NoAlert || then.Event == catalog.ChangeEvent {
		faults = append(faults, `"error"`)
	}
	if len(faults) > 0 {
		add("expect(await changes.faults(%s)).toEqual([]);", strings.Join(faults, ", "))
	}
	return assertions
}
