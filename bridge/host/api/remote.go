package api

import (
	"context"
	"net/http"
	"strings"

	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// ServeRemote serves remote agents, who may call only the tools with the Remote trait. It does not check the Host
// header, because a tunnel chooses that.
func (s *Server) ServeRemote(w http.ResponseWriter, r *http.Request) {
	token, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	grant := s.Remotes.Find(token)
	if grant == nil {
		s.Remotes.Reject(w, "remote")
		return
	}
	endGrantCall := grant.BeginCall()
	defer endGrantCall()
	// The token may have ended between Find and BeginCall.
	if grant.Lifetime.Err() != nil {
		s.Remotes.Reject(w, "remote")
		return
	}
	name, allowed := remoteTool(r)
	if !allowed {
		refusal := grant.Session.RefuseIfConfined(describeRequest(r))
		s.Policy.Audit.LogRefusal(grant.Session.Caller, "remote", refusal)
		s.reply(w, nil, refusal)
		return
	}
	if !s.beginCall() {
		s.reply(w, nil, stoppingError().Try("ask the person for a new token"))
		return
	}
	defer s.endCall()

	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	stopWatching := context.AfterFunc(grant.Lifetime, cancel)
	defer stopWatching()
	// Only the token says who is calling, so drop the headers that name a session or folders.
	r = r.Clone(ctx)
	r.Header = http.Header{catalog.ProgressHeader: r.Header.Values(catalog.ProgressHeader)}
	s.serveTool(w, r, name, grant)
}

// remoteTool returns the tool that a request calls, and whether a remote agent may make that request.
func remoteTool(r *http.Request) (name string, allowed bool) {
	name, isTool := strings.CutPrefix(r.URL.Path, catalog.ToolsRoute)
	if !isTool || r.Method != http.MethodPost || isFromPage(r) {
		return "", false
	}
	// An unknown tool is refused like a forbidden one, without suggestions.
	tool, err := catalog.Lookup(name)
	return name, err == nil && tool.Remote
}

func isFromPage(r *http.Request) bool { return r.Header.Get("Origin") != "" }

// describeRequest names a request in a refusal.
func describeRequest(r *http.Request) string {
	description := textfmt.Truncate(r.Method+" "+r.URL.Path, 100)
	if isFromPage(r) {
		description += " from a page"
	}
	return description
}
