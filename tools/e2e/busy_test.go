//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
	"gateway/libs/home"
)

// holdingScript returns HTML that defines hold(), which blocks the page until the test calls release. It blocks in a
// synchronous request, so it uses little CPU.
func (u *user) holdingScript() (html string, release func()) {
	released := make(chan struct{})
	u.site.Mux.HandleFunc("/released", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
			fmt.Fprint(w, "yes")
		case <-r.Context().Done():
		}
	})
	release = sync.OnceFunc(func() { close(released) })
	u.Cleanup(release)
	return `<script>function hold() {
		const request = new XMLHttpRequest();
		request.open("GET", "/released", false);
		request.send();
	}</script>`, release
}

// spinningScript defines spin(ms), which keeps the page's thread running for that long.
const spinningScript = `<script>
	function spin(ms) { for (const end = Date.now() + ms; Date.now() < end;); }
</script>`

// Calls to a page that is running a long script fail, and none of them takes effect once the script has ended.
func TestABusyPageIsLeftToFinish(t *testing.T) {
	u := newHostOwner(t)
	script, release := u.holdingScript()
	u.open(script + `<input aria-label=Note><select aria-label=Size onchange="log('size')"><option>S<option>L</select>
		<button onclick="hold(); log('imported'); this.after('Imported')">Import</button>
		<button onclick="log('deleted')">Delete</button>`)
	refusal := u.refused("PAGE_BUSY", "act batch 'click --name Import' 'click --name Delete'")
	u.has(refusal, "step 1 of 2: the input was sent", "gw-browser stop-script", "navigate_history")

	var calls sync.WaitGroup
	commands := []string{
		"observe",
		"observe expect --no-text Imported",
		"act click 4",
		"act select 2 L",
		"act fill 1 late",
		`browser eval 'log("script")'`,
		"browser storage set late yes",
	}
	for _, line := range commands {
		calls.Go(func() {
			got := u.try(line)
			u.has(got.stderr, "PAGE_BUSY")
			u.lacks(got.stderr, "the input was sent")
		})
	}
	calls.Wait()
	u.refused("PAGE_BUSY", "browser storage set late yes")
	u.refused("NAVIGATION_FAILED", "browser forward")

	waited := u.runInBackground("observe", "wait", "--text", "Imported", "--timeout", "100s")
	release()
	u.has(waited().stdout, "READY")
	u.logged("imported")
	u.equal(u.eval(`document.querySelector("input").value + localStorage.length`), "0")
}

func TestACallWaitsForABusyPageAsLongAsItAsks(t *testing.T) {
	u := newHostOwner(t)
	u.open(spinningScript + `<button onclick="spin(5500); this.after('Imported')">Import</button>
		<button onclick="setTimeout(async () => { await 0; spin(5500); this.after('Exported') })">Export</button>`)
	u.has(u.do("act click --name Import --await-text Imported"), "met:", "Imported")
	u.has(u.do("act click --name Export --timeout 100s"), "Exported")
}

// The timeout of eval stops the caller's script, but not the page's own code that the script has triggered.
func TestAScriptsTimeoutSparesThePagesOwn(t *testing.T) {
	u := newHostOwner(t)
	u.open(spinningScript + `<button id=b onclick="spin(4000); log('listener')">Import</button>
		<script>async function later() { await fetch("/report"); spin(4000); log("continuation"); }</script>`)
	u.try("browser eval --timeout 300ms", `b.click()`)
	u.logged("listener")
	u.try("browser eval --timeout 1s", `later(); await new Promise(() => {})`)
	u.logged("listener; continuation")
	u.refused("TIMEOUT", "browser eval --timeout 300ms", `for (;;);`)
	u.has(u.view(), "Import")
}

func TestAnEndlessLoopIsStoppedOnlyOnRequest(t *testing.T) {
	// The loops run one after another, since each uses a whole core.
	u := newHostOwner(t)
	other := u.with("GW_SESSION=bystander")
	other.open(`<script>const kept = 7</script>`)
	for _, loop := range []string{"for (;;);", "(async () => { for (;;) await 0 })()"} {
		u.open(`<input aria-label=Note value=kept><button onclick="` + loop + `">Spin</button>`)
		u.has(u.refused("PAGE_BUSY", "act click @Spin"), "the input was sent")
		u.has(u.do("browser stop-script"), "stopped the script")
		u.has(u.view(), `value="kept"`)
	}
	u.has(u.do("browser stop-script"), "no script")

	u.has(u.refused("PAGE_BUSY", "browser open --new-tab", u.site.Page(`<script>for (;;);</script>After`)), "opened")
	u.has(u.connectMCP().mustCall("navigate_history", args{"direction": "stop"}), "stopped the script")
	u.repeatUntil("After", "observe")

	u.eval(`setInterval(() => { for (;;); }, 50); 0`)
	u.awaitBusy()
	u.has(u.do("browser stop-script"), "timers")
	u.has(u.view(), "After")

	u.eval(`const {port1, port2} = new MessageChannel();
		port1.onmessage = () => { port2.postMessage(1); for (;;); };
		port2.postMessage(1)`)
	u.has(u.open("Elsewhere"), "Elsewhere")
	u.equal(other.eval("kept"), "7")
}

// awaitBusy waits until calls to the active tab fail with PAGE_BUSY.
func (u *user) awaitBusy() {
	u.Helper()
	browsertest.Eventually(u.T, "the page being busy", func() bool {
		failure := decode[catalog.Status](u, "observe state").Error
		return failure != nil && failure.Code == "PAGE_BUSY"
	})
}

func TestABusyFrameFailsOnlyWhatNeedsIt(t *testing.T) {
	u := newHostOwner(t)
	script, release := u.holdingScript()
	u.site.Serve("/frame", script+`<p class=job>Working</p>
		<button onclick="hold(); fetch('/report?e=finished'); document.querySelector('.job').remove()">Start</button>`)
	u.open(`<button onclick="this.after('Saved')">Save</button><iframe src="` + u.site.Other + `/frame"></iframe>`)
	u.repeatUntil("Start", "observe")
	start := u.mark("Start")
	u.has(u.refused("PAGE_BUSY", "act click", start), "the input was sent")
	u.has(u.view(), "unreadable")
	u.has(u.do("act click --name Save"), "Saved")
	u.has(u.refused("PAGE_BUSY", "act click", start), "the input was not sent")
	u.refused("PAGE_BUSY", "act click --name Start")
	absences := []string{
		`{"type": "gone", "selector": ".job"}`,
		`{"text": "Working", "not": true}`,
		`{"name": "Start", "not": true}`,
		`{"selector": "button", "max": 1}`,
		`{"selector": "button", "equals": 1}`,
	}
	for _, absence := range absences {
		u.has(u.refused("UNMET", "browser call expect", `{"conditions": [`+absence+`]}`), "1 frame did not answer")
	}
	u.do("browser call expect", `{"conditions": [{"text": "Saved"}, {"selector": "button", "min": 1}]}`)

	release()
	u.do("observe wait --timeout 100s --gone .job")
	browsertest.Eventually(t, "the script's end", func() bool { return slices.Contains(u.site.Events(), "finished") })
	u.equal(fmt.Sprint(u.site.Events()), "[finished]")
}

func TestAnIdleHostWaitsForARunningScript(t *testing.T) {
	u := newHostOwner(t)
	u.open(spinningScript + `<button onclick="spin(9000); fetch('/report?e=finished'); spin(300)">Import</button>`)
	u.refused("PAGE_BUSY", "act click 1")
	u.configure(`idle_stop = "1s"`)
	u.do("browser tabs")
	browsertest.Eventually(t, "the host's end", func() bool { return !home.Dir(u.home).HostAlive() })
	u.equal(fmt.Sprint(u.site.Events()), "[finished]")
}
