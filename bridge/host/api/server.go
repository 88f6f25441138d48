// Package api serves the host's HTTP routes. It checks who is calling, hands each tool call to the dispatcher, and
// writes the reply. It also stops the host once that has been idle for long enough.
package api

import (
	"net/http"
	"strings"
	"sync"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/person/pairing"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/session"
	"gateway/bridge/session/supervisor"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/httpauth"
	"gateway/libs/problem"
	"gateway/libs/version"
)

// Server is the handler of the host's main listener. Its method ServeRemote is the handler of the listener for remote
// agents.
type Server struct {
	// Port is the port on 127.0.0.1 that the main listener has.
	Port int
	// Token admits agents and commands. PersonKey admits the calls that only the person may make.
	Token     string
	PersonKey string

	Dispatcher tools.Dispatcher
	// PersonCalls has the handlers of the calls that need PersonKey.
	PersonCalls tools.Table

	Sessions   *session.Manager
	Supervisor *supervisor.Supervisor
	Policy     *policy.Policy
	Redactor   *redact.Redactor
	Remotes    *pairing.Remotes
	// PauseBackgroundJobs keeps the memory's background jobs from competing with a call, until resume is called.
	PauseBackgroundJobs func() (resume func())
	// InUse reports whether stopping the host would take something from the person, such as an open HUD.
	InUse func() bool
	// Stop asks the host to stop. requested is false if the host is stopping of its own accord.
	Stop func(requested bool)

	mu         sync.Mutex
	callCounts map[string]int
	// runningCalls counts the calls in progress, and idleSince is when the latest call ended.
	runningCalls int
	idleSince    time.Time
	idleTimer    *time.Timer
	// stopping is set once the host accepts no more calls.
	stopping bool
}

// ServeHTTP checks a request's origin and credentials, and routes it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := httpauth.RejectBrowsers(r, s.Port); err != nil {
		s.reject(w, err)
		return
	}
	if r.Method == http.MethodGet && r.URL.Path == catalog.HealthRoute {
		s.reply(w, &healthReply{State: "ok", Version: version.Version}, nil)
		return
	}
	toolName, isTool := strings.CutPrefix(r.URL.Path, catalog.ToolsRoute)
	personCall, isPersonal := strings.CutPrefix(r.URL.Path, catalog.PersonRoute)
	key, keyFile := s.Token, home.HostFile
	if isPersonal {
		key, keyFile = s.PersonKey, home.PersonKeyFile
	}
	if err := httpauth.RequireBearer(w, r, key, keyFile); err != nil {
		s.reject(w, err)
		return
	}

	isPost := r.Method == http.MethodPost
	switch {
	case isPost && isTool:
		s.runCall(w, func() { s.serveTool(w, r, toolName, nil) })
	case isPost && s.PersonCalls[personCall] != nil:
		s.runCall(w, func() { s.servePerson(w, r, s.PersonCalls[personCall]) })
	case isPost && r.URL.Path == catalog.StopRoute:
		s.RefuseCalls()
		s.reply(w, nil, nil)
		s.Stop(true)
	case isPost && r.URL.Path == catalog.RetireRoute:
		s.reply(w, &catalog.Retired{Retired: s.stopIfIdle(0)}, nil)
	default:
		unknown := problem.New(problem.UnknownTool, "there is no route %s %.100s", r.Method, r.URL.Path)
		s.reply(w, nil, unknown.Try("POST to %sNAME", catalog.ToolsRoute))
	}
}

// healthReply is the answer of the health route, the only route that needs no token.
type healthReply struct {
	catalog.Status
	State   string `json:"status"`
	Version string `json:"version"`
}

// reject answers a request that has failed a check, and writes that to the audit log.
func (s *Server) reject(w http.ResponseWriter, err error) {
	s.Policy.Audit.LogRefusal(policy.Caller{}, "host", err)
	s.reply(w, nil, err)
}

// runCall runs serve as a call in progress. If the host is stopping, it tells the client to try the next host instead.
func (s *Server) runCall(w http.ResponseWriter, serve func()) {
	if !s.beginCall() {
		w.Header().Set(catalog.LeavingHeader, "1")
		s.reply(w, nil, stoppingError().Try("try again"))
		return
	}
	defer s.endCall()
	resume := s.PauseBackgroundJobs()
	defer resume()
	serve()
}

func stoppingError() *problem.Error {
	return problem.New(problem.NoHost, "the host is ending, and has done nothing")
}
