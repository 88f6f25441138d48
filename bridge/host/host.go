package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"gateway/bridge/host/api"
	"gateway/bridge/host/hudserver"
	"gateway/bridge/internal/logfile"
	"gateway/bridge/person/chosen"
	"gateway/bridge/person/desktop"
	"gateway/bridge/security/redact"
	"gateway/libs/home"
	"gateway/libs/opener"
	"gateway/libs/version"
)

const (
	// lockTimeout allows for clients, which hold the host's lock for an instant when they test it.
	lockTimeout = time.Second
	// drainTimeout is how long a stopping host waits for replies to be sent.
	drainTimeout      = 2 * time.Second
	readHeaderTimeout = 10 * time.Second
)

// host is a running gw-host.
type host struct {
	*services
	api *api.Server
	hud *hudserver.Server
	// stopRequests receives the first request to stop. Its value is false if the host stops of its own accord.
	stopRequests chan bool
}

// Run serves until ctx ends, a caller stops the host, or the host has been idle for long enough. The browser has exited
// by the time Run returns.
func Run(ctx context.Context, dir home.Dir) error {
	if _, err := dir.Make(); err != nil {
		return err
	}
	lock := dir.HostLock()
	defer lock.Close()
	lockCtx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	_, err := lock.TryLockContext(lockCtx, time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("a host is already running in %s", dir)
	}
	if err != nil {
		return err
	}

	apiListener, apiPort, err := listen()
	if err != nil {
		return err
	}
	defer apiListener.Close()
	hudListener, hudPort, err := listen()
	if err != nil {
		return err
	}
	defer hudListener.Close()

	// Remove what a host that was killed has left behind.
	dir.RemoveTempFiles()
	for _, name := range []string{home.IsolatedFolder, chosen.FolderName} {
		if err := os.RemoveAll(dir.Path(name)); err != nil {
			return err
		}
	}
	redactor := &redact.Redactor{}
	log.SetOutput(redactingWriter{logfile.Open(dir.Path("host.log")), redactor})
	return newHost(dir, redactor, apiPort, hudPort).serve(ctx, apiListener, hudListener)
}

// listen opens a listener on a free loopback port.
func listen() (_ net.Listener, port int, err error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, 0, err
	}
	return listener, listener.Addr().(*net.TCPAddr).Port, nil
}

// serve publishes the host's address and credentials in the state folder, answers requests until the host is to stop,
// and then shuts down.
func (h *host) serve(ctx context.Context, apiListener, hudListener net.Listener) error {
	if err := home.WriteUnsynced(h.home.Path(home.PersonKeyFile), []byte(h.api.PersonKey)); err != nil {
		return err
	}
	if err := h.extension.Start(); err != nil {
		slog.Warn("the extension must be paired again", "error", err)
	}
	hudServer := &http.Server{Handler: h.hud, ReadHeaderTimeout: readHeaderTimeout}
	go func() { _ = hudServer.Serve(hudListener) }() // It serves until the host ends.
	address := home.Host{
		PID:     os.Getpid(),
		URL:     "http://" + apiListener.Addr().String(),
		Token:   h.api.Token,
		Version: version.Version,
	}
	if err := h.home.WriteJSON(home.HostFile, address); err != nil {
		return err
	}
	apiServer := &http.Server{Handler: h.api, ReadHeaderTimeout: readHeaderTimeout}
	failed := make(chan error, 1)
	go func() { failed <- apiServer.Serve(apiListener) }()
	h.api.ResetIdleTimer()
	// Start the memory's background jobs as if a call had just ended, so that the call that has started this host comes
	// first.
	resume := h.memory.Gate.Enter()
	resume()
	h.memory.ScheduleWork()

	var requested bool
	var serveErr error
	select {
	case requested = <-h.stopRequests:
	case <-ctx.Done():
	case serveErr = <-failed:
	}

	h.api.RefuseCalls()
	hostFileErr := os.Remove(h.home.Path(home.HostFile))
	keyFileErr := os.Remove(h.home.Path(home.PersonKeyFile))
	// Closing the browser ends the calls that are waiting for it, so they can still be answered.
	h.close(requested)
	drainCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	_ = apiServer.Shutdown(drainCtx) // The exit cuts off any client that is still connected.
	return errors.Join(serveErr, hostFileErr, keyFileErr)
}

// stop asks serve to shut down. Only the first request counts.
func (h *host) stop(requested bool) {
	select {
	case h.stopRequests <- requested:
	default:
	}
}

// onTrayChoice acts on the person's choice in the tray icon's menu.
func (h *host) onTrayChoice(choice string) {
	if choice == desktop.ChoiceQuit {
		h.stop(true)
		return
	}
	if err := opener.Open(h.hud.NewLink()); err != nil {
		slog.Warn("the HUD cannot be opened", "error", err)
	}
}

// redactingWriter keeps secrets out of a log.
type redactingWriter struct {
	out      io.Writer
	redactor *redact.Redactor
}

func (w redactingWriter) Write(line []byte) (int, error) {
	_, err := io.WriteString(w.out, w.redactor.Text(string(line)))
	return len(line), err
}
