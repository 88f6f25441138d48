//go:build unix

package e2e

import (
	"strings"
	"testing"
)

func TestEmulatedPreferencesClockAndInitScripts(t *testing.T) {
	u := newHostOwner(t)
	const report = `<script>document.write([window.seed ?? "unseeded", new Date().getUTCFullYear() === 2001,
		...["prefers-reduced-motion", "forced-colors"].map((name) => matchMedia("(" + name + ")").matches)].join(" ")
		+ " in " + (top === window ? "page" : "frame"))</script>`
	u.site.Serve("/inner", report)
	page := `<p>` + report + `</p><iframe src="{{OTHER}}/inner"></iframe><a href=/inner target=_blank>Pop</a>`
	u.do("browser emulate --reduced-motion --forced-colors --clock 2001-06-01T12:00:00Z --init-scripts",
		"window.seed = new Date().getUTCMonth()")
	u.has(u.open(page), "5 true true true in page", "5 true true true in frame")
	u.do("act click @Pop")
	u.has(u.do("browser switch 2"), "5 true true true in page")
	u.equal(u.eval(`new Promise((done) => new Worker(URL.createObjectURL(new Blob(["postMessage(Date.now())"])))
		.onmessage = (event) => done(event.data))`), "991396800000")
	u.equal(u.eval(`[new Date() instanceof Date, new Date(0).getTime(), new Intl.DateTimeFormat("en").format()]
		.join().replace(/\d+\/\d+\//, "")`), "true,0,2001")

	u.awaitTabSaved()
	u.killBrowserProcesses("--type=", false)
	u.has(u.view(), "5 true true true in page")

	u.do("browser emulate --reduced-motion=false --clock real --init-scripts", "")
	u.equal(u.eval("new Date().getUTCFullYear() > 2001"), "true")
	u.has(u.open(page), "unseeded false false true in page", "unseeded false false true in frame")

	u.do("browser emulate --reset --init-scripts window.seed=1")
	u.configure("[switches]\nevaluation = 'deny'")
	u.has(u.open(page), "unseeded false false false in page")
	u.refused("FORBIDDEN", "browser emulate --init-scripts window.seed=2")
	u.configure("[confirm]\ndomains = ['bank.example']")
	u.askedConfirmation("browser emulate --init-scripts window.seed=2")
}

func TestThrottling(t *testing.T) {
	u := newHostOwner(t)
	u.serveContent("/price", "text/plain", "4.50")
	// The browser holds a response back for at least the latency, so a slow machine cannot make this false.
	const timed = `const start = performance.now(); fetch("/price").then((r) => r.text())
		.then((price) => document.body.append(" " + price + (performance.now() - start > 500 ? " late" : " soon")))`
	u.site.Serve("/inner", "<body>framed<script>"+timed+"</script>")
	u.equal(u.do("browser emulate --network slow-4g --cpu-slowdown 2"), "emulating: CPU 2x slower, slow-4g network")
	u.open(`<button onclick='` + strings.ReplaceAll(timed, "\n", "") + `'>Price</button>
		<iframe src="{{OTHER}}/inner"></iframe>`)
	u.repeatUntil("framed 4.50 late", "observe")
	u.has(u.do("act click @Price"), "4.50 late")
	u.equal(u.do("browser emulate --network full --cpu-slowdown 1"), "nothing is emulated")
	u.refused("BAD_REQUEST", "browser emulate --cpu-slowdown 0.5")
}

func TestAnInitScriptIsKeptFromStoredSecrets(t *testing.T) {
	u := newSecretOwner(t)
	const page = `<input type=password aria-label=Password>`
	u.do("browser emulate --init-scripts window.seed=1")
	u.open(page)
	// The script has run in this page, although it is no longer set.
	u.do("browser emulate --reset")
	u.has(u.needsConfirming("act fill @Password --secret-name shop"), "init script")
	u.open(page)
	u.do("act fill @Password --secret-name shop")
	u.needsConfirming("browser emulate --init-scripts window.seed=2")
}
