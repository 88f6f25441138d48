package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

func TestAnActionWaitsForItsEffect(t *testing.T) {
	each(t, map[string]string{
		"a chain of requests": `fetch("/slow?ms=200").then(() => fetch("/slow?ms=300")).then(done)`,
		"a late body":         `fetch("/late?ms=900&body=1").then((r) => r.json()).then(done)`,
		"an XHR": `Object.assign(x = new XMLHttpRequest(), {onload: done}).open("GET", "/slow?ms=300"); ` +
			`x.send()`,
		"a script": `document.body.append(Object.assign(document.createElement("script"), {src: "/slow?ms=300", ` +
			`onload: done}))`,
		"an animation":   `$("out").animate({marginTop: ["0", "50px"]}, 500).onfinish = done`,
		"a sign of work": `$("out").textContent = "Loading…"; setTimeout(done, 500)`,
		"a new frame": `document.body.append(Object.assign(document.createElement("iframe"), {src: ` +
			`"{{OTHER}}/slow?ms=300&body=Arrived"}))`,
		"a slow navigation": `location = "/slow?ms=600&body=Arrived"`,
		"a redirecting page": `location = "/slow?ms=50&body=" + encodeURIComponent("` +
			`<script>location='/slow?ms=200&body=Arrived'<" + "/script>")`,
		"a cross-site page": `location = "{{OTHER}}/slow?ms=100&body=Arrived"`,
	}, func(u *user, script string) {
		u.open(`<button id=b>Go</button><p id=out></p><script>const done = () => $("out").textContent = "Arrived";
			$("b").onclick = () => { ` + script + ` }</script>`)
		answer := u.do("act click 1")
		u.has(answer, "Arrived\n")
		u.lacks(answer, "pending")
	})
}

// An action does not wait for polls, timers and streams that were running before it.
func TestAnActionIgnoresWhatWasGoingOn(t *testing.T) {
	each(t, map[string]string{
		"overlapping polls": `setInterval(() => fetch("/slow?ms=400&t=" + Date.now()).then(tick), 100)`,
		"a long poll":       `(async () => { for (;;) await fetch("/slow?ms=60").then(tick); })()`,
		"a ticker":          `setInterval(() => { $("t").textContent = Date.now(); tick(); }, 10)`,
		"a frame loop": `(function step() { $("t").style.width = Date.now() % 99 + "px"; tick(); ` +
			`requestAnimationFrame(step); })()`,
		"a stream": `new EventSource("/hang"); fetch("/hang"); ` +
			`$("t").animate({opacity: [0, 1]}, {duration: 99, iterations: Infinity}); ticks = 9`,
	}, func(u *user, script string) {
		reply := u.do("browser open",
			u.site.Page(prelude+`<button onclick="$('out').textContent = 'Done'">Go</button><p id=out></p><p id=t></p>
			<script>let ticks = 0; const tick = () => ticks++; `+script+`</script>`))
		u.lacks(reply, "pending: GET", "pending: changes")
		browsertest.Eventually(u.T, "a few ticks", func() bool { return parseInt(u.eval("ticks")) > 4 })
		answer := u.do("act click 1")
		u.has(answer, "+ Done")
		u.lacks(answer, "pending")
	})
}

func TestAnAnswerTellsWhatElseHappened(t *testing.T) {
	type testCase struct{ page, want string }
	each(t, map[string]testCase{
		"nothing": {`<button>Go</button>`, "\nnothing changed"},
		"a page error": {
			page: `<button onclick="missing()">Go</button>`,
			want: "page error: ReferenceError: missing is not defined",
		},
		"a failed request": {
			page: `<button onclick="fetch('/status?code=503')">Go</button>`,
			want: "/status?code=503 answered 503",
		},
		"a slow request": {`<button onclick="fetch('/slow?ms=60000')">Go</button>`, "still pending: GET "},
		"a slow page":    {`<a href="/slow?ms=60000">Go</a>`, "still pending: loading "},
		"an invalid form": {
			page: `<form><label>Email <input required></label><button>Go</button></form>`,
			want: `did not pass the browser's check: "Email" is invalid`,
		},
		"its target is gone": {`<button onmousedown="this.remove()">Go</button>`, `- [#1 button "Go"]`},
		"a new tab": {
			page: `<a href="/slow?ms=200&body=<title>Guide</title>" target=_blank rel=noopener>Go</a>`,
			want: "new tab: tab_2 Guide · ",
		},
		"a missing page": {`<a href="/status?code=404&body=Gone">Go</a>`, " · HTTP 404\nGone"},
		"a route":        {`<button onclick="history.pushState(0, '', '/next')">Go</button>`, "/next · tab_1"},
	}, func(u *user, c testCase) {
		u.open(c.page)
		u.has(u.do("act click @Go"), c.want)
	})
}

func TestDownloads(t *testing.T) {
	u := newUser(t)
	u.open(`<a href="/download?name=report.csv&body=a,b">Go</a>`)
	path := filepath.Join(u.home, "downloads", "report.csv")
	u.equal(u.do("act click 1"), "clicked [#1 \"Go\"]\ndownload: "+path)
	browsertest.Eventually(t,
		"the file", func() bool { content, _ := os.ReadFile(path); return string(content) == "a,b" })
	u.has(u.do("browser open", u.site.URL+"/download?name=other.csv&body=c"), "download: ", `[#1 "Go"]`)
}

func TestChangesOnALargePage(t *testing.T) {
	u := newUser(t)
	u.open(`<button onclick="$('t').insertRow(0).innerHTML = '<td>New row';
		$('end').textContent = 'Saved far below'">Add</button> <a href="#r2500">Jump</a><table id=t></table>` +
		`<p id=end></p>
		<script>$("t").innerHTML = Array.from({length: 3000}, (_, i) => "<tr id=r" + i + "><td>Row " ` +
		`+ i + "<td><button onclick='this.closest(\"tr\").remove()'>Drop " + i + "</button>").join("")</script>`)
	u.equal(u.do("act click 1"), "clicked [#1 button \"Add\"]\n+ New row\n~ Saved far below")
	u.eval(`document.body.onkeydown = () => $("r2999").remove(); 0`)
	u.has(u.do("act press x"), "something was removed elsewhere")
	u.has(u.do("act click 2"), "#r2500", "+ Row 2501 ")
	answer := u.do("act click --name 'Drop 1200'")
	lines := strings.Split(strings.TrimSpace(answer), "\n")
	if len(lines) != 2 || !strings.HasPrefix(lines[1], "- Row 1200 ") {
		t.Errorf("the answer is:\n%s", answer)
	}
}

func TestAnAnswerKeepsToTheBudget(t *testing.T) {
	u := newUser(t)
	u.open(`<button onclick="document.body.insertAdjacentHTML('beforeend',
		'<p>A line that is long enough to add up quickly'.repeat(900))">Go</button>`)
	answer := u.do("act click 1")
	u.has(answer, "more lines: observe shows them")
	if len([]rune(answer)) > catalog.DefaultBudget {
		t.Errorf("the answer has %d characters", len([]rune(answer)))
	}
}

func TestDialogs(t *testing.T) {
	u := newUser(t)
	u.open(`<button onclick="$('out').textContent = confirm('Sure?') + ' ' + prompt('Name?', 'Ada')">Go</button>` +
		`<p id=out></p><script>onbeforeunload = (e) => e.preventDefault()</script>`)
	u.refused("NO_DIALOG", "act dialog accept")
	u.has(u.do("act click 1"), `dialog open: confirm "Sure?"`)
	commands := []string{
		"observe",
		"act click 1",
		"observe wait --text x",
		"browser eval 1",
		"browser reload",
		"observe screenshot",
	}
	for _, line := range commands {
		u.has(u.refused("DIALOG_OPEN", line), "Sure?")
	}
	u.has(u.do("browser tabs"), "tab_1")
	u.has(u.do("act dialog accept"), `dialog open: prompt "Name?"`)
	u.has(u.do("act dialog accept"), "+ true Ada")
	u.has(u.do("act batch 'click 1' 'dialog dismiss' 'dialog accept Bo'"), "+ false Bo")

	elsewhere := u.site.Page("Elsewhere")
	u.has(u.refused("DIALOG_OPEN", "browser open", elsewhere), "leave-page")
	u.has(u.do("act dialog dismiss"), "false Bo")
	u.refused("DIALOG_OPEN", "browser open", elsewhere)
	u.has(u.do("act dialog accept"), "Elsewhere")
}

func TestADialogInAPopupDoesNotHangItsOpener(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/popup", `<button onclick="alert('Hello')">Greet</button>`)
	u.open(`<button onclick="window.open('/popup')">Open</button>`)
	u.do("act click 1")
	u.do("browser switch 2")
	u.do("act click @Greet")
	u.do("browser switch 1")
	u.has(u.refused("DIALOG_OPEN", "observe"), "tab_2")
}

func TestBatch(t *testing.T) {
	u := newUser(t)
	u.open(`<input aria-label=Name>` +
		`<button onclick="log('saved'); setTimeout(() => document.body.append('Saved'), 400)">Save</button>`)
	u.has(u.do("act batch --dry-run 'fill 1 Ada' 'click 2'"), "would fill [#1 ", "would click [#2 ")
	u.has(u.refused("BAD_REQUEST", "act batch 'click 2' 'fill 1 Ada Lovelace'"), "step 2", "Lovelace")
	u.refused("BAD_REQUEST", "act click 2 --await-selector '[['")
	u.has(u.refused("STALE_REF", "act batch 'fill 1 Ada' 'click 99' 'click 2'"),
		"filled [#1 ", `value="Ada"`, "step 2 of 3")
	u.logged("")

	saved := u.run("\ufeff# as a Windows editor saves it\r\nfill 1 'Zoë #1'\r\n\r\nclick --name Save\r\n",
		"act", "batch", "--await-text", "Saved")
	u.has(saved.stdout, `value="Zoë #1"`, "met: the page shows", "Saved")
	u.has(u.refused("CONDITION_UNMET", "act click 2 --await-text Never --timeout 50ms"),
		"clicked", "the input was sent")
	u.logged("saved; saved")
}

func TestConditions(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/inner", `<p class=row>In a frame</p><button>Pay now</button>`)
	u.open(`<p class=row>Total:&nbsp;<b>42</b></p><p class=ghost hidden>Ghost</p><iframe src="{{OTHER}}/inner"></iframe>
		<div><template shadowrootmode=closed><p class=row>In a root</p></template></div>`)
	holding := []string{
		`{"type":"selector","selector":".ghost"}`,
		`{"selector":".row","text":"In a root"}`,
		`{"type":"gone","selector":".absent"}`,
		`{"gone":".absent"}`,
		`{"type":"text","text":"Total: 42"}`,
		`{"text":"In a frame"}`,
		`{"type":"text","regex":"total: \\d+"}`,
		`{"text":"Ghost","not":true}`,
		`{"type":"url","pattern":"/page1"}`,
		`{"url":"/page1"}`,
		`{"type":"url","regex":"PAGE\\d$"}`,
		`{"type":"role_name","role":"button","name":"PAY"}`,
		`{"role":"button","name":"now"}`,
		`{"type":"count","selector":".row","equals":3}`,
		`{"count":{"selector":".row","min":1,"max":3}}`,
		`{"type":"count","selector":".absent","equals":0}`,
		`{"type":"network_idle","quietMs":0}`,
		`{"type":"stable","target":"text","holdMs":30}`,
		`{"stable":true}`,
		`{"type":"revision","version":1}`,
	}
	failing := []string{
		`{"type":"selector","selector":".ghost","visible":true}`,
		`{"selector":".row","text":"Pay"}`,
		`{"type":"gone","selector":".ghost"}`,
		`{"text":"total"}`,
		`{"text":"Ghost"}`,
		`{"type":"text","regex":"total","flags":""}`,
		`{"url":"/other"}`,
		`{"role":"link","name":"Pay"}`,
		`{"count":{"selector":".row","min":4}}`,
		`{"type":"count","selector":".absent","max":2}`,
		`{"network_idle":{"quietMs":600000}}`,
		`{"revision":999}`,
	}
	check := func(conditions []string, wantStatus int, wantVerdict string) {
		for _, condition := range conditions {
			got := u.try("observe expect --condition", condition)
			if got.status != wantStatus || !strings.HasPrefix(got.stdout, wantVerdict) {
				t.Errorf("%s: %s", condition, got)
			}
		}
	}
	check(holding, 0, "PASS")
	check(failing, 1, "FAIL")
	u.has(u.do("observe wait --network-idle --text Total"), "READY")
	u.do("observe wait --any --text Absent --text Total")
	u.has(u.refused("TIMEOUT", "observe wait --text Absent --text Total --timeout 50ms"),
		"TIMED OUT", `unmet: the page does not show "Absent"`)
	u.eval(`setInterval(() => document.body.append("x"), 5)`)
	u.refused("CONDITION_UNMET", "observe expect --condition", `{"stable":{"target":"text"}}`)
	u.eval(`setTimeout(() => location = "/slow?ms=100&body=Next", 100)`)
	u.has(u.do("observe wait --text Next"), "+ Next")
}

func TestStateAndDiff(t *testing.T) {
	u := newUser(t)
	u.open(`<p id=p>One</p><nav><button>Go</button></nav>`)
	first := decode[catalog.PageStateResult](u, "observe state").State
	again := decode[catalog.PageStateResult](u, "observe state").State
	if again.Revision != first.Revision || first.Marks != 1 || again.TextHash != first.TextHash {
		t.Errorf("the states are %+v and %+v", first, again)
	}
	u.has(u.do("observe diff"), "nothing changed")
	u.eval(`$("p").textContent = "Three"`)
	u.has(u.do("observe diff"), "textLen: ", "- One\n+ Three")
	u.has(u.do("observe diff"), "nothing changed")
	diff := decode[catalog.Diffed](u, "browser call diff")
	if !diff.Changed || *diff.From != first.Revision || diff.To <= first.Revision {
		t.Errorf("the diff from the oldest revision is %+v", diff)
	}
	u.refused("BAD_REQUEST", "observe diff --since 999")
}
