package tools

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"gateway/bridge/session"
	"gateway/bridge/tab/screenshot"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const defaultFindLimit = 25

func observe(ctx context.Context, _ Call, tab *session.Tab, args catalog.ObserveArgs) (_ *catalog.View, err error) {
	request := view.Request{
		Form: args.As, Budget: orDefault(args.Budget, catalog.DefaultBudget), Limit: args.Limit,
		Cursor: string(args.Cursor), OnScreen: !orDefault(args.IncludeOffscreen, true),
	}
	if args.Region != "" {
		request.Region, err = tab.Reader.Locate(ctx, args.RegionTarget(), "read")
		if err != nil {
			return nil, err
		}
	}
	budget := request.Budget
	request.Budget -= tab.Messages.Room(budget)
	reading, lines, err := tab.Reader.Observe(ctx, request)
	if err != nil {
		return nil, err
	}
	reading.Missed = tab.Messages.Take(reading.Printed(), budget, 0)
	result := &catalog.View{Reading: *reading}
	if reading.As == "ax" {
		result.NodeCount = len(lines)
	}
	if reading.As != "som" && reading.As != "components" {
		return result, nil
	}
	elements, err := tab.Reader.Describe(ctx, lines)
	if err != nil {
		return nil, err
	}
	marks, err := view.Marks(ctx, elements)
	result.Count = len(marks)
	if reading.As == "som" {
		result.Marks = marks
	} else {
		result.Components = marks
	}
	return result, err
}

func find(ctx context.Context, call Call, tab *session.Tab, args catalog.FindArgs) (*catalog.Found, error) {
	query := view.Query{
		Role:     args.Role,
		Name:     args.Name,
		Exact:    args.Exact,
		Contains: args.Contains,
		Regex:    args.Regex,
		Within:   args.Within,
		Tag:      args.Tag,
		Selector: args.Selector,
		OnScreen: !orDefault(args.IncludeOffscreen, true),
		Limit:    orDefault(args.Limit, defaultFindLimit),
	}
	if args.Description != "" {
		return findDescribed(ctx, call, tab, args, query)
	}
	matches, err := tab.Reader.Search(ctx, query)
	if err != nil {
		return nil, err
	}
	if args.Limit == nil {
		matches.Elements = withinBudget(matches.Elements)
	}
	marks, err := view.Marks(ctx, matches.Elements)
	if err != nil {
		return nil, err
	}
	if candidate := cutsIdentifier(marks, args.Name); candidate != nil {
		return &catalog.Found{Marks: []catalog.Mark{}, Candidates: []catalog.Candidate{*candidate}}, nil
	}
	lines := make([]string, len(marks))
	for i, mark := range marks {
		lines[i] = mark.Located()
	}
	return &catalog.Found{Count: len(marks), Total: matches.Total, Marks: marks, Body: strings.Join(lines, "\n")}, nil
}

func withinBudget(elements []view.Element) []view.Element {
	room := catalog.DefaultBudget - 200
	for i, element := range elements {
		room -= len(element.Located()) + 8
		if room < 0 {
			return elements[:i]
		}
	}
	return elements
}

func pageState(ctx context.Context, _ Call, tab *session.Tab, _ catalog.NoArgs) (*catalog.Stated, error) {
	state, err := tab.Reader.State(ctx)
	if err != nil {
		return nil, err
	}
	return &catalog.Stated{State: state}, nil
}

func diff(ctx context.Context, _ Call, tab *session.Tab, args catalog.DiffArgs) (*catalog.Diffed, error) {
	return tab.Reader.Diff(ctx, args.Since)
}

// pictureOf takes a picture of a tab, also of one that is not in front.
func pictureOf(
	ctx context.Context,
	call Call,
	tab *session.Tab,
	args catalog.ScreenshotArgs,
) (*catalog.Captured, error) {
	var result *catalog.Captured
	err := call.Session.WhileDrawn(ctx, tab, func() (err error) {
		result, err = screenshot.Take(ctx, tab.Reader, args)
		return err
	})
	return result, err
}

func takeScreenshot(
	ctx context.Context,
	call Call,
	tab *session.Tab,
	args catalog.ScreenshotArgs,
) (*catalog.Captured, error) {
	result, err := pictureOf(ctx, call, tab, args)
	if err != nil {
		return nil, err
	}
	if shot := result.Screenshot; shot != nil {
		shot.FilePath, err = call.keep(
			"screenshots",
			fmt.Sprintf("screenshot_%d.%s", stamp(), strings.TrimPrefix(shot.MimeType, "image/")),
		)
		if err == nil {
			err = os.WriteFile(shot.FilePath, shot.Image, 0o600)
		}
	}
	return result, err
}

// await runs a wait on the call's tab, taking its queue for each poll only.
func await(
	ctx context.Context,
	call Call,
	wait wait.Wait,
) (tab *session.Tab, checks catalog.Checks, met bool, err error) {
	tab, err = call.usedTab(ctx)
	if err == nil {
		err = tab.CheckBlocked()
	}
	if err == nil && tab.Crash() != nil {
		_, err = inTurn(
			ctx,
			tab,
			0,
			func(ctx context.Context) (*struct{}, error) { return nil, call.Restorer.ReloadIfCrashed(ctx, tab) },
		)
	}
	if err != nil {
		return nil, checks, false, err
	}
	ctx, cancel := tab.Responsive(ctx)
	defer cancel()
	ctx, cancel = tab.Watch(ctx, wait.Timeout)
	defer cancel()
	wait.Enqueue = tab.Enqueue
	checks, met, err = wait.Run(ctx, tab.Reader)
	return tab, checks, met, err
}

func waitFor(ctx context.Context, call Call, args catalog.WaitArgs) (*catalog.Waited, error) {
	timeout := wait.Millis(args.TimeoutMs, wait.DefaultTimeout)
	tab, checks, met, err := await(ctx, call, wait.Wait{
		Conditions: args.Conditions,
		All:        args.Require == "all",
		Timeout:    timeout,
		Poll:       time.Duration(args.PollMs) * time.Millisecond,
	})
	if err != nil {
		return nil, err
	}
	defer tab.Visits.Seen()
	result := &catalog.Waited{Checks: checks}
	ctx, cancel := tab.Responsive(ctx)
	defer cancel()
	ctx, cancel = context.WithTimeout(ctx, time.Second)
	defer cancel()
	// The changes only save the caller a view, so the verdict stands without them.
	if release, err := tab.Enqueue(ctx); err == nil {
		result.Changes, _ = tab.Reader.SinceLastRead(ctx)
		release()
	}
	result.Missed = tab.Messages.Take(result.Text(), catalog.DefaultBudget, 0)
	if !met {
		return result, problem.New(problem.Timeout, "the conditions did not hold within %d ms", timeout.Milliseconds()).
			Try("view the page to see where it stands")
	}
	return result, nil
}

func expect(ctx context.Context, call Call, args catalog.ExpectArgs) (*catalog.Expected, error) {
	_, checks, met, err := await(ctx, call, wait.Once(args.Conditions))
	if err != nil {
		return nil, err
	}
	if !met {
		err = problem.New(problem.Unmet, "not every condition holds").
			Try("view the page, or use wait_for if it is still changing")
	}
	return &catalog.Expected{Checks: checks}, err
}
