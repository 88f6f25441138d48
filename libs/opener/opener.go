// Package opener shows a URL in the person's own browser.
package opener

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
)

// HasDisplay reports whether there is a desktop to show anything on.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" ||
		os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != ""
}

// Open opens url in the default browser. It does not wait, because xdg-open may run as long as that browser does.
func Open(url string) error {
	cmd := exec.Command("xdg-open", url)
	switch {
	case !HasDisplay():
		return errors.New("there is no display")
	case runtime.GOOS == "darwin":
		cmd = exec.Command("open", url)
	case runtime.GOOS == "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // Wait only frees the process's resources.
	return nil
}
