// Package attachtools has the handlers of the person's calls that connect Gateway to something outside: another
// browser, a window for signing in, a tab of the person's own, or a remote agent.
package attachtools

import (
	"context"
	"fmt"
	"html"
	"os"
	"strings"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/host/tools"
	"gateway/bridge/person/handoff"
	"gateway/bridge/person/pairing"
	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/bridge/session/supervisor"
	"gateway/hud"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// Tools holds the services that the handlers use.
type Tools struct {
	Home       home.Dir
	Sessions   *session.Manager
	Supervisor *supervisor.Supervisor
	Restorer   *session.Restorer
	Access     *tools.Access
	Audit      *policy.Audit
	Timeline   *handoff.Timeline
	Extension  *pairing.Extension
	Remotes    *pairing.Remotes
	Refresh    tools.RefreshFunc
}

// Register adds the handlers to a registry.
func (t *Tools) Register(r *tools.Registry) {
	tools.Handle(r.Person, catalog.Attach, tools.Refreshed(t.Refresh, t.attach))
	tools.Handle(r.Person, catalog.Detach, t.detach)
	tools.Handle(r.Person, catalog.SignIn, tools.Refreshed(t.Refresh, t.signIn))
	tools.Handle(r.Person, catalog.Share, tools.Refreshed(t.Refresh, t.share))
	tools.Handle(r.Extension, catalog.Share, tools.Refreshed(t.Refresh, t.share))
	tools.Handle(r.Person, catalog.Pair, tools.Refreshed(t.Refresh, t.pair))
	tools.Handle(r.Person, catalog.Unpair, t.unpair)
}

// attach makes the host use another browser in place of its own.
func (t *Tools) attach(ctx context.Context, call tools.Call, to catalog.Attachment) (*catalog.Attached, error) {
	viaExtension := to.Via == catalog.ViaExtension
	if viaExtension && !t.Extension.Connected() {
		return t.offerPairing(ctx, to)
	}
	// The extension has only one connection. If that is in use already, attaching again would end it.
	alreadyAttached := viaExtension && t.Supervisor.Attachment().Via == catalog.ViaExtension
	if !alreadyAttached {
		if err := t.Supervisor.Attach(ctx, to, true); err != nil {
			return nil, err
		}
	}
	running, err := t.Supervisor.Browser(ctx)
	if err != nil {
		return nil, err
	}
	message := fmt.Sprintf("attached to %s, by %s", running.Traits().Product, to.Via)
	if place := to.RedactedAddress(); place != "" {
		message += " at " + place
	}
	t.Timeline.Add(handoff.Decision, call.Session, "attached", message)
	return &catalog.Attached{MessageResult: catalog.MessageResult{Message: message}}, nil
}

const pairingInstructions = `the extension is not connected. If it is paired, start its browser. Otherwise:
1. In chrome://extensions, switch on Developer mode, and load this folder unpacked: %s
2. Click its icon, and enter this code, which works once and for ten minutes: %s`

// offerPairing unpacks the extension and returns a pairing code. The host uses the extension as soon as it connects.
func (t *Tools) offerPairing(ctx context.Context, to catalog.Attachment) (*catalog.Attached, error) {
	folder := t.Home.Path("extension")
	if err := os.RemoveAll(folder); err != nil {
		return nil, err
	}
	if err := os.CopyFS(folder, hud.Extension()); err != nil {
		return nil, err
	}
	code, err := t.Extension.NewCode()
	if err != nil {
		return nil, err
	}
	if t.Supervisor.Attachment().Via != to.Via {
		if err := t.Supervisor.Attach(ctx, to, false); err != nil {
			return nil, err
		}
	}
	return &catalog.Attached{
		MessageResult: catalog.MessageResult{Message: fmt.Sprintf(pairingInstructions, folder, code)},
		Folder:        folder,
		Code:          code,
		Link:          hud.ExtensionOrigin + "/panel.html?code=" + code,
	}, nil
}

// detach goes back to Gateway's own browser, and on request ends the extension's pairing too.
func (t *Tools) detach(ctx context.Context, _ tools.Call, args catalog.DetachArgs) (*catalog.MessageResult, error) {
	message := "nothing was attached"
	if t.Supervisor.Attachment().Via != "" {
		if err := t.Supervisor.Attach(ctx, catalog.Attachment{}, false); err != nil {
			return nil, err
		}
		message = "detached: Gateway's own browser is used again"
	}
	if args.Forget {
		if err := t.Extension.Unpair(); err != nil {
			return nil, err
		}
		message += ", and no extension is paired"
	}
	return &catalog.MessageResult{Message: message}, nil
}

// share gives one of the person's own tabs to the session. Without a tab's ID or words, it lists the tabs to choose
// from.
func (t *Tools) share(ctx context.Context, call tools.Call, args catalog.ShareArgs) (*catalog.Shared, error) {
	unshared, err := t.Sessions.UnsharedTabs(ctx)
	if err != nil {
		return nil, err
	}
	result := &catalog.Shared{Tabs: matchingTabs(unshared, args.Tab)}
	switch {
	case args.Tab == "":
		return result, nil
	case len(result.Tabs) == 0:
		return nil, problem.New(problem.NoTab, "no such tab of yours can be shared").
			Try("gw-browser share lists those that can; with the extension, use its side panel")
	case len(result.Tabs) > 1:
		return result, problem.New(problem.Ambiguous, "%d tabs have that", len(result.Tabs)).Try("give the id of one")
	}
	shared := &result.Tabs[0]
	tab, err := call.Session.ShareTab(ctx, target.ID(shared.ID))
	if err != nil {
		return nil, err
	}
	shared.ID = tab.ID()
	result.Message = "shared as " + shared.String()
	call.Session.Notify("the person has shared a tab, which is now the active one: " + shared.String())
	t.Timeline.Add(handoff.Decision, call.Session, "shared a tab", shared.String())
	return result, nil
}

// matchingTabs returns the tabs whose ID is query, or whose title or URL contains it, ignoring case.
func matchingTabs(infos []*target.Info, query string) []catalog.Tab {
	query = strings.ToLower(query)
	tabs := []catalog.Tab{}
	for _, info := range infos {
		tab := catalog.Tab{ID: string(info.TargetID), Title: html.UnescapeString(info.Title), URL: info.URL}
		if strings.EqualFold(tab.ID, query) || strings.Contains(strings.ToLower(tab.Title+"\n"+tab.URL), query) {
			tabs = append(tabs, tab)
		}
	}
	return tabs
}

// pair issues a token for a remote agent.
func (t *Tools) pair(ctx context.Context, call tools.Call, args catalog.PairArgs) (*catalog.Paired, error) {
	paired, err := t.Remotes.Issue(ctx, t.Sessions, call.Session, args)
	if err == nil {
		t.Audit.Log(call.Session.Caller, "pair", paired.String())
	}
	return paired, err
}

// unpair revokes a remote agent's token if the call names one, and lists the valid tokens.
func (t *Tools) unpair(_ context.Context, _ tools.Call, args catalog.UnpairArgs) (*catalog.Pairings, error) {
	result := &catalog.Pairings{}
	if args.ID != "" {
		if err := t.Remotes.Revoke(args.ID); err != nil {
			return nil, err
		}
		result.Message = "revoked " + args.ID
	}
	result.Pairings = t.Remotes.List()
	return result, nil
}
