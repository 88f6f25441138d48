package api

import (
	"context"
	"net/http"
	"strings"

	"gateway/bridge/host/tools"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// ServeRemote is the listener for remote agents. It goes by no Host, since a tunnel chooses that.
func (s *Server) ServeRemote(w http.ResponseWriter, r *http.Request) {
	token, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	grant := s.Around.Remotes.Find(token)
	if grant != nil {
		defer grant.Enter()()
	}
	if grant == nil || grant.Lasting.Err() != nil {
		s.Around.Remotes.TurnAway(w, "remote")
		return
	}
	name, isTool := strings.CutPrefix(r.URL.Path, catalog.ToolsRoute)
	entry, _ := catalog.Lookup(name) // One that is unknown is refused like any other.
	if !isTool || r.Method != http.MethodPost || r.Header.Get("Origin") != "" || entry == nil ||
		!entry.Remote {
		refusal := grant.Session.RefuseIfConfined(
			textfmt.Truncate(
				r.Method+" "+r.URL.Path,
				100,
			) + map[bool]string{true: " from a page"}[r.Header.Get("Origin") != ""],
		)
		s.Policy.Audit.Refused(grant.Session.Caller, "remote", refusal)
		s.reply(w, nil, refusal)
		return
	} else if !s.begin() {
		s.reply(
			w,
			nil,
			problem.New(problem.NoHost, "the host is ending, and has done nothing").
				Try("ask the person for a new token"),
		)
		return
	}
	defer s.end()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(grant.Lasting, cancel)()
	// The token says who is calling, and no header does.
	r = r.Clone(ctx)
	r.Header = http.Header{catalog.ProgressHeader: r.Header.Values(catalog.ProgressHeader)}
	s.serveTool(w, r, name, func(call *tools.Call) {
		call.Session = grant.Session
		call.Folders = policy.Folders{}
	})
}
