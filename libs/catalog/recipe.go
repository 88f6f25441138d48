package catalog

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gateway/libs/textfmt"
)

// Recipe saves and replays steps.
var Recipe = declare[RecipeArgs, RecipeResult](Entry{
	Name:   "recipe",
	Topic:  macros,
	Help:   "Save this session's successful steps as a recipe, or run one with no model.",
	Traits: Traits{Destructive: true, OnTab: true, NoBrowser: true, QuotesPages: true, Deadline: NoDeadline},
})

// RecipeArgs are the arguments of recipe.
type RecipeArgs struct {
	Action    string            `json:"action" is:"required" enum:"save run list delete check export begin schema" help:"begin forgets the steps so far"`
	Name      string            `json:"name,omitempty" also:"recipe file path" help:"or a .yaml path"`
	Vars      map[string]string `json:"vars,omitempty" also:"var variables" help:"save: typed values to make variables; run: their values"`
	AllVars   bool              `json:"all_vars,omitempty" is:"unlisted" doc:"save: make a variable of every typed value"`
	Last      int               `json:"last,omitempty" doc:"save: only this many of the latest steps"`
	Update    bool              `json:"update,omitempty" doc:"run: write the targets that have changed into the recipe"`
	From      int               `json:"from,omitempty" doc:"run: begin at this step"`
	Fresh     bool              `json:"fresh,omitempty" is:"unlisted" doc:"run: in a new isolated session, which is signed in nowhere"`
	WaitMs    *int              `json:"timeout_ms,omitempty" is:"unlisted" also:"timeout" doc:"run: how long to wait for each target and each check; default 10000"`
	Data      string            `json:"data,omitempty" doc:"run: once for each row of this CSV or xlsx file"`
	Parallel  int               `json:"parallel,omitempty" is:"unlisted" doc:"data: rows at a time, from 1 to 16; default 1"`
	Resume    bool              `json:"resume,omitempty" is:"unlisted" doc:"data: continue the last run, and repeat no row that may have had an effect"`
	Retry     bool              `json:"retry,omitempty" is:"unlisted" doc:"data: resume, and also repeat the rows that failed or were cut short"`
	Format    string            `json:"format,omitempty" is:"unlisted" enum:"json csv" doc:"run: give only the outputs, in this form"`
	Only      string            `json:"only,omitempty" is:"unlisted" doc:"run: the one output to give; for csv, default the last"`
	Output    string            `json:"output,omitempty" is:"unlisted" doc:"run: write the outputs to this file; export: the script or test"`
	As        string            `json:"as,omitempty" is:"unlisted" enum:"shell playwright" doc:"export: a shell script (the default), or a Playwright test"`
	JUnit     string            `json:"junit,omitempty" is:"unlisted" doc:"run: write a JUnit report to this file"`
	Trace     bool              `json:"trace,omitempty" doc:"run: leave an HTML trace even without a failure, with a picture of every step"`
	TraceFile string            `json:"trace_file,omitempty" is:"unlisted" doc:"run: trace, and write the trace to this file"`
}

// MaxParallel is the maximum number of rows that run at a time.
const MaxParallel = 16

// fieldsOfRecipeAction says which arguments each action of the recipe tool takes. An absent action takes none.
var fieldsOfRecipeAction = map[string]fieldRule{
	"save":   {needsOneOf: []string{"name"}, optional: []string{"vars", "all_vars", "last"}},
	"delete": {needsOneOf: []string{"name"}},
	"check":  {needsOneOf: []string{"name"}},
	"export": {needsOneOf: []string{"name"}, optional: []string{"output", "as"}},
	"run": {
		needsOneOf: []string{"name"},
		optional: []string{
			"vars", "update", "from", "fresh", "timeout_ms",
			"data", "parallel", "resume", "retry",
			"format", "only", "output", "junit", "trace", "trace_file",
		},
	},
}

// RecipeTakes reports whether an action of the recipe tool takes the named argument.
func RecipeTakes(action, name string) bool { return fieldsOfRecipeAction[action].allows(name) }

func (a *RecipeArgs) check() error {
	rule := fieldsOfRecipeAction[a.Action]
	given := givenFields(a, "action")
	if field := rule.firstUnexpected(given); field != "" {
		return bad("%s takes no %s", a.Action, field).Try("leave it out")
	}
	switch {
	case rule.lacksNeeded(given):
		return bad("%s needs a name", a.Action).Try("give a recipe's name, or a path that ends in .yaml")
	case a.Data == "" && (a.Parallel > 0 || a.Resume || a.Retry):
		return bad("parallel, resume and retry are for the rows of a data file").Try("add data")
	case a.Parallel > MaxParallel:
		return bad("parallel is %d, and the limit is %d", a.Parallel, MaxParallel).Try("give a smaller number")
	case a.Fresh && a.From > 1:
		return bad("a fresh session has no page to go on from").Try("leave out fresh or from")
	}
	return nil
}

// How a step or a row has ended.
const (
	Passed  = "ok"
	Skipped = "skipped"
	Failed  = "failed"
	// CutShort is for a row that was running when its run ended. Whether it has had its effect is unknown.
	CutShort = "cut short"
	NotRun   = "not run"
)

// StepResult is the record of one step of a run.
type StepResult struct {
	// Step is its number, such as 3, or 3.2 inside step 3.
	Step       string   `json:"step"`
	Line       int      `json:"line"`
	State      string   `json:"status"`
	Summary    string   `json:"summary"`
	Changed    []string `json:"changed,omitempty"`
	DurationMs int      `json:"durationMs"`
}

func (s StepResult) String() string {
	text := s.Step + " " + s.Summary
	if s.State != Passed {
		text = s.Step + " " + s.State + ": " + s.Summary
	}
	for _, change := range s.Changed {
		text += "\n  changed: " + change
	}
	return text
}

// Stop says at which step a run has stopped, and which tab shows the page at that point.
type Stop struct {
	Step       string `json:"step"`
	Line       int    `json:"line"`
	Session    string `json:"session"`
	TabID      string `json:"tabId,omitempty"`
	URL        string `json:"url,omitempty"`
	Screenshot string `json:"screenshot,omitempty"`
}

// Lines names the screenshot and the tab that was left open. A nil Stop has no lines.
func (s *Stop) Lines() []string {
	if s == nil {
		return nil
	}
	var parts []string
	if s.Screenshot != "" {
		parts = append(parts, "screenshot: "+s.Screenshot)
	}
	if s.TabID != "" {
		url := textfmt.Truncate(s.URL, 300)
		parts = append(parts, fmt.Sprintf("left open: %s in the session %s · %s", s.TabID, s.Session, url))
	}
	return parts
}

// RowResult is the record of a run for one row of a data file.
type RowResult struct {
	// Row counts from 1, without the header and empty rows.
	Row   int    `json:"row"`
	Label string `json:"label"`
	State string `json:"status"`
	// Earlier is set if this is an earlier run's result.
	Earlier    bool     `json:"earlier,omitempty"`
	Error      string   `json:"error,omitempty"`
	Changed    []string `json:"changed,omitempty"`
	Stop       *Stop    `json:"stop,omitempty"`
	DurationMs int      `json:"durationMs"`
}

func (r RowResult) String() string {
	text := fmt.Sprintf("row %d %s: %s", r.Row, quotePageText(r.Label), r.State)
	if r.Earlier {
		text += " in an earlier run"
	}
	parts := []string{text, strings.ReplaceAll(r.Error, "\n", "\n  ")}
	for _, change := range r.Changed {
		parts = append(parts, "changed: "+change)
	}
	return joinNonEmpty("\n  ", append(parts, r.Stop.Lines()...)...)
}

// RecipeInfo describes a stored recipe.
type RecipeInfo struct {
	Name  string   `json:"name"`
	Path  string   `json:"path"`
	About string   `json:"about,omitempty"`
	Vars  []string `json:"vars"`
	Steps int      `json:"stepCount"`
	// Flaw says why the recipe cannot be run, if it is invalid.
	Flaw string `json:"flaw,omitempty"`
}

func (r RecipeInfo) String() string {
	if r.Flaw != "" {
		return r.Name + " · " + r.Flaw
	}
	return joinNonEmpty(" · ", r.Name, textfmt.Count(r.Steps, "step"), strings.Join(r.Vars, ", "), r.About)
}

// RecipeResult is the result of recipe. Which fields it has depends on the action.
type RecipeResult struct {
	Status
	Message string       `json:"message"`
	Path    string       `json:"path,omitempty"`
	Recipes []RecipeInfo `json:"recipes,omitzero"`
	Steps   []StepResult `json:"steps,omitempty"`
	Rows    []RowResult  `json:"rows,omitempty"`
	Stop    *Stop        `json:"stop,omitempty"`
	// Trace is the path of the replay's trace, if it has left one.
	Trace string `json:"trace,omitempty"`
	// Outputs maps the name of each step that reads something to its result.
	Outputs map[string]json.RawMessage `json:"outputs,omitempty"`
	// Content is the recipe, the script, the schema, or the outputs. If Bare is set it is the whole text form.
	Content string `json:"content,omitempty"`
	Bare    bool   `json:"bare,omitempty"`
}

// Text implements Result.
func (r *RecipeResult) Text() string {
	if r.Bare {
		return r.Content
	}
	parts := []string{listKeepingLast(r.Recipes, "", RecipeInfo.String)}
	for _, step := range r.Steps {
		parts = append(parts, step.String())
	}
	for _, row := range r.Rows {
		parts = append(parts, row.String())
	}
	return lines(slices.Concat(parts, r.Stop.Lines(), []string{r.TraceLine(), r.Message, r.Content})...)
}

// TraceLine names the trace, or is "" if there is none.
func (r *RecipeResult) TraceLine() string { return labelled("trace", r.Trace) }
