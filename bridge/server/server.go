// Package server is the tools' HTTP listener.
package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"gateway/bridge/handlers"
	"gateway/bridge/session"
	"gateway/libs/admit"
	"gateway/libs/catalog"
	"gateway/libs/heap"
	"gateway/libs/home"
	"gateway/libs/problem"
	"gateway/libs/version"
)

const (
	largestBody = 8 << 20
	longestCall = 300 * time.Second
)

// Server answers the host's routes.
type Server struct {
	Home    home.Dir
	Manager *session.Manager
	Tools   handlers.Table
	Token   string
	// Port is the one that it listens on, on 127.0.0.1.
	Port int
	// Stop asks the host to end, and says whether a caller wished it.
	Stop func(onPurpose bool)

	mu     sync.Mutex
	counts map[string]int
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := admit.Program(r, s.Port); err != nil {
		reply(w, nil, err)
		return
	}
	if r.Method == http.MethodGet && r.URL.Path == catalog.HealthRoute {
		reply(w, &struct {
			catalog.Status
			State   string `json:"status"`
			Version string `json:"version"`
		}{State: "ok", Version: version.Version}, nil)
		return
	}
	name, isTool := strings.CutPrefix(r.URL.Path, catalog.ToolsRoute)
	switch err := admit.Bearer(w, r, s.Token, home.HostFile); {
	case err != nil:
		reply(w, nil, err)
	case r.Method == http.MethodPost && r.URL.Path == catalog.StopRoute:
		reply(w, nil, nil)
		s.Stop(true)
	case r.Method == http.MethodPost && isTool:
		s.serveTool(w, r, name)
	default:
		reply(w, nil, problem.New(problem.UnknownTool, "there is no route %s %.100s", r.Method, r.URL.Path).Try("POST to %sNAME", catalog.ToolsRoute))
	}
}

func (s *Server) serveTool(w http.ResponseWriter, r *http.Request, name string) {
	entry, err := catalog.Lookup(name)
	var call handlers.Call
	var args []byte
	if err == nil {
		call, args, err = s.readCall(w, r)
	}
	if err != nil {
		reply(w, nil, err)
		return
	}
	s.count(name)
	ctx, cancel := context.WithTimeout(r.Context(), longestCall)
	defer cancel()
	progress := startProgress(w, r, name)
	call.Progress, call.Counts = progress.set, s.countsSoFar
	result, err := s.run(ctx, entry, call, args)
	progress.stop()
	if result == nil {
		result = &catalog.Status{}
	} else {
		result.Outcome().Evidence = err != nil
	}
	if entry.Successor != nil {
		result.Outcome().Deprecated = fmt.Sprintf("%s is deprecated: use %s", name, entry.Successor.Name)
	}
	if r.Context().Err() == nil {
		// A caller that has gone would take them with it.
		result.Outcome().Note(call.Session.TakeNotices()...)
	}
	reply(w, result, err)
	if problem.Is(err, problem.NoBrowser) && !s.Manager.HasLaunched() {
		// The cure may be another GW_CHROME or GW_HEADLESS, which only a new host would see.
		s.Stop(false)
	}
}

func (s *Server) count(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.counts == nil {
		s.counts = map[string]int{}
	}
	s.counts[name]++
}

func (s *Server) countsSoFar() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.counts)
}

func (s *Server) readCall(w http.ResponseWriter, r *http.Request) (call handlers.Call, args []byte, err error) {
	sessionName := cmp.Or(r.Header.Get(catalog.SessionHeader), catalog.DefaultSession)
	if err := catalog.CheckSessionName(sessionName); err != nil {
		return call, nil, err
	}
	folder, err := url.PathUnescape(r.Header.Get(catalog.FolderHeader))
	if err != nil {
		return call, nil, problem.New(problem.BadRequest, "%s: %v", catalog.FolderHeader, err).Try("percent-encode the path")
	}
	args, err = io.ReadAll(http.MaxBytesReader(w, r.Body, largestBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		err = problem.New(problem.BadRequest, "the arguments are over the limit of %d MiB", largestBody>>20).Try("send less at a time")
	}
	return handlers.Call{Home: s.Home, Manager: s.Manager, Session: s.Manager.Session(sessionName), Folder: folder, Listening: r.Header.Get(catalog.ListeningHeader) != ""}, args, err
}

func (s *Server) run(ctx context.Context, entry *catalog.Entry, call handlers.Call, args []byte) (result catalog.Result, err error) {
	name := entry.Name
	if entry.Successor != nil {
		if args, err = entry.Translate(args); err != nil {
			return nil, err
		}
		name = entry.Successor.Name
	}
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a tool failed", "tool", name, "fault", fault, "stack", string(debug.Stack()))
			result, err = nil, fmt.Errorf("%s failed: %v", name, fault)
		}
	}()
	return s.Tools[name](ctx, call, args)
}

func reply(w http.ResponseWriter, result catalog.Result, err error) {
	if result == nil {
		result = &catalog.Status{}
	}
	status := result.Outcome()
	status.Conclude(err)
	w.Header().Set("Content-Type", "application/json")
	// A wait that has run out is an answer, not a refusal.
	if status.Error != nil && (status.Error.Code != problem.Timeout || !status.Evidence) {
		w.WriteHeader(status.Error.Code.HTTPStatus())
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		slog.Error("a result cannot be sent", "error", err)
	}
	heap.NoteReply(body.Len())
	_, _ = body.WriteTo(w) // A caller that has gone cannot be told.
}
