package host

import (
	"context"
	"crypto/rand"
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
	"gateway/bridge/host/tools"
	"gateway/bridge/internal/logfile"
	"gateway/bridge/memory"
	"gateway/bridge/person/desktop"
	"gateway/bridge/person/handoff"
	"gateway/bridge/recipe/record"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/secret"
	"gateway/bridge/session"
	"gateway/libs/home"
	"gateway/libs/opener"
	"gateway/libs/version"
)

const (
	// Clients hold the lock for an instant when they test it.
	lockLimit   = time.Second
	drainLimit  = 2 * time.Second
	headerLimit = 10 * time.Second
)

// Run serves until ctx ends or a caller stops the host. The browser has ended by the time it returns.
func Run(ctx context.Context, dir home.Dir) error {
	if _, err := dir.Make(); err != nil {
		return err
	}
	lock := dir.HostLock()
	defer lock.Close()
	locking, cancel := context.WithTimeout(ctx, lockLimit)
	defer cancel()
	if _, err := lock.TryLockContext(locking, time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("a host is already running in %s", dir)
	} else if err != nil {
		return err
	}

	listener, port, err := listen()
	if err != nil {
		return err
	}
	defer listener.Close()
	hudListener, hudPort, err := listen()
	if err != nil {
		return err
	}
	defer hudListener.Close()
	dir.SweepDrafts()
	personKey := rand.Text()
	stop := make(chan bool, 1)
	if err := errors.Join(
		os.RemoveAll(dir.Path(home.IsolatedFolder)),
		home.WriteOften(dir.Path(home.PersonKeyFile), []byte(personKey)),
	); err != nil {
		return err
	}
	scrubber := &redact.Scrubber{}
	log.SetOutput(scrubbed{logfile.Open(dir.Path("host.log")), scrubber})
	limits := policy.New(
		dir,
		&policy.Audit{Out: logfile.Open(dir.Path("audit.log")), Clean: scrubber.Text},
		port,
		hudPort,
	)
	secrets := &secret.Store{Home: dir, Scrubber: scrubber}
	pageMemory := memory.New(dir, limits, scrubber.Text)
	around := &tools.Surroundings{Desk: handoff.New(), Models: tools.NewModels(dir, limits)}
	sessions := session.New(session.Config{
		Home:     dir,
		Policy:   limits,
		Secrets:  secrets,
		Relay:    around.Extension.Claim,
		Recorder: record.Listener{},
		Visits:   memory.Listener{Memory: pageMemory},
		OnRelease: func(caller policy.Caller) {
			pageMemory.DropSession(caller)
			around.Models.DropSession(caller)
		},
	})
	base := tools.Call{
		Home:         dir,
		Policy:       limits,
		Secrets:      secrets,
		Memory:       pageMemory,
		Manager:      sessions.Manager,
		Supervisor:   sessions.Supervisor,
		Enforcer:     sessions.Enforcer,
		Restorer:     sessions.Restorer,
		Surroundings: around,
	}
	routes := &api.Server{
		Home:       dir,
		Policy:     limits,
		Secrets:    secrets,
		Memory:     pageMemory,
		Manager:    sessions.Manager,
		Supervisor: sessions.Supervisor,
		Base:       base,
		Tools:      tools.All(),
		Personal:   tools.Personal(),
		Token:      rand.Text(),
		PersonKey:  personKey,
		Port:       port,
		Around:     around,
		Stop: func(onPurpose bool) {
			select {
			case stop <- onPurpose:
			default:
			}
		},
	}
	hud := hudserver.New(base, hudPort)
	routes.Around.HUDLink, routes.Around.Tray.Chosen = hud.Link, func(choice string) {
		if choice == desktop.ChoseQuit {
			routes.Stop(true)
		} else if err := opener.Open(hud.Link()); err != nil {
			slog.Warn("the HUD cannot be opened", "error", err)
		}
	}
	extension := &routes.Around.Extension
	remotes := &routes.Around.Remotes
	extension.Home, extension.Policy, extension.Handler = dir, limits, hud.ForExtension()
	remotes.Policy, remotes.Handler = limits, http.HandlerFunc(routes.ServeRemote)
	if err := extension.Start(); err != nil {
		slog.Warn("the extension must be paired again", "error", err)
	}
	hudServer := &http.Server{Handler: hud, ReadHeaderTimeout: headerLimit}
	go func() { _ = hudServer.Serve(hudListener) }() // It ends with the host.
	state := home.Host{
		PID:     os.Getpid(),
		URL:     "http://" + listener.Addr().String(),
		Token:   routes.Token,
		Version: version.Version,
	}
	if err := dir.WriteJSON(home.HostFile, state); err != nil {
		return err
	}

	httpServer := &http.Server{Handler: routes, ReadHeaderTimeout: headerLimit}
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	routes.Rest()
	// The call that has started this host comes first.
	pageMemory.Gate.Enter()()
	pageMemory.Stir()
	onPurpose := false
	select {
	case onPurpose = <-stop:
	case <-ctx.Done():
	case err = <-failed:
	}
	routes.Leave()
	err = errors.Join(err, os.Remove(dir.Path(home.HostFile)), os.Remove(dir.Path(home.PersonKeyFile)))
	routes.Around.Desk.Dismiss()
	routes.Around.Studio.Close()
	routes.Around.Models.Close()
	// Ending the browser ends the calls that are waiting on it, which can then still be answered.
	sessions.Close(onPurpose)
	pageMemory.Close()
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainLimit)
	defer cancel()
	_ = httpServer.Shutdown(draining) // Whoever is still connected is cut off by the exit.
	return err
}

func listen() (_ net.Listener, port int, err error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, 0, err
	}
	return listener, listener.Addr().(*net.TCPAddr).Port, nil
}

// scrubbed keeps secrets out of a log.
type scrubbed struct {
	out      io.Writer
	scrubber *redact.Scrubber
}

func (s scrubbed) Write(line []byte) (int, error) {
	_, err := io.WriteString(s.out, s.scrubber.Text(string(line)))
	return len(line), err
}
