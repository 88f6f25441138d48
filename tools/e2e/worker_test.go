package e2e

import (
	"testing"
)

func TestWorkersRun(t *testing.T) {
	u := newUser(t)
	u.serveScript("/outer.js", `const inner = new Worker("/inner.js"); inner.onmessage = (e) => postMessage(e.data); `+
		`onmessage = () => inner.postMessage(1)`)
	u.serveScript("/inner.js", `onmessage = () => { console.log("from within"); `+
		`fetch("/slow?body=fetched").then((r) => r.text(), () => "failed").then(postMessage) }`)
	u.serveScript("/empty.js", ``)
	u.open(`<script>const worker = new Worker("/outer.js"),
		ask = () => new Promise((ok) => { worker.onmessage = (e) => ok(e.data); worker.postMessage(1) })</script>`)
	u.equal(u.eval("ask()"), "fetched")
	value := u.eval(`await new AudioContext().audioWorklet.addModule("/empty.js"); ` +
		`await CSS.paintWorklet.addModule("/empty.js"); "added"`)
	u.equal(value, "added")
	u.has(u.do("observe network"), "/slow?body=fetched")
	u.has(u.do("observe console"), "from within")
	u.do("browser emulate --offline")
	u.equal(u.eval("ask()"), "failed")
	u.do("browser emulate --reset")
	u.do("browser route /slow --body mocked")
	u.equal(u.eval("ask()"), "mocked")
}

func TestAServiceWorkerCannotGetRoundBeingOffline(t *testing.T) {
	u := newUser(t)
	u.serveScript("/sw.js", `onactivate = () => clients.claim(); onfetch = (e) => e.respondWith(fetch(e.request))`)
	u.open("")
	u.eval(`navigator.serviceWorker.register("/sw.js"); ` +
		`await new Promise((ok) => navigator.serviceWorker.oncontrollerchange = ok); 1`)
	u.do("browser emulate --offline")
	u.equal(u.eval(`fetch("/slow").then(() => "sent", () => "failed")`), "failed")
	u.has(u.refused("NAVIGATION_FAILED", "browser open", u.site.URL+"/slow?body=live"), "emulate")
}
