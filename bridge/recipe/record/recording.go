// Package record keeps a session's successful steps, with their targets by meaning, until they are saved as a recipe.
package record

import (
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"

	"gateway/libs/catalog"
)

// MaxSteps is how many of the latest steps are kept.
const MaxSteps = 1000

// Step is an action, or a call of another tool.
type Step struct {
	// Act is set for an action. Its Then has the path as it was.
	Act *catalog.Step
	// Secret is set if it has typed a password, which is then not in it.
	Secret bool
	Tool   *catalog.Entry
	Args   json.RawMessage
	// At stands for the mark that was among the arguments.
	At *catalog.Target
	// Tab and URL are where it was done, and Opened the tabs that have come of it.
	Tab, URL string
	Opened   []string
	// LeftOut is set for an omission, which has nothing else. It says what was done, and why that is no step.
	LeftOut string
}

// Recording is safe for concurrent use. It is only in memory.
type Recording struct {
	// IncludesPerson is set while what the person does is added too.
	IncludesPerson atomic.Bool

	mu      sync.Mutex
	steps   []*Step
	dropped int
}

// Add appends steps.
func (t *Recording) Add(steps ...*Step) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.steps = append(t.steps, steps...)
	if over := len(t.steps) - MaxSteps; over > 0 {
		t.steps = slices.Delete(t.steps, 0, over)
		t.dropped = t.dropped + over
	}
}

// amend changes a step if it is still the last, and reports whether it was. The change must replace what it alters.
func (t *Recording) amend(step *Step, change func(*catalog.Step)) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if step == nil || len(t.steps) == 0 || t.steps[len(t.steps)-1] != step {
		return false
	}
	step.Act = new(*step.Act)
	change(step.Act)
	return true
}

// Steps returns those that are kept, and counts the older ones.
func (t *Recording) Steps() (steps []Step, dropped int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, step := range t.steps {
		steps = append(steps, *step)
	}
	return steps, t.dropped
}

// Clear forgets them.
func (t *Recording) Clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.steps, t.dropped = nil, 0
}

// Entered lists what a step has typed or chosen.
func (s Step) Entered() []string {
	if s.Act == nil || s.Act.Action == "press" {
		return nil
	}
	if s.Act.Text != nil && *s.Act.Text != "" {
		return append([]string{*s.Act.Text}, s.Act.Options...)
	}
	return s.Act.Options
}

// Data lists what a step has entered or picked out, which the next run may have otherwise.
func (s Step) Data() []string {
	if s.Act == nil {
		return nil
	}
	data := slices.Concat(s.Entered(), s.Act.Row)
	if slices.Contains([]string{"option", "radio", "checkbox"}, s.Act.Role) {
		data = append(data, s.Act.Name)
	}
	return data
}

var (
	// readers give what a recipe is for. The other tools that read only help an agent to find its way.
	readers = []*catalog.Entry{
		catalog.Extract.Entry,
		catalog.CollectAll.Entry,
		catalog.ReadDownload.Entry,
		catalog.GetElement.Entry,
		catalog.EvaluateJavaScript.Entry,
		catalog.RunScript.Entry,
		catalog.ReadURL.Entry,
	}
	// Cookies, storage and routes are not among these, since their arguments may be credentials.
	doers = []*catalog.Entry{
		catalog.NavigateTo.Entry,
		catalog.NavigateHistory.Entry,
		catalog.NewTab.Entry,
		catalog.CloseTab.Entry,
		catalog.WaitFor.Entry,
		catalog.Expect.Entry,
		catalog.CallPageTool.Entry,
		catalog.DismissConsent.Entry,
		catalog.SavePDF.Entry,
		catalog.Emulate.Entry,
		catalog.ContextOpen.Entry,
		catalog.AskPerson.Entry,
		catalog.DeepCrawl.Entry,
	}
)

// Reads reports whether a tool's answer is an output.
func Reads(tool *catalog.Entry) bool { return slices.Contains(readers, tool) }

// Keeps reports whether a tool's calls are steps. Actions are added by the actor.
func Keeps(tool *catalog.Entry) bool { return Reads(tool) || slices.Contains(doers, tool) }
