package agenttools

import (
	"context"
	"time"

	"gateway/bridge/agent/decide"
	"gateway/bridge/agent/drive"
	"gateway/bridge/host/tools"
	"gateway/bridge/host/tools/pagetools"
	"gateway/bridge/internal/panics"
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// comparedViewBudget is how many characters of the view a drive compares before and after a step.
const comparedViewBudget = 40_000

// drive takes steps on the call's page until a goal is reached. A model chooses each step.
func (t *Tools) drive(ctx context.Context, call tools.Call, args catalog.DriveArgs) (*catalog.DriveResult, error) {
	chosen, err := t.Backends.decider("")
	if err != nil {
		return nil, err
	}
	run := &drive.Run{
		DriveArgs: args,
		Browser:   driveBrowser{Tools: t, call: call, goal: args.Goal},
		OnDecision: func(summary string, latency time.Duration) {
			call.Progress(summary)
			t.logDecision(call, "drive", chosen.model, summary, latency)
		},
	}
	if local, isLocal := chosen.backend.(decide.Local); isLocal {
		run.Planner = drive.NewLocalPlanner(args, local.Embed)
	} else {
		run.Planner = drive.NewHostedPlanner(args, chosen.backend, func(ctx context.Context) (string, error) {
			start, err := t.readViewStart(ctx, call)
			if err != nil {
				return "", err
			}
			return start.Body, nil
		})
	}
	return run.Do(ctx)
}

// driveBrowser is the drive.Browser through which a drive reads and acts on the call's tab.
type driveBrowser struct {
	*Tools
	call tools.Call
	goal string
}

// Look reads the page. If the page has a gate, it also asks the person for help.
func (b driveBrowser) Look(ctx context.Context) (*drive.PageState, error) {
	if err := b.Tabs.Restore(ctx, b.call); err != nil {
		return nil, err
	}
	if tab := b.call.ExistingTab(); tab != nil && tab.Dialog() != nil {
		return &drive.PageState{Dialog: tab.Dialog(), At: catalog.Page{URL: tab.URL()}}, nil
	}
	state, err := tools.ReadingPage(b.Tabs, readPageState)(ctx, b.call, b.goal)
	if err == nil && state.Gate != nil {
		b.askForHelp(ctx, state.Gate)
	}
	return state, err
}

func readPageState(ctx context.Context, _ tools.Call, tab *session.Tab, goal string) (*drive.PageState, error) {
	reading, _, err := tab.Reader.Observe(ctx, view.Request{Budget: comparedViewBudget})
	if err != nil {
		return nil, err
	}
	state := &drive.PageState{At: reading.Page, Gate: reading.Gate, Text: reading.Body}
	state.Page, err = tab.Reader.Choices(ctx, goal)
	if err != nil {
		return nil, err
	}
	top, err := tab.Top(ctx)
	if err != nil {
		return nil, err
	}
	state.Situation, err = page.Read[drive.Situation](ctx, top, "situation")
	return state, err
}

// askForHelp opens a request for the person to get past a gate, unless the session has a request open. It returns as
// soon as the request is open, without waiting for the answer.
func (b driveBrowser) askForHelp(ctx context.Context, gate *catalog.Gate) {
	call := b.call
	if len(b.Handoff.Requests(call.Session)) > 0 {
		return
	}
	// AskPerson reports progress once, when the request has opened.
	opened := make(chan struct{}, 1)
	call.Progress = func(string) { opened <- struct{}{} }
	panics.Go("asking the person", func() {
		defer close(opened)
		args := catalog.AskArgs{Reason: "The page has " + gate.Name() + "."}
		_, _ = b.AskPerson(context.WithoutCancel(ctx), call, args) // The agent can ask for the request's status.
	})
	<-opened
}

// Holds checks a condition once.
func (b driveBrowser) Holds(ctx context.Context, condition catalog.Condition) (bool, error) {
	return pagetools.Await(ctx, b.Tabs, b.call, wait.Once([]catalog.Condition{condition}))
}

// Await waits for conditions. It calls the tool wait_for, so that a recipe that is saved from the drive waits too.
func (b driveBrowser) Await(
	ctx context.Context,
	conditions []catalog.Condition,
	timeoutMs *int,
) (*catalog.Awaited, error) {
	args := catalog.WaitArgs{Conditions: conditions, TimeoutMs: timeoutMs}
	result, err := b.Dispatcher.Dispatch(ctx, b.call, catalog.WaitFor.Entry, decide.JSON(args))
	waited, _ := result.(*catalog.Waited)
	failed := err != nil && !problem.Is(err, problem.Timeout)
	if waited == nil || failed {
		return nil, err
	}
	b.passOn(waited.Notices)
	return &catalog.Awaited{OK: err == nil, Checks: waited.Checks}, nil
}

// Do performs a step. If the step opens exactly one new tab, the drive goes on in that tab.
func (b driveBrowser) Do(ctx context.Context, step catalog.Step, dryRun bool) (*catalog.Acted, error) {
	args := catalog.ActArgs{Step: step, DryRun: dryRun}
	result, err := b.Dispatcher.Dispatch(ctx, b.call, catalog.Act.Entry, decide.JSON(args))
	if err != nil {
		return nil, err
	}
	acted := result.(*catalog.Acted)
	b.passOn(acted.Notices)
	if len(acted.NewTabs) == 1 {
		switchArgs := map[string]string{"tab_id": acted.NewTabs[0].ID}
		_, err = b.Dispatcher.Dispatch(ctx, b.call, catalog.SwitchTab.Entry, decide.JSON(switchArgs))
	}
	return acted, err
}

// passOn moves an inner call's notices to the drive's own reply.
func (b driveBrowser) passOn(notices []string) {
	for _, notice := range notices {
		b.call.Session.Notify(notice)
	}
}
