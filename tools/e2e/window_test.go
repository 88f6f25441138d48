//go:build linux

package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
)

// startDesktop starts an X server with a window manager, and returns the setting of DISPLAY.
func startDesktop(t *testing.T) string {
	display := "DISPLAY=:" + startDesktopService(t,
		"Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp")
	for _, program := range []string{"openbox", "xdotool"} {
		_, missing := exec.LookPath(program)
		browsertest.Need(t, program, missing)
	}
	startDesktopService(t, "env", display, "HOME="+t.TempDir(), "openbox", "--sm-disable", "--startup", "echo")
	return display
}

func TestGauntletInAWindow(t *testing.T) {
	skipUnlessLong(t)
	owner := newHostOwner(t).with("GW_HEADLESS=", startDesktop(t))
	owner.open("The host has started.")
	owner.has(owner.do("browser status"), "in a window")
	for _, c := range browsertest.Cases(t) {
		t.Run(c.Name, func(t *testing.T) {
			u := userWithHome(t, owner.home)
			t.Cleanup(u.closeTabs)
			(&agent{user: u, drive: shellDriver(u), Case: c}).runCase()
		})
	}
}

// xdotool sends the person's input to the display.
func (u *user) xdotool(words ...string) {
	u.Helper()
	if got := u.finish(u.command("xdotool", words...), ""); got.status != 0 {
		u.Fatalf("xdotool %s: %s", words, got)
	}
}

// pressUntil has the person press a key until a command's reply has a text. The browser does not say when one of its
// own dialogs is ready for keys.
func (u *user) pressUntil(key, line, text string) {
	u.Helper()
	browsertest.Eventually(u.T, fmt.Sprintf("%q after %s", text, key), func() bool {
		u.xdotool("key", key)
		return strings.Contains(u.try(line).String(), text)
	})
}

func TestThePersonGetsTheBrowsersOwnPrompts(t *testing.T) {
	u := newHostOwner(t).with("GW_HEADLESS=", startDesktop(t))
	u.openByName(
		attemptScript + `<button style="position:fixed;inset:0;width:100%" onclick="next()">Next</button><script>
		const steps = [print, () => attempt(() => navigator.credentials.get({publicKey})), print];
		const next = () => steps.shift()();
		onafterprint = () => document.title = "Printed " + steps.length</script>`,
	)
	u.has(u.do("act click @Next"), "dialog open: the print dialog")
	u.do("act dialog dismiss")

	// A request for help hands the waiting prompt to the browser, where the person cancels it.
	u.has(u.do("act click @Next"), "a request to use a passkey")
	u.has(u.try("act dialog accept").stderr, "HUMAN_REQUIRED", "gw-browser ask")
	asked := u.runInBackground("browser", "ask", "Use your passkey")
	u.repeatUntil("the person has it in the browser's window", "observe")
	browsertest.Eventually(t, "the person closing the prompt", func() bool {
		u.xdotool("key", "Escape")
		return !strings.Contains(u.view(), "prompt open")
	})
	u.do("browser answer h1")
	asked()
	u.logged("NotAllowedError")

	// The person's own click opens the browser's print dialog, which is not the agent's to close.
	u.xdotool("mousemove", "500", "600", "click", "1")
	browsertest.Eventually(t, "the print dialog", func() bool {
		return strings.Contains(u.try("observe").String(), "the person's print dialog")
	})
	u.refused("DIALOG_OPEN", "act dialog dismiss")
	u.pressUntil("Escape", "observe", "Printed 0")
}
