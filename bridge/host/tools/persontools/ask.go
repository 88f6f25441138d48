package persontools

import (
	"context"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/person/desktop"
	"gateway/bridge/person/handoff"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	defaultRequestSeconds = 180
	minRequestSeconds     = 5
)

// AskPerson asks the person for help, and waits until the request ends. The reply says what has changed on the page
// meanwhile. It reports progress once, when the request has opened.
func (t *Tools) AskPerson(ctx context.Context, call tools.Call, args catalog.AskArgs) (*catalog.HelpAnswered, error) {
	if err := t.Tabs.Restore(ctx, call); err != nil {
		return nil, err
	}
	seconds := tools.OrDefault(args.TimeoutSeconds, defaultRequestSeconds)
	seconds = max(minRequestSeconds, min(seconds, handoff.MaxRequestSeconds))
	describeChanges := call.Session.TrackChanges(ctx, call.ExistingTab())
	notified := false
	announce := func(request catalog.HelpRequest) {
		call.Progress(catalog.WaitingForPerson + "gw-browser hud, or gw-browser answer " + request.ID)
		notification := desktop.Notification{
			Title:   "Gateway: " + request.Session + " needs you",
			Message: t.Redactor.Text(args.Reason) + "\nAnswer with: gw-browser hud",
			Urgency: "critical",
			Sound:   true,
		}
		notified = notification.Show(ctx) == nil
		if tools.OrDefault(args.BringToFront, true) && call.Session.ActiveTab() != nil {
			_, _ = t.setWindow(ctx, call, catalog.WindowArgs{}) // Without a window, the person uses the HUD.
		}
	}
	endAsking := tools.NoteAsking(ctx)
	outcome := t.Handoff.Ask(ctx, call.Session, args.Reason, time.Duration(seconds)*time.Second, announce)
	endAsking()
	result := &catalog.HelpAnswered{Result: outcome}
	if call.Session.ActiveTab() != nil && ctx.Err() == nil {
		result.Changes = describeChanges(ctx)
	}
	return result, outcomeError(outcome, seconds, notified || t.Handoff.HasViewers())
}

// outcomeError returns the error for a request that was not resolved. reachable says whether the person could have seen
// the request at all.
func outcomeError(outcome catalog.HelpOutcome, seconds int, reachable bool) error {
	switch {
	case outcome.State == catalog.Resolved:
		return nil
	case outcome.State == catalog.TimedOut && !reachable:
		const message = "nobody has answered in %d s, and there is neither an open HUD nor a desktop for notices"
		return problem.New(problem.Timeout, message, seconds).Try("tell the user to run gw-browser hud, and ask again")
	case outcome.State == catalog.TimedOut:
		return problem.New(problem.Timeout, "the person has not answered in %d s", seconds).
			Try("ask again, or tell the user")
	case outcome.By == "person":
		return problem.New(problem.Cancelled, "the person has cancelled the request").Try("ask them what to do instead")
	default:
		return problem.New(problem.Cancelled, "the request has ended unanswered").Try("ask again if it is still needed")
	}
}

func (t *Tools) endRequest(
	_ context.Context,
	call tools.Call,
	args catalog.EndRequestArgs,
) (*catalog.RequestEnded, error) {
	if !t.Handoff.Withdraw(call.Session, string(args.ID), args.Notes) {
		return &catalog.RequestEnded{}, problem.New(problem.NotFound, "no such request is open").
			Try("get_human_intervention_status gives this session's request; only the person can grant a confirmation")
	}
	return &catalog.RequestEnded{
		Resolved:      true,
		MessageResult: catalog.MessageResult{Message: "ended the request"},
	}, nil
}

func (t *Tools) requestStatus(_ context.Context, call tools.Call, _ catalog.NoArgs) (*catalog.RequestState, error) {
	result := &catalog.RequestState{Held: t.Handoff.HoldMode(call.Session) != ""}
	if open := t.Handoff.Requests(call.Session); len(open) > 0 {
		result.Active = &open[0]
	}
	return result, nil
}
