package e2e

import (
	"strings"
	"testing"
)

// flashScript defines flash(show, hide) and toast(html), which show something for half a second. A slow request keeps
// an action waiting until the message has gone, and then the page reports the event "gone".
const flashScript = `<script>
	async function flash(show, hide) {
		const request = fetch("/slow?ms=900");
		show();
		await new Promise((resolve) => setTimeout(resolve, 500));
		hide();
		await request;
		await fetch("/report?e=gone");
	}
	function toast(html) {
		const holder = document.createElement("div");
		holder.innerHTML = html;
		return flash(() => document.body.append(holder), () => holder.remove());
	}
	</script><style>.toast { position: fixed; top: 0; right: 0 } @keyframes in { from { opacity: 0 }
	30% { opacity: 0 } }</style>`

func TestAnActionReportsAMessageThatCameAndWent(t *testing.T) {
	each(t, map[string]string{
		"an alert": `<script>const go = () => toast("<p role=alert>Name taken</p>")</script>`,
		"a fixed box": `<script>
			const go = () => toast("<div class=toast>Name <b>taken</b> <button>Undo</button></div>")</script>`,
		"fading in": `<script>
			const go = () => toast("<div class=toast style='animation: in .3s'>Name taken</div>")</script>`,
		"a status": `<p id=s role=status></p>` +
			`<script>const go = () => flash(() => s.append("Name taken"), () => s.replaceChildren())</script>`,
		"unhidden": `<p id=s class=toast hidden>Name taken</p>` +
			`<script>const go = () => flash(() => s.hidden = false, () => s.hidden = true)</script>`,
		"a popover": `<p id=s popover=manual>Name taken</p>` +
			`<script>const go = () => flash(() => s.showPopover(), () => s.hidePopover())</script>`,
		"in a shadow root": `<script>const s = document.createElement("x-toast");
			s.attachShadow({mode: "open"}).innerHTML = "<p role=alert>Name taken</p>";
			const go = () => flash(() => document.body.append(s), () => s.remove())</script>`,
		"among many changes": `<ul id=list hidden></ul><script>function go() {
			for (let i = 0; i < 3000; i++) list.append(document.createElement("li"));
			toast("<div class=toast>Name taken</div>");
		}</script>`,
		"before leaving": `<script>
			function go() { toast("<p role=alert>Name taken</p>"); location = "/slow?body=Next" }</script>`,
	}, func(u *user, html string) {
		u.open(flashScript + `<button onclick="go()">Save</button>` + html)
		reply := u.do("act click --name Save")
		u.has(reply, "\n"+`message, now gone: "Name taken"`)
		u.lacks(reply, "nothing changed")
		u.lacks(u.do("observe"), "Name taken")
	})
}

func TestAnActionWaitsForAToastThatPausesBeforeItShows(t *testing.T) {
	u := newUser(t)
	u.open(`<p id=s role=alert hidden style="opacity:0">Name taken</p>
		<button onclick="s.hidden = false; setTimeout(() => s.style.opacity = 1, 200)">Save</button>`)
	u.has(u.do("act click --name Save"), "+ alert: Name taken")
}

func TestAMessageBetweenCallsIsReportedOnce(t *testing.T) {
	const report = `message, now gone: "Upload failed"`
	each(t, map[string]struct{ line, want string }{
		"a view":      {"observe", report},
		"a full view": {"observe --budget 400", report},
		"a wait":      {"observe wait --text Idle", report},
		"an action":   {"act click --name Idle", "earlier " + report + "\nnothing changed"},
	}, func(u *user, c struct{ line, want string }) {
		u.site.Serve("/frame",
			flashScript+`<script>onmessage = () => toast("<p role=alert>Upload failed</p>")</script>`)
		u.open(`<button>Idle</button><iframe src="{{OTHER}}/frame"></iframe>` + strings.Repeat("<p>Some more text", 40))
		u.eval(`frames[0].postMessage(1, "*")`)
		u.awaitEvent("gone")
		u.has(u.do(c.line), c.want)
		u.lacks(u.do(c.line), "Upload failed")
	})
}

// Clocks, menus, invisible text and messages that were already reported are not listed as "now gone".
func TestWhatIsNoMissedMessageIsNotReported(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/frame",
		flashScript+`<script>onmessage = () => toast("<p role=alert>In a hidden frame</p>")</script>`)
	u.open(flashScript + `<header id=h style="position:fixed;bottom:0">Tea shop <span id=clock></span></header>
		<p role=status id=s></p><iframe src="/frame" style="opacity:0"></iframe>
		<button onclick="s.textContent = 'Saved'">Save</button><a href="/slow?body=Next">Leave</a>
		<script>let seconds = 0; setInterval(() => clock.textContent = "open for " + ++seconds + " s", 100)</script>`)
	// A text that has changed only once, and then again at a click, could be a message and the reply to that click.
	u.repeatUntil("true", "browser eval seconds>6")
	reply := u.do("act click --name Save")
	u.has(reply, "+ status: Saved")
	u.eval(`s.replaceChildren();
		frames[0].postMessage(1, "*");
		await toast('<p role=alert style="opacity:0">Unseen</p><ul role=menu class=toast><li>An item</ul>')`)
	reply += u.do("observe") + u.do("act click --name Leave") + u.do("observe")
	u.lacks(reply, "now gone")
}
