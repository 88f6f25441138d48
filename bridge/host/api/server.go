// Package api is the tools' HTTP listener.
package api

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
	"slices"
	"strings"
	"sync"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/memory"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/secret"
	"gateway/bridge/session"
	"gateway/bridge/session/supervisor"
	"gateway/libs/catalog"
	"gateway/libs/heap"
	"gateway/libs/home"
	"gateway/libs/httpauth"
	"gateway/libs/problem"
	"gateway/libs/version"
)

// Server answers the host's routes.
type Server struct {
	Home       home.Dir
	Policy     *policy.Policy
	Secrets    *secret.Store
	Memory     *memory.Memory
	Manager    *session.Manager
	Supervisor *supervisor.Supervisor
	// Base has the fields that are the same in every call.
	Base   tools.Call
	Around *tools.Surroundings
	Tools  tools.Table
	// Personal needs PersonKey rather than Token.
	Personal         tools.Table
	Token, PersonKey string
	// Port is the one that it listens on, on 127.0.0.1.
	Port int
	// Stop asks the host to end, and says whether a caller wished it.
	Stop func(onPurpose bool)

	mu     sync.Mutex
	counts map[string]int
	// calls counts those that are going on, and quietSince is when the last one ended.
	calls      int
	quietSince time.Time
	leaving    bool
	idle       *time.Timer
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := httpauth.Program(r, s.Port); err != nil {
		s.turnAway(w, err)
		return
	}
	if r.Method == http.MethodGet && r.URL.Path == catalog.HealthRoute {
		s.reply(w, &struct {
			catalog.Status
			State   string `json:"status"`
			Version string `json:"version"`
		}{State: "ok", Version: version.Version}, nil)
		return
	}
	name, isTool := strings.CutPrefix(r.URL.Path, catalog.ToolsRoute)
	wish, isPersonal := strings.CutPrefix(r.URL.Path, catalog.PersonRoute)
	key, keptIn := s.Token, home.HostFile
	if isPersonal {
		key, keptIn = s.PersonKey, home.PersonKeyFile
	}
	switch err := httpauth.Bearer(w, r, key, keptIn); {
	case err != nil:
		s.turnAway(w, err)
	case r.Method == http.MethodPost && r.URL.Path == catalog.StopRoute:
		s.Leave()
		s.reply(w, nil, nil)
		s.Stop(true)
	case r.Method == http.MethodPost && r.URL.Path == catalog.RetireRoute:
		s.reply(w, &catalog.Retired{Retired: s.retire(0)}, nil)
	case r.Method == http.MethodPost && (isTool || s.Personal[wish] != nil):
		if !s.begin() {
			w.Header().Set(catalog.LeavingHeader, "1")
			s.reply(w, nil, problem.New(problem.NoHost, "the host is ending, and has done nothing").Try("try again"))
			return
		}
		defer s.end()
		defer s.Memory.Gate.Enter()()
		if isTool {
			s.serveTool(w, r, name, func(*tools.Call) {})
		} else {
			s.servePerson(w, r, wish)
		}
	default:
		s.reply(
			w,
			nil,
			problem.New(problem.UnknownTool, "there is no route %s %.100s", r.Method, r.URL.Path).
				Try("POST to %sNAME", catalog.ToolsRoute),
		)
	}
}

func (s *Server) turnAway(w http.ResponseWriter, err error) {
	s.Policy.Audit.Refused(policy.Caller{}, "host", err)
	s.reply(w, nil, err)
}

func (s *Server) servePerson(w http.ResponseWriter, r *http.Request, wish string) {
	call, args, err := s.readCall(w, r)
	var result catalog.Result
	if err == nil {
		result, err = s.Personal[wish](r.Context(), call, args)
	}
	s.reply(w, result, err)
}

func (s *Server) serveTool(w http.ResponseWriter, r *http.Request, name string, adjust func(*tools.Call)) {
	entry, err := catalog.Lookup(name)
	var call tools.Call
	var args []byte
	if err == nil {
		call, args, err = s.readCall(w, r)
	}
	if err != nil {
		s.reply(w, nil, err)
		return
	}
	adjust(&call)
	call.Choice = tools.NewTabChoice(call.Session)
	s.count(name)
	ctx, cancel := tools.Limited(r.Context(), entry)
	defer cancel()
	progress := startProgress(w, r, name)
	call.Counts, call.Progress = s.countsSoFar, func(line string) { progress.set(s.Secrets.Scrubber.Text(line)) }
	result, err := s.run(ctx, entry, call, args)
	progress.stop()
	s.Policy.Audit.Refused(call.Session.Caller, name, err)
	if result == nil {
		result = &catalog.Status{}
	} else {
		result.Outcome().Evidence = err != nil
	}
	if entry.OnTab {
		call.Choice.Report(result)
	}
	if r.Context().Err() == nil {
		// A caller that has gone would take them with it.
		result.Outcome().Note(call.Session.TakeNotices()...)
	}
	neverLaunched := problem.Is(err, problem.NoBrowser) && !s.Supervisor.HasLaunched()
	if neverLaunched {
		s.Leave()
	}
	Send(w, result, err, call.ReplyFilter(entry))
	if neverLaunched {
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

func (s *Server) readCall(w http.ResponseWriter, r *http.Request) (call tools.Call, args []byte, err error) {
	sessionName := cmp.Or(r.Header.Get(catalog.SessionHeader), catalog.DefaultSession)
	if err := catalog.CheckSessionName(sessionName); err != nil {
		return call, nil, err
	}
	folders := append([]string{r.Header.Get(catalog.FolderHeader)}, r.Header.Values(catalog.RootHeader)...)
	for i := range folders {
		folders[i], err = url.PathUnescape(folders[i])
		if err != nil {
			return call, nil, problem.New(problem.BadRequest, "a folder's header is wrong: %v", err).
				Try("percent-encode the path")
		}
	}
	if r.ContentLength <= catalog.LargestArgs {
		args, err = io.ReadAll(http.MaxBytesReader(w, r.Body, catalog.LargestArgs))
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge || r.ContentLength > catalog.LargestArgs {
		w.Header().Set("Connection", "close")
		err = catalog.ErrTooLarge
	}
	is := func(header string) bool { return r.Header.Get(header) != "" }
	call = s.Base
	call.Session = s.Manager.Session(policy.Caller{Session: sessionName, Isolated: is(catalog.IsolatedHeader)})
	call.Folders = policy.Folders{Work: folders[0], Roots: folders[1:], Typed: is(catalog.TypedHeader)}
	call.Listening = is(catalog.ListeningHeader)
	return call, args, err
}

func (s *Server) run(
	ctx context.Context,
	entry *catalog.Entry,
	call tools.Call,
	args []byte,
) (result catalog.Result, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a tool failed", "tool", entry.Name, "fault", fault, "stack", string(debug.Stack()))
			result, err = nil, fmt.Errorf("%s failed: %v", entry.Name, fault)
		}
	}()
	return s.Tools.Run(ctx, call, entry, args)
}

func (s *Server) reply(w http.ResponseWriter, result catalog.Result, err error) {
	Send(w, result, err, s.Secrets.Scrubber.Stored())
}

// Send answers a request with a result, or with a failure and its evidence.
func Send(w http.ResponseWriter, result catalog.Result, err error, filter redact.Filter) {
	if result == nil {
		result = &catalog.Status{}
	}
	status := result.Outcome()
	status.Conclude(err)
	w.Header().Set("Content-Type", "application/json")
	// A wait that has run out, or been called off, is an answer, not a refusal.
	if status.Error != nil &&
		(!status.Evidence || status.Error.Code != problem.Timeout && status.Error.Code != problem.Cancelled) {
		w.WriteHeader(status.Error.Code.HTTPStatus())
	}
	body := encode(result)
	clean := filter.JSON(body)
	wasMasked := !bytes.Equal(body, clean) && redact.HasMasked(string(body), string(clean))
	if wasMasked && !slices.Contains(status.Notices, redact.MaskNotice) {
		status.Note(redact.MaskNotice)
		clean = filter.JSON(encode(result))
	}
	heap.NoteWork(len(body))
	_, _ = w.Write(clean) // A caller that has gone cannot be told.
}

func encode(result catalog.Result) []byte {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		slog.Error("a result cannot be sent", "error", err)
	}
	return body.Bytes()
}
