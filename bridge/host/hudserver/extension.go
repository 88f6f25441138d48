package hudserver

import (
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/coder/websocket"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/host/hudserver/terminal"
	"gateway/bridge/security/policy"
	"gateway/hud"
	"gateway/libs/problem"
)

// extensionSocket accepts the extension's WebSockets. It skips the library's check of the origin, which would demand
// the listener's own: ExtensionHandler has checked for the extension's origin already.
var extensionSocket = &websocket.AcceptOptions{Subprotocols: []string{"gateway"}, InsecureSkipVerify: true}

// ExtensionHandler returns the handler of the extension's listener. Every request must come from the extension's
// origin, and all but the two that establish trust need a credential too.
func (s *Server) ExtensionHandler() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /pair", s.servePair)
	routes.HandleFunc("POST /hello", s.serveHello)
	routes.HandleFunc("GET /relay", s.withToken(s.serveRelay))
	routes.HandleFunc("GET /live", s.withToken(s.liveHandler(extensionSocket)))
	routes.HandleFunc("POST /api/{name}", s.withToken(s.callHandler(s.Registry.Extension)))
	routes.HandleFunc("GET /terminal", s.withTicket(s.serveTerminal))
	routes.HandleFunc("/", s.withToken(http.NotFound))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Origin") != hud.ExtensionOrigin {
			refusal := problem.New(problem.Forbidden, "this request is not from Gateway's extension")
			s.Policy.Audit.LogRefusal(policy.Caller{}, "extension", refusal)
			http.Error(w, refusal.Message, http.StatusForbidden)
			return
		}
		w.Header().Set("Access-Control-Allow-Origin", hud.ExtensionOrigin)
		w.Header().Set("Access-Control-Allow-Headers", "Authorization")
		if r.Method != http.MethodOptions {
			routes.ServeHTTP(w, r)
		}
	})
}

// credential returns a request's bearer token. A browser cannot set that header on a WebSocket, so there the credential
// is the second subprotocol.
func credential(r *http.Request) string {
	if _, second, ok := strings.Cut(r.Header.Get("Sec-WebSocket-Protocol"), ","); ok {
		return strings.TrimSpace(second)
	}
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func (s *Server) withToken(serve http.HandlerFunc) http.HandlerFunc {
	return s.withCredential(false, serve)
}
func (s *Server) withTicket(serve http.HandlerFunc) http.HandlerFunc {
	return s.withCredential(true, serve)
}

// withCredential requires the extension's token, or a terminal ticket. It cancels the request if the pairing ends.
func (s *Server) withCredential(isTicket bool, serve http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		lifetime := s.Extension.Admit(credential(r), isTicket)
		if lifetime == nil {
			s.Extension.Reject(w, "extension")
			return
		}
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		stopWatching := context.AfterFunc(lifetime, cancel)
		defer stopWatching()
		serve(w, r.WithContext(ctx))
	}
}

// servePair trades a pairing code for a token.
func (s *Server) servePair(w http.ResponseWriter, r *http.Request) {
	token, err := s.Extension.Pair(credential(r))
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	case token == "":
		s.Extension.Reject(w, "extension")
	default:
		_, _ = io.WriteString(w, token) // An extension that misses the token must pair again.
	}
}

// serveHello proves to the extension that this is the host that it was paired with, before it sends its token.
func (s *Server) serveHello(w http.ResponseWriter, r *http.Request) {
	challenge, _ := io.ReadAll(io.LimitReader(r.Body, 100)) // A partial challenge only gives a proof that fails.
	_, _ = w.Write(s.Extension.Prove(challenge))
}

// serveRelay accepts the WebSocket that carries CDP to the extension's browser, and returns when that closes.
func (s *Server) serveRelay(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, extensionSocket)
	if err != nil {
		return
	}
	relay := cdp.NewSocket(conn)
	stopWatching := context.AfterFunc(r.Context(), func() { _ = relay.Close() }) // Closing a socket cannot fail.
	defer stopWatching()
	s.Extension.SetRelay(relay)
	<-relay.Ended.Done()
}

func (s *Server) serveTerminal(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, extensionSocket)
	if err != nil {
		return
	}
	terminal.Serve(r.Context(), conn, s.Policy, s.Enforcer.RefreshPolicy)
}
