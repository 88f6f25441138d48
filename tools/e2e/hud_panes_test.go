//go:build unix

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
)

// errorOf waits for the message beside a field of the settings, and returns it.
func (p person) errorOf(id string) string {
	p.Helper()
	selector := "[id='" + id + "-error']"
	p.do("observe wait --timeout 20s --selector", selector)
	return p.eval(`document.querySelector("` + selector + `").textContent`)
}

func TestTheSettingsExplainMistakesAndKeepEdits(t *testing.T) {
	u := newHostOwner(t)
	p := u.openHUD()
	p.press("Settings")
	p.sees("Denied domains")
	p.do("act batch", "fill --name 'Tokens for each' 2,000,000", "fill --name 'Steps for each' 1.5", "press Enter",
		"fill --name 'Time between' 1ms", "press Enter",
		"fill --selector '#secret-name' 'my shop'", "fill --selector '#secret-origins' 127.0.0.1:8000",
		"fill --selector '#secret-value' hud-entered-secret", "press Enter")
	p.has(p.errorOf("tasks.max_steps"), "a whole number")
	p.equal(p.errorOf("recording.interval"), `It must be at least "10ms".`)
	p.has(p.errorOf("secret-name"), "letters, digits")

	p.press("Live")
	p.press("Settings")
	p.sees("Not saved yet")
	p.do(
		"act batch",
		"fill --name 'Steps for each' 7",
		"press Enter",
		"fill --selector '#secret-name' shop",
		"press Enter",
	)
	p.sees("Saved: tasks")
	p.sees("Stored the secret shop, for http://127.0.0.1:8000")
	u.equal(u.read(filepath.Join(u.home, "config.toml")), "version = 1\n\n[tasks]\nmax_steps = 7\nmax_tokens = 2000000")

	u.configure("[broken")
	p.sees("No tool runs")
	p.press("Manual")
	p.sees("mcpServers")
	u.configure("")
	p.press("Live")
	u.do("browser stop")
	p.press("Manual")
	p.sees("Gateway is not running")
	p.lacks(p.view(), "Merge this")
}

func TestThePanesServeThePerson(t *testing.T) {
	u := newHostOwner(t)
	p := u.openHUD()
	p.press("Memory")
	p.sees("Nothing has been read yet")
	page := u.site.Page(`<title>Teapots</title><body style="background:blue">Brown ones<script>null.spout</script>`)
	u.do("browser open", page)
	p.repeatUntil(page, "observe --as text --region .entry")
	p.press("Bookmark Teapots")
	p.press("Delete the bookmark Teapots")
	p.awaitQuestion("cannot be undone")
	p.do("act dialog dismiss")
	u.has(u.do("memory bookmark list"), page)
	p.do("act click --selector '.columns > :last-child .link'")
	browsertest.Eventually(t, "the second tab", func() bool { return strings.Count(u.do("browser tabs"), page) == 2 })

	u.killBrowserProcesses("--type=renderer", true)
	p.sees("This page has crashed")
	p.press("Reload")
	p.showsColour(2)
	p.press("Hand back")
	u.awaitHandBack()
	u.has(u.do("observe"), "Brown ones")

	const look = `document.documentElement.dataset.theme + " " + document.querySelector(".inspector").offsetHeight`
	p.press("Last read")
	before := p.eval(look)
	p.do("act batch", "press --name 'Height of the details' ArrowUp", "click --name 'Switch between light and dark'")
	chosen := p.eval(look)
	if chosen == "dark"+before || !strings.HasPrefix(chosen, "dark") {
		t.Errorf("the theme and the pane's height went from %q to %q", before, chosen)
	}
	browsertest.Eventually(t, "the preferences", func() bool { return len(u.stateFilesContaining(`"dark"`)) > 0 })

	// A host that stops by itself keeps its sessions for the next one.
	p.do("browser open about:blank")
	u.configure("idle_stop = '1s'")
	u.do("browser tabs")
	u.awaitHostEnd()
	u.configure("")
	p.do("browser open", strings.TrimSpace(u.do("browser hud --no-open")))
	p.sees("No page is open")
	p.equal(p.eval(look), chosen)
	p.press("Recordings")
	p.press("Record in real time")
	p.press("Stop recording")
	u.has(u.try("browser tabs").stderr, "the host had stopped")
	p.press("Play")
	p.do("observe wait --timeout 20s --selector 'dialog video'")
	p.equal(p.eval(`document.querySelector("video").offsetHeight > 400`), "true")
}
