package hudserver

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/coder/websocket"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/host/hudserver/terminal"
	"gateway/bridge/host/tools"
	"gateway/bridge/security/policy"
	"gateway/hud"
	"gateway/libs/problem"
)

// The origin has been checked, and the library would want it to be the listener's own.
var ofExtension = &websocket.AcceptOptions{Subprotocols: []string{"gateway"}, InsecureSkipVerify: true}

// credential is a socket's second subprotocol, since a browser sets no other header there, or else the bearer token.
func credential(r *http.Request) string {
	if _, second, has := strings.Cut(r.Header.Get("Sec-WebSocket-Protocol"), ","); has {
		return strings.TrimSpace(second)
	}
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

// ForExtension is the handler of the extension's listener.
func (p *Panel) ForExtension() http.Handler {
	e := &p.base.Extension
	table := sync.OnceValue(tools.ForExtension)
	routes := http.NewServeMux()
	guarded := func(pattern string, ticket bool, serve http.HandlerFunc) {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			lasting := e.Admit(credential(r), ticket)
			if lasting == nil {
				e.TurnAway(w, "extension")
				return
			}
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			defer context.AfterFunc(lasting, cancel)()
			serve(w, r.WithContext(ctx))
		})
	}
	routes.HandleFunc("POST /pair", func(w http.ResponseWriter, r *http.Request) {
		if token, err := e.Pair(credential(r)); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		} else if token == "" {
			e.TurnAway(w, "extension")
		} else {
			_, _ = io.WriteString(w, token) // An extension that has gone must pair again.
		}
	})
	routes.HandleFunc("POST /hello", func(w http.ResponseWriter, r *http.Request) {
		challenge, _ := io.ReadAll(io.LimitReader(r.Body, 100)) // A part of one gives a proof that fails.
		_, _ = w.Write(e.Prove(challenge))
	})
	guarded("GET /relay", false, func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, ofExtension); err == nil {
			socket := cdp.Over(conn)
			defer context.AfterFunc(r.Context(), func() { _ = socket.Close() })() // That cannot fail.
			e.Offer(socket)
			<-socket.Ended.Done()
		}
	})
	guarded("GET /live", false, func(w http.ResponseWriter, r *http.Request) { p.serveLive(w, r, ofExtension) })
	guarded(
		"POST /api/{name}",
		false,
		func(w http.ResponseWriter, r *http.Request) { p.serveCall(w, r, table()[r.PathValue("name")]) },
	)
	guarded("GET /terminal", true, func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, ofExtension); err == nil {
			terminal.Serve(r.Context(), conn, p.base.Policy, p.base.Enforcer)
		}
	})
	guarded("/", false, http.NotFound)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Origin") != hud.ExtensionOrigin {
			refusal := problem.New(problem.Forbidden, "this request is not from Gateway's extension")
			p.base.Policy.Audit.Refused(policy.Caller{}, "extension", refusal)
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
