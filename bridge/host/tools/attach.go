package tools

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"os"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/target"

	"gateway/bridge/person/handoff"
	"gateway/hud"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func attach(ctx context.Context, call Call, to catalog.Attachment) (*catalog.Attached, error) {
	if to.Via == catalog.ViaExtension && !call.Extension.Connected() {
		return offerPairing(ctx, call, to)
	}
	// The extension has one connection, which is in use if it is attached already.
	if to.Via != catalog.ViaExtension || call.Supervisor.Attachment().Via != to.Via {
		if err := call.Supervisor.Attach(ctx, to, true); err != nil {
			return nil, err
		}
	}
	running, err := call.Supervisor.Browser(ctx)
	if err != nil {
		return nil, err
	}
	said := strings.TrimSuffix(
		fmt.Sprintf("attached to %s, by %s at %s", running.Traits().Product, to.Via, to.Place()),
		" at ",
	)
	call.Desk.Timeline.Add(handoff.Decision, call.Session, "attached", said)
	return &catalog.Attached{Said: catalog.Said{Message: said}}, nil
}

func offerPairing(ctx context.Context, call Call, to catalog.Attachment) (result *catalog.Attached, err error) {
	result = &catalog.Attached{Folder: call.Home.Path("extension")}
	err = cmp.Or(os.RemoveAll(result.Folder), os.CopyFS(result.Folder, hud.Extension()))
	if err == nil {
		result.Code, err = call.Extension.Code()
	}
	if err == nil && call.Supervisor.Attachment().Via != to.Via {
		err = call.Supervisor.Attach(ctx, to, false)
	}
	if err != nil {
		return nil, err
	}
	result.Link = hud.ExtensionOrigin + "/panel.html?code=" + result.Code
	result.Message = fmt.Sprintf(`the extension is not connected. If it is paired, start its browser. Otherwise:
1. In chrome://extensions, switch on Developer mode, and load this folder unpacked: %s
2. Click its icon, and enter this code, which works once and for ten minutes: %s`, result.Folder, result.Code)
	return result, nil
}

func detach(ctx context.Context, call Call, args catalog.DetachArgs) (_ *catalog.Said, err error) {
	said := "nothing was attached"
	if call.Supervisor.Attachment().Via != "" {
		said, err = "detached: Gateway's own browser is used again", call.Supervisor.Attach(
			ctx,
			catalog.Attachment{},
			false,
		)
	}
	if args.Forget && err == nil {
		said, err = said+", and no extension is paired", call.Extension.Forget()
	}
	if err != nil {
		return nil, err
	}
	return &catalog.Said{Message: said}, nil
}

func share(ctx context.Context, call Call, args catalog.ShareArgs) (*catalog.Shared, error) {
	infos, err := call.Manager.UnsharedTabs(ctx)
	if err != nil {
		return nil, err
	}
	result := &catalog.Shared{Tabs: []catalog.Tab{}}
	for _, info := range infos {
		id := string(info.TargetID)
		title := html.UnescapeString(info.Title)
		if wanted := strings.ToLower(
			args.Tab,
		); strings.EqualFold(id, wanted) ||
			strings.Contains(strings.ToLower(title+"\n"+info.URL), wanted) {
			result.Tabs = append(result.Tabs, catalog.Tab{ID: id, Title: title, URL: info.URL})
		}
	}
	switch {
	case args.Tab == "":
		return result, nil
	case len(result.Tabs) == 0:
		return nil, problem.New(problem.NoTab, "no such tab of yours can be shared").
			Try("gw-browser share lists those that can; with the extension, use its side panel")
	case len(result.Tabs) > 1:
		return result, problem.New(problem.Ambiguous, "%d tabs have that", len(result.Tabs)).Try("give the id of one")
	}
	tab, err := call.Session.ShareTab(
		ctx,
		infos[slices.IndexFunc(infos, func(info *target.Info) bool { return string(info.TargetID) == result.Tabs[0].ID })].TargetID,
	)
	if err != nil {
		return nil, err
	}
	result.Tabs[0].ID = tab.ID()
	result.Message = "shared as " + result.Tabs[0].String()
	call.Session.Notify("the person has shared a tab, which is now the active one: " + result.Tabs[0].String())
	call.Desk.Timeline.Add(handoff.Decision, call.Session, "shared a tab", result.Tabs[0].String())
	return result, nil
}

func pair(ctx context.Context, call Call, args catalog.PairArgs) (*catalog.Paired, error) {
	paired, err := call.Remotes.Issue(ctx, call.Manager, call.Session, args)
	if err == nil {
		call.Policy.Audit.Note(call.Session.Caller, "pair", paired.String())
	}
	return paired, err
}

func unpair(_ context.Context, call Call, args catalog.UnpairArgs) (*catalog.Pairings, error) {
	result := &catalog.Pairings{}
	if args.ID != "" {
		if err := call.Remotes.Revoke(args.ID); err != nil {
			return nil, err
		}
		result.Message = "revoked " + args.ID
	}
	result.Pairings = call.Remotes.List()
	return result, nil
}
