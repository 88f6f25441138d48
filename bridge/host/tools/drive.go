package tools

import (
	"context"
	"time"

	"gateway/bridge/agent/decide"
	"gateway/bridge/agent/drive"
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// sceneText is how many characters of the view a drive compares before and after a step.
const sceneText = 40_000

// driving is a drive.Browser.
type driving struct {
	tools Table
	call  Call
	goal  string
}

func (d driving) Look(ctx context.Context) (*drive.Scene, error) {
	if err := d.call.Restorer.Resume(ctx, d.call.Session); err != nil {
		return nil, err
	}
	if tab := d.call.existingTab(); tab != nil && tab.Dialog() != nil {
		return &drive.Scene{Dialog: tab.Dialog(), At: catalog.Page{URL: tab.URL()}}, nil
	}
	scene, err := reading(d.readScene)(ctx, d.call, catalog.NoArgs{})
	if err == nil && scene.Gate != nil {
		d.call.handOver(ctx, scene.Gate)
	}
	return scene, err
}

func (d driving) readScene(ctx context.Context, _ Call, tab *session.Tab, _ catalog.NoArgs) (*drive.Scene, error) {
	shown, _, err := tab.Reader.Observe(ctx, view.Request{Budget: sceneText})
	if err != nil {
		return nil, err
	}
	scene := &drive.Scene{At: shown.Page, Gate: shown.Gate, Text: shown.Body}
	scene.Page, err = tab.Reader.Choices(ctx, d.goal)
	if err != nil {
		return nil, err
	}
	top, err := tab.Top(ctx)
	if err != nil {
		return nil, err
	}
	scene.Situation, err = page.Read[drive.Situation](ctx, top, "situation")
	return scene, err
}

func (d driving) Holds(ctx context.Context, wanted catalog.Condition) (bool, error) {
	_, _, holds, err := await(ctx, d.call, wait.Once([]catalog.Condition{wanted}))
	return holds, err
}

// Await calls wait_for, so that a recipe that is saved from the drive waits too.
func (d driving) Await(ctx context.Context, conditions []catalog.Condition, timeoutMs *int) (*catalog.Awaited, error) {
	args := catalog.WaitArgs{Conditions: conditions, TimeoutMs: timeoutMs}
	result, err := d.tools.inner(ctx, d.call, catalog.WaitFor.Entry, decide.JSON(args))
	waited, _ := result.(*catalog.Waited)
	if waited == nil || err != nil && !problem.Is(err, problem.Timeout) {
		return nil, err
	}
	for _, notice := range waited.Notices {
		d.call.Session.Notify(notice)
	}
	return &catalog.Awaited{OK: err == nil, Checks: waited.Checks}, nil
}

func (d driving) Do(ctx context.Context, step catalog.Step, dryRun bool) (*catalog.Acted, error) {
	result, err := d.tools.inner(
		ctx,
		d.call,
		catalog.Act.Entry,
		decide.JSON(catalog.ActArgs{Step: step, DryRun: dryRun}),
	)
	if err != nil {
		return nil, err
	}
	acted := result.(*catalog.Acted)
	for _, notice := range acted.Notices {
		d.call.Session.Notify(notice)
	}
	if len(acted.NewTabs) == 1 {
		opened := map[string]string{"tab_id": acted.NewTabs[0].ID}
		_, err = d.tools.inner(ctx, d.call, catalog.SwitchTab.Entry, decide.JSON(opened))
	}
	return acted, err
}

func (t Table) drive(ctx context.Context, call Call, args catalog.DriveArgs) (*catalog.Driven, error) {
	backend, _, name, err := call.decider("")
	if err != nil {
		return nil, err
	}
	run := &drive.Run{
		DriveArgs: args,
		Browser:   driving{t, call, args.Goal},
		Chosen: func(summary string, took time.Duration) {
			call.Progress(summary)
			call.logDecision("drive", name, summary, took)
		},
	}
	if local, isLocal := backend.(decide.Local); isLocal {
		run.Pilot = drive.Plan(args, local.Embed)
	} else {
		run.Pilot = drive.Consult(args, backend, func(ctx context.Context) (string, error) {
			start, err := t.glimpse(ctx, call)
			if err != nil {
				return "", err
			}
			return start.Body, nil
		})
	}
	return run.Do(ctx)
}
