package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
)

// drawLater is a script that puts a button into the element m after a timer and a request.
const drawLater = `<script>setTimeout(async () => m.innerHTML =
	"<button>" + await (await fetch("/slow?ms=50&body=Export")).text() + "</button>", 450)</script>`

// serveSocket serves a WebSocket at /socket, and returns a script that opens it as `socket`. The server takes a message
// as a list of words: it pauses for each duration, such as 300ms, and sends any other word back.
func (u *user) serveSocket() string {
	u.site.Mux.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
		if err != nil {
			return
		}
		answer := func(message string) {
			for word := range strings.FieldsSeq(message) {
				if pause, err := time.ParseDuration(word); err == nil {
					time.Sleep(pause)
				} else if socket.Write(r.Context(), websocket.MessageText, []byte(word)) != nil {
					return
				}
			}
		}
		for {
			_, message, err := socket.Read(r.Context())
			if err != nil {
				return
			}
			go answer(string(message))
		}
	})
	return `const socket = new WebSocket("ws` + strings.TrimPrefix(u.site.URL, "http") + `/socket");`
}

func TestOpenWaitsForAnAppToDraw(t *testing.T) {
	each(t, map[string]string{
		"an empty main": `<header><button>Menu</button></header><main id=m></main>`,
		"an empty box":  `<div><button>Menu</button> Reports</div><div id=m style="height:90vh"></div>`,
		"a skeleton": `<style>#m div { height: 20px; animation: s 1s infinite } @keyframes s { to { opacity: .5 } }
			</style><p>Your reports</p><div id=m><div></div><div></div></div>`,
		"a splash": `<p>Your reports</p><div id=m><div style="position:fixed;inset:0;background:#fff">Acme
			<progress value=1 max=9></progress></div></div>`,
	}, func(u *user, shell string) {
		view := u.do("browser open", u.site.Page(shell+drawLater))
		u.has(view, "Export")
		u.lacks(view, "still pending")
	})
}

func TestOtherArrivalsWaitForAnAppToDraw(t *testing.T) {
	const shell = `<nav><a href="#">Home</a></nav><main id=m></main>`
	each(t, map[string]func(*user) string{
		"in a frame": func(u *user) string {
			return u.open(`<p>Reports</p><iframe src="` + u.site.Page(shell+drawLater) + `"></iframe>`)
		},
		"by a WebSocket": func(u *user) string {
			return u.open(shell + `<script>` + u.serveSocket() + `socket.onopen = () => socket.send("400ms Export");
				socket.onmessage = (event) => m.textContent = event.data</script>`)
		},
		"after a route change": func(u *user) string {
			u.open(`<main id=m><button onclick="history.pushState(0, '', '#2'); m.innerHTML = '';
				setTimeout(() => m.textContent = 'Export', 450)">Next</button></main>`)
			return u.do("act click @Next")
		},
		"in a new tab": func(u *user) string {
			u.open(
				`<a target=_blank href="` + u.site.Page(
					shell+strings.Replace(drawLater, "450", "1200", 1),
				) + `">Go</a>`,
			)
			u.do("act click @Go")
			return u.do("browser switch tab_2")
		},
	}, func(u *user, arrive func(*user) string) { u.has(arrive(u), "Export") })
}

func TestOnlyAPageThatIsWorkingIsSaidToBe(t *testing.T) {
	u := newUser(t)
	const tracker = `<script>setTimeout(log, 9000); setInterval(log, 200); (function tick() { setTimeout(tick, 500) })()
		</script>`
	for _, idle := range []string{
		`<main><p>Opening hours</p></main>` + tracker,
		`<header>Acme</header><main></main><script>setInterval(log, 200)</script>`,
	} {
		u.lacks(u.do("browser open", u.site.Page(prelude+idle)), "still pending")
	}
	late := u.site.Page(`<header>Acme</header><main></main><script>setTimeout(() => {}, 9000)</script>`)
	u.has(u.do("browser open", late), "still pending: the page looks unfinished, and has a timer due in ")
}

func TestAnActionFollowsTheRepliesToItsWebSocketMessage(t *testing.T) {
	const controls = `<button id=go>Go</button><p id=out></p><p id=feed></p>`
	each(t, map[string]func(u *user, socket string){
		"one late reply, amid a feed": func(u *user, socket string) {
			u.open(controls + `<script>` + socket + `socket.onopen = () => socket.send("tick1 80ms ".repeat(200));
				socket.onmessage = ({data}) => data == "tick1" ? log(data) : out.textContent = data;
				go.onclick = () => socket.send("600ms Saved")</script>`)
			u.repeatUntil("true", "browser eval logs.length>3")
			reply := u.do("act click @Go")
			u.has(reply, "+ Saved")
			u.lacks(reply, "still pending")
		},
		"a pause while the page says that it is working": func(u *user, socket string) {
			u.open(controls + `<script>` + socket + `go.onclick = () => socket.send("began 1700ms Saved");
				socket.onmessage = ({data}) => out.innerHTML =
					data == "began" ? "<b><i role=img aria-label='Running…'>*</i></b>" : data;
				socket.onopen = () => log("open")</script>`)
			u.repeatUntil("open", "browser eval logs.join()")
			u.has(u.do("act click @Go"), "+ Saved")
		},
		"in a worker": func(u *user, socket string) {
			u.serveScript("/worker.js", socket+`socket.onopen = () => postMessage("Ready");
				onmessage = () => socket.send("400ms Saved"); socket.onmessage = ({data}) => postMessage(data)`)
			u.open(
				controls + `<script>const worker = new Worker("/worker.js"); go.onclick = () => worker.postMessage(0);
				worker.onmessage = ({data}) => out.textContent = data</script>`,
			)
			u.repeatUntil("Ready", "observe")
			u.has(u.do("act click @Go"), "+ Saved")
		},
		"a stream that changes nothing": func(u *user, socket string) {
			u.open(controls + `<script>` + socket + `socket.onopen = () => out.textContent = "Ready";
				const frames = Array.from({length: 400}, (_, i) => String.fromCharCode(0x4e00 + i).repeat(3));
				go.onclick = () => socket.send(frames.join(" 40ms "))</script>`)
			u.repeatUntil("Ready", "observe")
			u.lacks(u.do("act click @Go"), "still pending")
		},
		"no reply": func(u *user, socket string) {
			u.open(controls + `<script>` + socket + `socket.onopen = () => out.textContent = "Ready";
				go.onclick = () => { socket.send("1ms"); out.textContent = "Liked" }</script>`)
			u.repeatUntil("Ready", "observe")
			u.lacks(u.do("act click @Go"), "still pending")
		},
	}, func(u *user, test func(*user, string)) { test(u, u.serveSocket()) })
}

func TestAKeyWaitsForDelayedSuggestions(t *testing.T) {
	const script = `<ul id=list></ul><script>let timer;
		const suggest = async () => list.innerHTML = "<li>" + await (await fetch("/slow?ms=100&body=Lisbon")).text();
		field.onkeydown = ({key}) => { if (key == "Enter") log("chose", list.textContent) };
		field.oninput = () => { clearTimeout(timer); timer = `
	each(t, map[string]struct{ page, text string }{
		"a timeout": {`<input id=field aria-label=City>` + script + `setTimeout(suggest, 400) }</script>`, "Lis"},
		"an interval": {
			`<input id=field aria-label=City>` + script +
				`setInterval(() => { clearInterval(timer); suggest() }, 400) }</script>`,
			"Lis",
		},
		"a mention in an editor": {
			`<div id=field contenteditable aria-label=City></div>` + script + `setTimeout(suggest, 400) }</script>`,
			"@Lis",
		},
	}, func(u *user, c struct{ page, text string }) {
		u.open(c.page)
		u.do("act batch", "fill --name City "+c.text, "press Enter")
		u.logged("chose Lisbon")
	})
}
