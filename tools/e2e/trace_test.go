package e2e

import (
	"html"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
)

var (
	traceLine    = regexp.MustCompile(`trace: (\S+\.html)`)
	tracePicture = regexp.MustCompile(`src="data:image/jpeg[^"]+"`)
)

// traceSteps returns the markup of each step of the trace that a reply names, with its entities decoded.
func (u *user) traceSteps(reply string) []string {
	u.Helper()
	named := traceLine.FindStringSubmatch(reply)
	if named == nil {
		u.Fatalf("no trace is named in: %s", reply)
	}
	return strings.Split(html.UnescapeString(u.read(named[1])), "<article")[1:]
}

const tracedPage = `<label>Name <input></label>
<button onclick="console.log('adding', {tea: {name: 'Sencha'}}); this.after('<img src=x onerror=alert(1)> added')">Add</button>
<button onclick="fetch('/refuse', {method: 'POST'}).then(() => this.after('Refused'))">Order</button>
<button onclick="confirm('Really leave?')">Leave</button>`

func TestATraceHasEachStep(t *testing.T) {
	u := newUser(t)
	u.serveContent("/order", "text/html", tracedPage)
	u.site.Mux.HandleFunc("/refuse", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "out of stock", http.StatusUnprocessableEntity)
	})
	const start = "steps:\n- open: SITE/order\n- fill: {name: Name, text: Ada}\n- click: Add\n- click: Order\n"
	u.writeRecipe(start)
	u.lacks(u.do("record replay r.yaml"), "trace")
	steps := u.traceSteps(u.do("record replay r.yaml --trace-file t.html"))
	u.equal(toJSON(len(steps)), "4")
	u.has(steps[0], "New page", `[button "Order"]`, "GET "+u.site.URL+"/order", "data:image/jpeg")
	u.has(steps[1], `value="Ada"`, "data:image/jpeg")
	u.lacks(steps[1], "Sencha", "onerror")
	u.has(steps[2], "onerror=alert(1)> added", `adding {tea: {name: "Sencha"}}`, "data:image/jpeg")
	u.lacks(steps[2], "/refuse")
	u.has(steps[3], "Refused", "POST "+u.site.URL+"/refuse", "422", "out of stock", "data:image/jpeg")

	u.writeRecipe(start + "- click: Missing\n")
	steps = u.traceSteps(u.try("record replay r.yaml --fresh --timeout 0 --junit j.xml").String())
	u.has(steps[2], "Sencha")
	u.has(steps[3], "out of stock")
	u.has(steps[4], `click "Missing"`, "data:image/jpeg")
	u.has(strings.Join(steps, ""), "Refused")
	u.has(u.read("j.xml"), "trace: ")

	u.writeRecipe("steps:\n- open: SITE/order\n- click: Leave\n- click: Add\n")
	u.has(u.traceSteps(u.try("record replay r.yaml --fresh").String())[2], "stopped by a dialog", "Really leave?")

	axe, err := os.ReadFile(filepath.Join(nodeModules, "axe-core/axe.min.js"))
	browsertest.Need(t, "npm ci", err)
	u.serveContent("/trace", "text/html", u.read("t.html"))
	u.do("browser open", u.site.URL+"/trace")
	u.equal(u.eval(`[...document.images].filter((image) => image.naturalWidth > 0).length + " " + `+
		`getComputedStyle(document.querySelector(".body")).display`), "4 grid")
	u.run(string(axe)+";0", "browser", "eval", "-")
	u.equal(u.eval(`axe.run({preload: false}).then((got) => got.violations.map((one) => one.id).join())`), "")
}

func TestATraceHoldsNoSecrets(t *testing.T) {
	u := newUser(t)
	// The page shows the secret in text that is split over nodes, in a text area, in a drawing and in a frame.
	u.serveContent("/pin", "text/html", `<style>* { font-family: monospace; caret-color: transparent }</style>
<label>PIN <input type=password id=pin></label><button onclick="echo(pin.value)">Go</button>
<p id=out></p><textarea id=area></textarea><svg><text id=drawn y=20></text></svg><iframe id=inner></iframe>
<script>function echo(text) {
	out.append('You typed ', text.slice(0, 2), text.slice(2));
	area.value = drawn.textContent = inner.contentDocument.body.textContent = text;
	console.log('got', text, {token: 'fromconsole'});
	fetch('/report?e=sent&x=' + text + '&api_key=fromurl', {headers: {Authorization: 'Bearer fromheader'}});
}</script>`)
	u.writeRecipe(
		"vars: {pin: {secret: true}}\nsteps:\n- open: SITE/pin\n- fill: {name: PIN, text: '${pin}'}\n- click: Go\n",
	)
	var pictures []string
	for _, pin := range []string{"qzjx", "wvkq"} {
		steps := u.traceSteps(u.do("record replay r.yaml --trace --var pin=" + pin))
		u.has(steps[2], "You typed [secret]", "/report?e=sent")
		u.lacks(tracePicture.ReplaceAllString(strings.Join(steps, ""), ""), pin, "fromconsole", "fromurl", "fromheader")
		u.has(steps[2], "data:image/jpeg")
		u.lacks(steps[2], tracePicture.FindString(steps[1]))
		pictures = append(pictures, tracePicture.FindString(steps[2]))
		u.equal(u.eval("out.innerText"), "You typed "+pin)
	}
	if pictures[0] != pictures[1] {
		t.Error("the picture depends on the secret")
	}
}

func TestTracesOfRowsAndThePersonsSwitch(t *testing.T) {
	u := newHostOwner(t)
	u.serveContent("/order", "text/html", tracedPage)
	u.writeRecipe("vars: {button: null}\nsteps:\n- open: SITE/order\n- click: ${button}\n")
	u.write("rows.csv", "button\nAdd\nMissing\n")
	const replay = "record replay r.yaml --data rows.csv --parallel 2 --timeout 0"
	u.equal(toJSON(len(u.traceSteps(u.try(replay).String()))), "2")
	steps := u.traceSteps(u.try(replay + " --trace").String())
	u.has(steps[1], `id="failure-2"`, "Row 1: Add")
	u.has(steps[3], "Sencha")
	u.refused("BAD_REQUEST", replay+" --trace-file rows.csv")

	for value, code := range map[string]string{"deny": "RECORDING_TOOLS_DISABLED", "confirm": "HUMAN_REQUIRED"} {
		u.configure("[switches]\nrecording = '" + value + "'")
		u.has(u.try(replay+" --trace").stderr, code)
		failed := u.try("record replay r.yaml --var button=Missing --timeout 0").String()
		u.has(failed, "2 failed")
		u.lacks(failed, "trace: ")
	}
}
