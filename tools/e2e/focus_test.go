//go:build linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

// focusedWindow returns the title of the window that has the desktop's focus.
func (u *user) focusedWindow() string {
	return u.finish(u.command("xdotool", "getactivewindow", "getwindowname"), "").stdout
}

func (u *user) awaitFocus(title string) {
	u.Helper()
	browsertest.Eventually(
		u.T,
		"the focus on "+title,
		func() bool { return strings.Contains(u.focusedWindow(), title) },
	)
}

// startPersonsWindow is like startPersonsBrowser, but the browser has a window on a display.
func (u *user) startPersonsWindow(display string, flags ...string) *personsBrowser {
	launcher := filepath.Join(u.TempDir(), "windowed")
	script := fmt.Sprintf(`#!/bin/sh
for flag; do shift; [ "$flag" = --headless ] || set -- "$@" "$flag"; done
%s exec %q "$@"
`, display, browserPath)
	u.must(os.WriteFile(launcher, []byte(script), 0o700))
	b, err := browsertest.StartPersonsBrowser(u.Context(), launcher, filepath.Join(u.TempDir(), "profile"), flags...)
	u.must(err)
	u.Cleanup(b.Close)
	return &personsBrowser{PersonsBrowser: b, u: u}
}

func TestAgentsLeaveTheFocusAlone(t *testing.T) {
	t.Parallel()
	const personsPage = "<title>Letter</title>"
	ways := map[string]func(u *user, display string){
		"own": func(u *user, display string) {
			u.open("The browser has started.")
			u.awaitFocus("Gateway")
			u.startPersonsWindow(display).open(u.site.Page(personsPage))
		},
		"cdp": func(u *user, display string) {
			b := u.startPersonsWindow(display)
			b.open(u.site.Page(personsPage))
			u.do("browser attach", b.Address)
		},
		"extension": func(u *user, display string) {
			offer := decode[catalog.Attached](u, "browser attach --extension")
			b := u.startPersonsWindow(display, "--load-extension="+offer.Folder)
			_, err := b.Pair(u.Context(), offer.Link)
			u.must(err)
			b.open(u.site.Page(personsPage))
		},
	}
	for way, begin := range ways {
		t.Run(way, func(t *testing.T) {
			display := startDesktop(t)
			u := newHostOwner(t).with("GW_HEADLESS=", display)
			begin(u, display)
			u.awaitFocus("Letter")

			u.open(`<title>First</title><input aria-label=Name><select aria-label=Size><option>S<option>L</select>
				<button onclick="this.after('Sure: ' + confirm())">Delete</button>`)
			u.do("browser open --new-tab", u.site.Page(`<title>Second</title><button
				onclick="requestAnimationFrame(() => setTimeout(() => this.after('Drawn'), 50))">Draw</button>`))
			u.has(u.do("act click @Draw"), "Drawn")
			for _, line := range []string{
				"observe screenshot", "observe screenshot", "browser switch 1", "act fill @Name Ada",
				"act select @Size L", "act click @Delete", "act dialog accept", "observe wait --text 'Sure: true'",
				"observe screenshot --tab 2", "observe screenshot", "browser switch 2",
			} {
				u.do(line)
				u.has(u.focusedWindow(), "Letter")
			}

			asked := u.runInBackground("browser", "ask", "Please look")
			u.awaitFocus("Second")
			u.repeatUntil("Please look", "browser answer")
			u.do("browser answer h1")
			asked()
			if way == "own" {
				u.do("browser switch 1")
				u.do("browser window hide")
				u.do("observe screenshot")
				u.openHUD().press("Take over")
				u.awaitFocus("First")
			}
			if way == "extension" {
				u.cancelDebugging()
			}
		})
	}
}

// cancelDebugging has the person press Cancel in the focused window's debugging bar, which takes all tabs back.
func (u *user) cancelDebugging() {
	browsertest.Eventually(u.T, "the tabs going", func() bool {
		// Alt+Shift+A moves the focus to the bar's first button.
		u.xdotool("key", "alt+shift+a", "space")
		return u.do("browser tabs") == "no tabs\n"
	})
}
