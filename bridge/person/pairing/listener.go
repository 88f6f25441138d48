// Package pairing holds the credentials and the listeners of those who come from outside the state folder: the extension, and remote agents.
package pairing

import (
	"errors"
	"net"
	"net/http"
	"time"

	"gateway/bridge/security/policy"
	"gateway/libs/problem"
)

const headerLimit = 10 * time.Second

// listener is open only while somebody may come.
type listener struct {
	// Handler must be set before it opens.
	Handler http.Handler
	Policy  *policy.Policy

	server *http.Server
	port   int
}

func (l *listener) open(port int) error {
	if l.server != nil {
		return nil
	}
	socket, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return problem.New(problem.BadRequest, "%v", err).Try("end what has that port, or use another")
	}
	l.server, l.port = &http.Server{
		Handler:           l.Handler,
		ReadHeaderTimeout: headerLimit,
	}, socket.Addr().(*net.TCPAddr).Port
	l.Policy.Shield(l.port)
	go func(server *http.Server) { _ = server.Serve(socket) }(l.server) // It ends with the host.
	return nil
}

var errToken = errors.New("the token is missing, wrong, expired or revoked")

// TurnAway answers a bad token with 401 and nothing else, and logs that.
func (l *listener) TurnAway(w http.ResponseWriter, kind string) {
	l.Policy.Audit.Note(policy.Caller{}, kind, string(problem.Unauthorized)+": "+errToken.Error())
	w.Header().Set("WWW-Authenticate", "Bearer")
	w.WriteHeader(http.StatusUnauthorized)
}
