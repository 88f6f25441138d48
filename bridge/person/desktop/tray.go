package desktop

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"

	"gateway/libs/problem"
)

// TrayCommand is the gw-host subcommand that runs ServeTray. The icon gets a process of its own because the systray
// library can show an icon only once in a process, and the person may switch it on and off.
const TrayCommand = "tray"

// The choices in the icon's menu.
const (
	ChoiceHUD  = "hud"
	ChoiceQuit = "quit"
)

// Tray controls the tray icon. The icon disappears when the host ends.
type Tray struct {
	// OnChoice is called with each choice that the person makes in the menu.
	OnChoice func(choice string)

	mu sync.Mutex
	// stdin is the input of the icon's process, which runs until it is closed. It is nil while there is no icon.
	stdin io.Closer
}

// CheckTray returns an error if the desktop has no tray that Gateway can use.
func CheckTray(ctx context.Context) error {
	if runtime.GOOS == "windows" || (runtime.GOOS == "linux" && hasStatusNotifier(ctx)) {
		return nil
	}
	return problem.New(problem.NotSupported, "this desktop has no tray that Gateway can use").
		Try("gw-browser hud opens the HUD")
}

// hasStatusNotifier reports whether the service that shows tray icons on Linux is running.
func hasStatusNotifier(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, desktopTimeout)
	defer cancel()
	bus, err := sessionBus(ctx)
	if err != nil {
		return false
	}
	var running bool
	call := bus.BusObject().
		CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher")
	return call.Store(&running) == nil && running
}

// Shown reports whether the icon is in the tray.
func (t *Tray) Shown() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stdin != nil
}

// Set shows or removes the icon.
func (t *Tray) Set(show bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	shown := t.stdin != nil
	if show == shown {
		return nil
	}
	if show {
		return t.start()
	}
	err := t.stdin.Close()
	t.stdin = nil
	return err
}

// start runs the icon's process and waits until the icon is there. The caller holds t.mu.
func (t *Tray) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.Command(self, TrayCommand)
	stdin, err := child.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := child.StdoutPipe()
	if err != nil {
		return err
	}
	if err := child.Start(); err != nil {
		return err
	}
	lines := bufio.NewScanner(stdout)
	if !lines.Scan() {
		return problem.New(problem.NotSupported, "the icon cannot be shown: %v", child.Wait()).
			Try("gw-browser hud opens the HUD")
	}
	t.stdin = stdin
	go func() {
		for lines.Scan() {
			t.OnChoice(lines.Text())
		}
		_ = child.Wait() // However the process ended, the icon has gone.
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.stdin == stdin {
			t.stdin = nil
		}
	}()
	return nil
}
