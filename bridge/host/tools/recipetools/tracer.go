package recipetools

import (
	"context"
	"slices"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/recipe"
	"gateway/bridge/recipe/replay"
	"gateway/bridge/recipe/trace"
	"gateway/bridge/security/redact"
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// tracer follows one run, and makes its record for a trace. Whatever it cannot read becomes a note in the record: it
// never fails a run.
type tracer struct {
	// call is the call as the run's steps make it.
	call     tools.Call
	redactor *redact.Redactor
	// secretVars are the values of the run's secret variables.
	secretVars []string
	trace      *trace.Trace
	recipe     *recipe.Recipe
	// isAskedFor is set if the caller wants a trace however the run ends, with a picture of each step.
	isAskedFor bool

	record *trace.Run
	began  time.Time
	// latestEnd is when the latest step ended.
	latestEnd time.Time
	// waiting has the pages after those steps of the current tool call that the run has not reported yet.
	waiting []*trace.Step
	// tabs are the tabs that the run has used or opened. A tab's logs outlive it.
	tabs []*tracedTab
	// otherTabs are the tabs that the session had before the run.
	otherTabs []*session.Tab
}

// tracedTab is a tab, and how far the tracer has read it.
type tracedTab struct {
	*session.Tab
	glance *view.Glance
	// hasUnreadStep is set if the page was not read after some step since the glance.
	hasUnreadStep bool
	// consoleFrom is the time, in Unix milliseconds, of the first console message that is not in the record yet.
	consoleFrom int64
}

// newTracer returns the tracer for a run, or nil if the replay has no trace. row is nil unless the replay has data.
func (r *runner) newTracer(call tools.Call, secretVars []string, row *catalog.RowResult) *tracer {
	if r.trace == nil {
		return nil
	}
	now := time.Now()
	t := &tracer{
		call:       call,
		redactor:   r.Redactor,
		secretVars: secretVars,
		trace:      r.trace,
		recipe:     r.loaded.Recipe,
		isAskedFor: r.args.Trace,
		record:     &trace.Run{},
		began:      now,
		latestEnd:  now,
		otherTabs:  call.Session.Tabs(),
	}
	if row != nil {
		t.record.Row = row.Row
		t.record.Label = row.Label
	}
	return t
}

// follow returns the tracer's state for a tab.
func (t *tracer) follow(tab *session.Tab) *tracedTab {
	if i := slices.IndexFunc(t.tabs, func(known *tracedTab) bool { return known.Tab == tab }); i >= 0 {
		return t.tabs[i]
	}
	t.tabs = append(t.tabs, &tracedTab{Tab: tab, consoleFrom: t.began.UnixMilli()})
	return t.tabs[len(t.tabs)-1]
}

// betweenSteps is an act.BetweenSteps. It lets the actions of a traced run share their calls, just as in any other run.
func (t *tracer) betweenSteps(ctx context.Context, acting *page.Tab) {
	step := &trace.Step{Ended: time.Now()}
	if tab, err := t.call.Session.FindTab(acting.ID()); err == nil {
		step.Page = t.look(ctx, t.follow(tab), lookOptions{isNeeded: t.isAskedFor, holdsQueue: true})
	}
	t.waiting = append(t.waiting, step)
}

// stepsEnded is a replay.Observer.
func (t *tracer) stepsEnded(ctx context.Context, all []replay.Ended) {
	last := all[len(all)-1]
	hasRunPassed := last.Step == t.recipe.Steps[len(t.recipe.Steps)-1] && last.Result.State != catalog.Failed
	for _, ended := range all {
		t.trace.Budget.Earn(time.Duration(ended.Result.DurationMs) * time.Millisecond)
	}
	if hasRunPassed && !t.isAskedFor {
		return
	}
	for i, ended := range all {
		step := &trace.Step{Ended: time.Now()}
		hasFailed := ended.Result.State == catalog.Failed
		if isInsideCall := i < len(all)-1 && i < len(t.waiting); isInsideCall {
			step = t.waiting[i]
		} else if tab := t.call.ExistingTab(); tab != nil {
			step.Page = t.look(ctx, t.follow(tab), lookOptions{isNeeded: t.isAskedFor || hasFailed})
		}
		step.StepResult = ended.Result
		step.Changed = slices.Clone(step.Changed)
		step.Round = ended.Round
		step.Began = t.latestEnd
		if quotesResult(ended.Step) {
			step.Summary = ended.Step.Title()
		}
		if ended.Result.State != catalog.Passed {
			step.DurationMs = int(step.Ended.Sub(step.Began).Milliseconds())
		}
		t.latestEnd = step.Ended
		t.record.Add(step)
	}
	t.waiting = nil
	for _, tab := range t.call.Session.Tabs() {
		if !slices.Contains(t.otherTabs, tab) {
			t.follow(tab)
		}
	}
	// A tab's logs keep only their latest entries, and a page's scripts can be read only while it is open.
	if t.isAskedFor {
		t.readLogs(ctx, t.latestEnd)
	}
}

// quotesResult reports whether a step's summary has what a tool has returned. That may be anything, such as a cookie.
func quotesResult(step *recipe.Step) bool {
	describesPage := []*catalog.Entry{
		catalog.NavigateTo.Entry, catalog.NavigateHistory.Entry, catalog.NewTab.Entry, catalog.SwitchTab.Entry,
		catalog.CloseTab.Entry, catalog.Act.Entry, catalog.WaitFor.Entry, catalog.Expect.Entry,
	}
	return step.Tool != nil && step.As == "" && !slices.Contains(describesPage, step.Tool)
}

// secrets returns the secrets that the host knows by now.
func (t *tracer) secrets() *trace.Secrets {
	entered := t.redactor.EnteredSecrets(t.call.Session.Caller)
	return trace.NewSecrets(t.redactor.ForLogs(), slices.Concat(t.secretVars, t.redactor.StoredValues(), entered))
}

// finish adds the run to the trace, if it has failed at a step or a trace was asked for. The run's tabs must still be
// open.
func (t *tracer) finish(ctx context.Context, hasStopped bool, failure error) {
	if t == nil || (!t.isAskedFor && !hasStopped) {
		return
	}
	t.record.Took = time.Since(t.began)
	if failure != nil {
		t.record.Error = problem.From(failure).Text()
	}
	t.trace.Add(t.record, func() {
		t.readLogs(ctx, time.Now().Add(time.Millisecond))
		t.record.Redact(t.secrets())
	})
}
