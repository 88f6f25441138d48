// Package memorytools has the handlers of the tools that search and edit the memory: the pages that have been read,
// bookmarks, and notes about sites.
package memorytools

import (
	"context"

	"gateway/bridge/host/tools"
	"gateway/bridge/memory"
	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// Tools holds the services that the handlers use.
type Tools struct {
	Home     home.Dir
	Memory   *memory.Memory
	Sessions *session.Manager
	Refresh  tools.RefreshFunc
}

// Register adds the handlers to a registry.
func (t *Tools) Register(r *tools.Registry) {
	tools.Handle(r.Agent, catalog.Recall, notIsolated(upToDate(t, t.recall)))
	tools.Handle(r.Agent, catalog.BrowsingHistory, notIsolated(upToDate(t, t.browsingHistory)))
	tools.Handle(r.Agent, catalog.Forget, notIsolated(upToDate(t, t.forgetPages)))
	tools.Handle(r.Agent, catalog.AddBookmark, upToDate(t, t.addBookmark))
	tools.Handle(r.Agent, catalog.ListBookmarks, notIsolated(t.listBookmarks))
	tools.Handle(r.Agent, catalog.DeleteBookmark, notIsolated(t.deleteBookmark))
	tools.Handle(r.Agent, catalog.SiteNotes, t.siteNotesOfAgent)

	tools.Handle(r.Person, catalog.MemoryAdd, tools.Refreshed(t.Refresh, t.importPages))
	tools.Handle(r.Person, catalog.MemoryExport, tools.Refreshed(t.Refresh, notIsolated(upToDate(t, t.exportPages))))
	tools.Handle(r.Person, catalog.MemoryStatus, tools.Refreshed(t.Refresh, upToDate(t, t.memoryStatus)))
	tools.Handle(r.Person, catalog.OwnSiteNotes, tools.Refreshed(t.Refresh, t.siteNotesOfPerson))

	for _, tool := range []*catalog.Entry{
		catalog.Recall.Entry,
		catalog.BrowsingHistory.Entry,
		catalog.Forget.Entry,
		catalog.ListBookmarks.Entry,
		catalog.DeleteBookmark.Entry,
	} {
		r.HUD[tool.Name] = t.ignoringIsolation(r.Agent[tool.Name])
	}
}

// upToDate makes a handler wait until the memory has stored every page that has been seen. It also adds the errors of
// the memory's background work to the reply.
func upToDate[A, R any, P interface {
	*R
	catalog.Result
}](t *Tools, run tools.Func[A, R]) tools.Func[A, R] {
	return func(ctx context.Context, call tools.Call, args A) (*R, error) {
		t.Sessions.FinishVisits(ctx)
		result, err := run(ctx, call, args)
		backgroundErrors := t.Memory.TakeErrorNotes()
		if result != nil {
			P(result).Outcome().Note(backgroundErrors...)
		}
		return result, err
	}
}

// notIsolated refuses an isolated session, because the memory holds pages that were read with the profile's sign-ins.
func notIsolated[A, R any](run tools.Func[A, R]) tools.Func[A, R] {
	return func(ctx context.Context, call tools.Call, args A) (*R, error) {
		if call.Session.Caller.Isolated {
			return nil, problem.New(problem.Forbidden, "an isolated session has no access to the memory").
				Try("use a session that is not isolated")
		}
		return run(ctx, call, args)
	}
}

// ignoringIsolation lets the person use the memory in the HUD even while the HUD shows an isolated session.
func (t *Tools) ignoringIsolation(handler tools.Handler) tools.Handler {
	return func(ctx context.Context, call tools.Call, args []byte) (catalog.Result, error) {
		call.Session = t.Sessions.ExactSession(policy.Caller{Session: call.Session.Name})
		return handler(ctx, call, args)
	}
}
