package api

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"

	"gateway/bridge/host/tools"
	"gateway/bridge/internal/panics"
	"gateway/bridge/person/pairing"
	"gateway/bridge/security/policy"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// serveTool runs an agent's call of a tool, and writes the reply. grant is nil unless the agent is a remote one.
func (s *Server) serveTool(w http.ResponseWriter, r *http.Request, name string, grant *pairing.Grant) {
	tool, err := catalog.Lookup(name)
	if err != nil {
		s.reply(w, nil, err)
		return
	}
	call, args, err := s.readCall(w, r)
	if err != nil {
		s.reply(w, nil, err)
		return
	}
	if grant != nil {
		call.Session = grant.Session
		call.Folders = policy.Folders{}
	}
	call.Choice = tools.NewTabChoice(call.Session)
	s.countCall(name)

	progress := startProgress(w, r, name)
	call.Progress = func(line string) { progress.set(s.Redactor.Text(line)) }
	ctx, receipt := view.WithReceipt(tools.WithAskingWatcher(r.Context(), progress.countRequests))
	result, err := s.dispatch(ctx, call, tool, args)
	progress.stop()

	if result == nil {
		result = &catalog.Status{}
	} else {
		result.Outcome().Evidence = err != nil
	}
	if tool.OnTab {
		call.Choice.Report(result)
	}
	if r.Context().Err() == nil {
		// If the caller has gone, the notices wait for the session's next reply.
		result.Outcome().Note(call.Session.TakeNotices()...)
		receipt.Sent(result.Text)
	}
	// If the browser has never started, the cure may be another GW_CHROME or GW_HEADLESS. Only a new host would see
	// that.
	cannotLaunch := problem.Is(err, problem.NoBrowser) && !s.Supervisor.HasLaunched()
	if cannotLaunch {
		s.RefuseCalls()
	}
	WriteReply(w, result, err, call.ReplyFilter(s.Redactor, tool))
	if cannotLaunch {
		s.Stop(false)
	}
}

// dispatch runs a tool call, and turns a panic in it into an error.
func (s *Server) dispatch(
	ctx context.Context,
	call tools.Call,
	tool *catalog.Entry,
	args []byte,
) (result catalog.Result, err error) {
	err = panics.Catch(tool.Name, func() (err error) {
		result, err = s.Dispatcher.Dispatch(ctx, call, tool, args)
		return err
	})
	return result, err
}

// servePerson runs one of the person's calls, and writes the reply.
func (s *Server) servePerson(w http.ResponseWriter, r *http.Request, handler tools.Handler) {
	call, args, err := s.readCall(w, r)
	if err != nil {
		s.reply(w, nil, err)
		return
	}
	result, err := handler(r.Context(), call, args)
	s.reply(w, result, err)
}

// readCall reads the caller's session and folders from a request's headers, and the JSON arguments from its body.
func (s *Server) readCall(w http.ResponseWriter, r *http.Request) (call tools.Call, args []byte, err error) {
	sessionName := cmp.Or(r.Header.Get(catalog.SessionHeader), catalog.DefaultSession)
	if err := catalog.CheckSessionName(sessionName); err != nil {
		return call, nil, err
	}
	call.Folders, err = readFolders(r.Header)
	if err != nil {
		return call, nil, err
	}
	args, err = readBody(w, r)
	caller := policy.Caller{Session: sessionName, Isolated: r.Header.Get(catalog.IsolatedHeader) != ""}
	call.Session = s.Sessions.Session(caller)
	call.Listening = r.Header.Get(catalog.ListeningHeader) != ""
	return call, args, err
}

func readFolders(header http.Header) (_ policy.Folders, err error) {
	paths := append([]string{header.Get(catalog.FolderHeader)}, header.Values(catalog.RootHeader)...)
	for i := range paths {
		paths[i], err = url.PathUnescape(paths[i])
		if err != nil {
			return policy.Folders{}, problem.New(problem.BadRequest, "a folder's header is wrong: %v", err).
				Try("percent-encode the path")
		}
	}
	return policy.Folders{Work: paths[0], Roots: paths[1:], Typed: header.Get(catalog.TypedHeader) != ""}, nil
}

// readBody reads a request's body, up to the limit for arguments. It does not read a body that is declared too large.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength <= catalog.MaxArgsBytes {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, catalog.MaxArgsBytes))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); !tooLarge {
			return body, err
		}
	}
	// The rest of the body is still on the connection, so the connection cannot be used again.
	w.Header().Set("Connection", "close")
	return nil, catalog.ErrTooLarge
}

func (s *Server) countCall(tool string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.callCounts == nil {
		s.callCounts = map[string]int{}
	}
	s.callCounts[tool]++
}

// CallCounts returns how often each tool has been called over HTTP.
func (s *Server) CallCounts() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.callCounts)
}
