package tools

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"gateway/bridge/person/handoff"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/vault"
	"gateway/bridge/session"
	"gateway/bridge/tab/emulate"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// Personal returns the handlers of what only the person may call.
func Personal() Table {
	t := Table{}
	handle(
		t,
		catalog.SetSecret,
		func(ctx context.Context, call Call, args catalog.SetSecretArgs) (*catalog.Said, error) {
			if err := call.Secrets.Set(ctx, args); err != nil {
				return nil, err
			}
			return &catalog.Said{Message: "stored " + args.Name}, nil
		},
	)
	handle(t, catalog.DeleteSecret, func(ctx context.Context, call Call, args catalog.Named) (*catalog.Said, error) {
		if err := call.Secrets.Delete(ctx, args.Name); err != nil {
			return nil, err
		}
		return &catalog.Said{Message: "deleted " + args.Name}, nil
	})
	handle(t, catalog.Confirm, confirm)
	handle(t, catalog.Check, check)
	handle(t, catalog.OpenHUD, func(_ context.Context, call Call, _ catalog.NoArgs) (*catalog.HUDLink, error) {
		return &catalog.HUDLink{URL: call.HUDLink()}, nil
	})
	handle(t, catalog.Hold, hold)
	handle(t, catalog.Answer, answer)
	handle(t, catalog.MemoryAdd, limited(importPages))
	handle(t, catalog.MemoryExport, limited(notIsolated(remembered(exportPages))))
	handle(t, catalog.MemoryStatus, limited(remembered(memoryStatus)))
	handle(t, catalog.OwnSiteNotes, limited(siteNotes(true)))
	handle(t, catalog.Rank, limited(rankStep))
	handle(t, catalog.Attach, limited(attach))
	handle(t, catalog.Detach, detach)
	handle(t, catalog.Share, limited(share))
	handle(t, catalog.Pair, limited(pair))
	handle(t, catalog.Unpair, unpair)
	return t
}

// limited brings the limits and the secrets up to date first, as is done for every tool.
func limited[A, R any](run func(context.Context, Call, A) (*R, error)) func(context.Context, Call, A) (*R, error) {
	return func(ctx context.Context, call Call, args A) (*R, error) {
		if err := call.Enforcer.RefreshPolicy(ctx); err != nil {
			return nil, err
		}
		call.Secrets.Prepare(ctx)
		return run(ctx, call, args)
	}
}

func confirm(ctx context.Context, call Call, args catalog.ConfirmArgs) (*catalog.Confirmations, error) {
	if args.ID == "" {
		return &catalog.Confirmations{Waiting: call.Policy.Waiting(ctx, 0)}, nil
	}
	answer, asked, err := call.Policy.Answer(ctx, args.ID, !args.Refuse)
	if err != nil {
		return nil, err
	}
	asker := call.Manager.ExactSession(policy.Caller{Session: asked.Session, Isolated: asked.Isolated})
	call.Desk.Timeline.Add(handoff.Decision, asker, "confirmation "+args.ID, answer+": "+asked.What)
	return &catalog.Confirmations{Said: catalog.Said{Message: answer + ": " + asked.Details()}}, nil
}

func hold(ctx context.Context, call Call, args catalog.HoldArgs) (*catalog.Said, error) {
	said := map[string]string{catalog.Paused: "paused", catalog.TakenOver: "took over", "": "handed back"}[args.Mode]
	if args.Mode != "" {
		call.Desk.Hold(ctx, call.Session, args.Mode)
	} else if !call.Desk.Release(ctx, call.Session, true, catalog.Paused, catalog.TakenOver) {
		return &catalog.Said{Message: "the session " + call.Session.Name + " was not paused"}, nil
	}
	call.Desk.Timeline.Add(handoff.Decision, call.Session, said, "the session "+call.Session.Name)
	return &catalog.Said{Message: said + " the session " + call.Session.Name}, nil
}

func answer(ctx context.Context, call Call, args catalog.AnswerArgs) (*catalog.Requests, error) {
	open := call.Desk.Requests(nil)
	if args.ID == "" && (args.Cancel || args.Note != "") {
		return nil, problem.New(problem.BadRequest, "say which request").Try("gw-browser answer lists them")
	} else if args.ID == "" {
		return &catalog.Requests{Open: open}, nil
	}
	if err := call.Desk.Answer(ctx, args); err != nil {
		return nil, err
	}
	said := map[bool]string{false: "finished", true: "cancelled"}[args.Cancel]
	for _, request := range open {
		if request.ID == args.ID {
			call.Desk.Timeline.Add(
				handoff.Decision,
				call.Session,
				said,
				strings.TrimSpace(request.Reason+"\n"+args.Note),
			)
		}
	}
	return &catalog.Requests{Said: catalog.Said{Message: said + " " + args.ID}}, nil
}

// check is the part of doctor that only the host can do.
func check(ctx context.Context, call Call, _ catalog.NoArgs) (*catalog.Checkup, error) {
	result := &catalog.Checkup{}
	config := call.Home.Base().Path(home.ConfigFile)
	if _, err := os.Stat(config); err != nil {
		config = "none is set in " + config
	}
	result.Add("limits", config, call.Enforcer.RefreshPolicy(ctx))
	_, err := vault.NewSealer(ctx, call.Home)
	result.Add("key", "it can be read", err)
	secrets, err := call.Secrets.List(ctx)
	result.Add("secrets", fmt.Sprint(len(secrets), " stored"), err)
	vaults := vault.In(call.Home)
	err = nil
	for _, name := range vaults.Names() {
		_, flaw := vaults.Open(ctx, name)
		err = cmp.Or(err, flaw)
	}
	result.Add("saved sign-ins", fmt.Sprint(len(vaults.Names()), " stored"), err)
	state, err := call.Memory.State(ctx, true)
	if err == nil {
		_, err = call.Memory.Notes.List("")
	}
	result.Add("memory", strings.ReplaceAll(cmp.Or(state, &catalog.MemoryState{}).Text(), "\n", "; "), err)

	var sockets error
	ctx, cancel := context.WithTimeout(ctx, readLimit+readLimit)
	defer cancel()
	err = cmp.Or(call.Restorer.Load(ctx), call.Session.WithBackgroundTab(ctx, func(tab *session.Tab) error {
		if emulate.LimitSockets(tab.Session, call.Policy).Wait(ctx, nil) != nil {
			sockets = problem.New(problem.NotSupported, "this browser cannot hold WebSockets to the domain rules").
				Try("update it, or run gw-browser install --download")
		}
		top, err := tab.Top(ctx)
		if err == nil {
			_, err = top.Facts(ctx)
		}
		return err
	}))
	product := ""
	if running := call.Supervisor.Running(); running != nil {
		product = running.Traits().Product
	}
	if result.Add("launch", product+" runs a page", err) {
		result.Add("domain rules", "the browser takes them", sockets)
	}
	return result, nil
}
