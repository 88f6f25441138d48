package persontools

import (
	"context"
	"fmt"
	"strings"

	"gateway/bridge/host/tools"
	"gateway/bridge/person/handoff"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func (t *Tools) openHUD(context.Context, tools.Call, catalog.NoArgs) (*catalog.HUDLink, error) {
	return &catalog.HUDLink{URL: t.NewHUDLink()}, nil
}

// confirm grants or refuses a confirmation that an agent is waiting for. Without an ID, it lists the confirmations.
func (t *Tools) confirm(ctx context.Context, _ tools.Call, args catalog.ConfirmArgs) (*catalog.Confirmations, error) {
	if args.ID == "" {
		return &catalog.Confirmations{Waiting: t.Policy.PendingConfirmations(ctx, 0)}, nil
	}
	verdict, confirmation, err := t.Policy.Answer(ctx, args.ID, !args.Refuse)
	if err != nil {
		return nil, err
	}
	asker := t.Sessions.ExactSession(policy.Caller{Session: confirmation.Session, Isolated: confirmation.Isolated})
	t.Handoff.Timeline.Add(handoff.Decision, asker, "confirmation "+args.ID, verdict+": "+confirmation.What)
	return &catalog.Confirmations{
		MessageResult: catalog.MessageResult{Message: verdict + ": " + confirmation.Details()},
	}, nil
}

// hold pauses a session or takes it over. Without a mode, it hands the session back to its agent.
func (t *Tools) hold(ctx context.Context, call tools.Call, args catalog.HoldArgs) (*catalog.MessageResult, error) {
	subject := "the session " + call.Session.Name
	if args.Mode == "" {
		released := t.Handoff.Release(ctx, call.Session, true, catalog.Paused, catalog.TakenOver)
		if !released {
			return &catalog.MessageResult{Message: subject + " was not paused"}, nil
		}
	} else {
		t.Handoff.Hold(ctx, call.Session, args.Mode)
	}
	if args.Mode == catalog.TakenOver && call.Session.ActiveTab() != nil {
		_, _ = t.setWindow(ctx, call, catalog.WindowArgs{}) // Without a window, the person uses the HUD.
	}
	verbs := map[string]string{catalog.Paused: "paused", catalog.TakenOver: "took over", "": "handed back"}
	t.Handoff.Timeline.Add(handoff.Decision, call.Session, verbs[args.Mode], subject)
	return &catalog.MessageResult{Message: verbs[args.Mode] + " " + subject}, nil
}

// answer finishes or cancels an agent's request for help. Without an ID, it lists the open requests.
func (t *Tools) answer(ctx context.Context, call tools.Call, args catalog.AnswerArgs) (*catalog.Requests, error) {
	open := t.Handoff.Requests(nil)
	if args.ID == "" {
		if args.Cancel || args.Note != "" {
			return nil, problem.New(problem.BadRequest, "say which request").Try("gw-browser answer lists them")
		}
		return &catalog.Requests{Open: open}, nil
	}
	if err := t.Handoff.Answer(ctx, args); err != nil {
		return nil, err
	}
	verb := "finished"
	if args.Cancel {
		verb = "cancelled"
	}
	for _, request := range open {
		if request.ID == args.ID {
			detail := strings.TrimSpace(request.Reason + "\n" + args.Note)
			t.Handoff.Timeline.Add(handoff.Decision, call.Session, verb, detail)
		}
	}
	return &catalog.Requests{MessageResult: catalog.MessageResult{Message: verb + " " + args.ID}}, nil
}

type lateNoteArgs struct {
	// ID is that of the request that the note was written for.
	ID   string `json:"id"   is:"required"`
	Note string `json:"note" is:"required"`
}

var lateNoteCall = catalog.Local[lateNoteArgs]("late_note", "")

// sendLateNote gives an agent, with its next reply, the person's note for a request that had ended before they sent it.
func (t *Tools) sendLateNote(_ context.Context, call tools.Call, args lateNoteArgs) (*catalog.Status, error) {
	call.Session.Notify(fmt.Sprintf("the person has answered %.20s after it had ended: %q", args.ID, args.Note))
	t.Handoff.Timeline.Add(handoff.Decision, call.Session, "answered late", args.Note)
	return &catalog.Status{}, nil
}
