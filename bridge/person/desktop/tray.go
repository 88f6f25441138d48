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

// TrayCommand is the argument with which the host's program calls ServeTray. The library can show an icon only once in a process.
const TrayCommand = "tray"

// What the person can choose from the icon's menu.
const (
	ChoseHUD  = "hud"
	ChoseQuit = "quit"
)

// Tray is the icon, which ends with the host.
type Tray struct {
	Chosen func(choice string)

	mu sync.Mutex
	// hold keeps the icon's process going for as long as it is open.
	hold io.Closer
}

// CheckTray returns the failure for a desktop that has no tray that Gateway can use.
func CheckTray(ctx context.Context) error {
	present := runtime.GOOS == "windows"
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	if runtime.GOOS == "linux" {
		if bus, err := sessionBus(ctx); err == nil {
			_ = bus.BusObject().
				CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").
				Store(&present)
			// If not, there is none.
		}
	}
	if !present {
		return problem.New(problem.NotSupported, "this desktop has no tray that Gateway can use").
			Try("gw-browser hud opens the HUD")
	}
	return nil
}

// Shown reports whether the icon is there.
func (t *Tray) Shown() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.hold != nil
}

// Set shows the icon or removes it.
func (t *Tray) Set(shown bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if shown == (t.hold != nil) {
		return nil
	}
	if !shown {
		defer func() { t.hold = nil }()
		return t.hold.Close()
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.Command(self, TrayCommand)
	hold, err := child.StdinPipe()
	if err != nil {
		return err
	}
	out, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(out)
	if !lines.Scan() {
		return problem.New(problem.NotSupported, "the icon cannot be shown: %v", child.Wait()).
			Try("gw-browser hud opens the HUD")
	}
	t.hold = hold
	go func() {
		for lines.Scan() {
			t.Chosen(lines.Text())
		}
		_ = child.Wait() // However it ended, the icon has gone.
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.hold == hold {
			t.hold = nil
		}
	}()
	return nil
}
