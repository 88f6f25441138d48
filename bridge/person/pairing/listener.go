// Package pairing authenticates the callers that cannot read the host's token from the state folder: the browser
// extension and remote agents. Each kind has its own credentials and its own loopback listener.
package pairing

import (
	"net"
	"net/http"
	"time"

	"gateway/bridge/security/policy"
	"gateway/libs/problem"
)

const readHeaderTimeout = 10 * time.Second

// listener is an HTTP server on 127.0.0.1 that is not started until a caller has been invited.
type listener struct {
	// Handler and Policy must be set before the listener opens.
	Handler http.Handler
	Policy  *policy.Policy

	// server is nil until the listener opens.
	server *http.Server
	port   int
}

// open starts listening on port, or on any free port if that is 0. It does nothing if the listener is already open.
func (l *listener) open(port int) error {
	if l.server != nil {
		return nil
	}
	socket, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return problem.New(problem.BadRequest, "%v", err).Try("stop the program that uses that port, or choose another")
	}
	server := &http.Server{Handler: l.Handler, ReadHeaderTimeout: readHeaderTimeout}
	l.server = server
	l.port = socket.Addr().(*net.TCPAddr).Port
	l.Policy.BlockPort(l.port)
	go func() { _ = server.Serve(socket) }() // It serves until the host ends.
	return nil
}

// Reject answers a request that has a bad token with an empty 401, and writes that to the audit log under kind.
func (l *listener) Reject(w http.ResponseWriter, kind string) {
	const reason = string(problem.Unauthorized) + ": the token is missing, wrong, expired or revoked"
	l.Policy.Audit.Log(policy.Caller{}, kind, reason)
	w.Header().Set("WWW-Authenticate", "Bearer")
	w.WriteHeader(http.StatusUnauthorized)
}
