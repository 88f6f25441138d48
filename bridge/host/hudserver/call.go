package hudserver

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path/filepath"

	"gateway/bridge/host/api"
	"gateway/bridge/host/tools"
	"gateway/bridge/person/video"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// newCall reads from a URL's query which session and tab a call is about. A tab that has closed is an error, because
// the person's action must not go to the active tab instead.
func (s *Server) newCall(query url.Values) (call tools.Call, err error) {
	caller := policy.Caller{
		Session:  cmp.Or(query.Get("session"), catalog.DefaultSession),
		Isolated: query.Get("isolated") == "true",
	}
	if err := catalog.CheckSessionName(caller.Session); err != nil {
		return call, err
	}
	call = tools.Call{Session: s.Sessions.ExactSession(caller), Progress: func(string) {}}
	if tabID := query.Get("tab"); tabID != "" {
		call.ViewedTab, err = call.Session.FindTab(tabID)
	}
	return call, err
}

// callHandler returns the handler of POST /api/{name}, which makes the calls in a table.
func (s *Server) callHandler(table tools.Table) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		result, err := s.runCall(w, r, table[r.PathValue("name")])
		api.WriteReply(w, result, err, s.Redactor.ForLogs())
	}
}

func (s *Server) runCall(w http.ResponseWriter, r *http.Request, handler tools.Handler) (catalog.Result, error) {
	call, queryErr := s.newCall(r.URL.Query())
	args, bodyErr := readBody(w, r)
	if handler == nil {
		return nil, problem.New(problem.UnknownTool, "the HUD has no such call")
	}
	if err := cmp.Or(queryErr, bodyErr); err != nil {
		return nil, err
	}
	_ = s.Enforcer.RefreshPolicy(r.Context()) // The person must be able to repair broken settings from the HUD.
	s.Secrets.Prepare(r.Context())
	return handler(r.Context(), call, args)
}

// readBody reads a call's JSON arguments, and refuses more than maxBodyBytes of them.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, problem.New(problem.BadRequest, "the arguments are over the limit of %d MiB", maxBodyBytes>>20).
			Try("send less at a time")
	}
	return body, err
}

// serveVideo serves one of a session's videos by its file name.
func (s *Server) serveVideo(w http.ResponseWriter, r *http.Request) {
	call, err := s.newCall(r.URL.Query())
	name := r.PathValue("name")
	if err != nil || filepath.Base(name) != name || filepath.Ext(name) != ".webm" {
		http.NotFound(w, r)
		return
	}
	http.ServeFile(w, r, call.Session.Outputs.Path(video.Folder, name))
}
