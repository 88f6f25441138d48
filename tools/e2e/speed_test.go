package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// These tests guard the shortcuts that make actions and views fast. They count and compare, and time nothing.

// tripsIn counts the round trips to the page in a protocol log (see cdp.Traced). Commands that are sent together make one
// trip. Only the commands of actions count, and not those of background work or of the watchdog.
func tripsIn(log string) int {
	isOfAction := func(words []string) bool {
		method := words[3]
		isScriptCall := method == "Runtime.callFunctionOn" && len(words) > 4
		backgroundMethods := []string{"glean", "parting", "bannerText", "endAction"}
		isBackground := isScriptCall && slices.Contains(backgroundMethods, words[len(words)-1])
		return strings.HasPrefix(method, "Input.") || strings.HasPrefix(method, "DOM") ||
			(isScriptCall && !isBackground)
	}
	trips := 0
	unanswered := map[string]bool{}
	for line := range strings.Lines(log) {
		switch words := strings.Fields(line); {
		case words[1] == "<":
			delete(unanswered, words[2])
		case words[1] == ">" && isOfAction(words):
			if len(unanswered) == 0 {
				trips++
			}
			unanswered[words[2]] = true
		}
	}
	return trips
}

func TestActionsMakeFewRoundTrips(t *testing.T) {
	u := newHostOwner(t).with("GW_TRACE=1")
	log := filepath.Join(u.home, "protocol.log")
	// The browser may answer before the next command of a group has been written, so the fewest of five counts is taken.
	fewestTrips := func(steps ...string) int {
		var counts []int
		for range 5 {
			u.open(`<button onclick="this.title = 'Gone'">Go</button>
				<input aria-label=A><input aria-label=B><input aria-label=C><input aria-label=D>`)
			byMark := mapStrings(steps, func(step string) string {
				action, name, _ := strings.Cut(step, " ")
				name, text, _ := strings.Cut(name, " ")
				return strings.Join([]string{action, u.mark(name), text}, " ")
			})
			before := len(u.read(log))
			u.do("act batch", byMark...)
			counts = append(counts, tripsIn(u.read(log)[before:]))
		}
		return slices.Min(counts)
	}
	// Reading before, the guard, press, its report, release, its report, settling, and reading afterwards.
	if trips := fewestTrips("click Go"); trips > 8 || trips < 3 {
		t.Errorf("a click makes %d round trips, want at most 8", trips)
	}
	forThreeFields := fewestTrips("fill A a", "fill B b", "fill C c", "fill D d") - fewestTrips("fill A a")
	if forThreeFields > 3*2 || forThreeFields < 3 {
		t.Errorf("three further fields make %d round trips, want at most 2 each", forThreeFields)
	}
}

// A click that only changes a text is answered before the next frame. Each page here does more by that frame.
func TestAReplyHasWhatTheNextFrameBrings(t *testing.T) {
	each(t, map[string]string{
		"a frame callback":  `go.addEventListener("click", () => requestAnimationFrame(finish))`,
		"a resize observer": `new ResizeObserver(() => go.textContent != "Go" && finish()).observe(go)`,
		"a scroll listener": `box.onscroll = finish; go.addEventListener("click", () => box.scrollTop = 50)`,
		"a message": `const {port1, port2} = new MessageChannel(); port1.onmessage = finish;
			go.addEventListener("click", () => port2.postMessage(0))`,
	}, func(u *user, script string) {
		u.open(`<button id=go onclick="this.textContent = 'Has been pressed'">Go</button><p id=out>Idle</p>
			<div id=box style="height:20px; overflow:auto"><div style="height:99px"></div></div>
			<script>const finish = () => { out.textContent = "Finished" }; ` + script + `</script>`)
		u.has(u.do("act click @Go"), "+ Finished")
	})
}

func TestARippleIsNotWaitedFor(t *testing.T) {
	u := newUser(t)
	u.open(`<button onclick="this.lastChild.animate({scale: [0, 9]}, 2900).onfinish = () => log('ended');
		out.textContent = 'Saved'">Save<span style="position:absolute; pointer-events:none"></span></button><p id=out>`)
	u.has(u.do("act click @Save"), "+ Saved")
	u.logged("")
}

// A view's records are read after its reply has been sent. No task of the page may come in between. The page here gives
// its row another name in every task, so a record that was read a task late would have a name that the view has not.
func TestAMarkKeepsTheRecordThatItsViewShowed(t *testing.T) {
	u := newUser(t)
	u.open(`<table id=list></table>`)
	u.eval(`const {port1, port2} = new MessageChannel();
		window.shown = 0;
		window.show = (count) => {
			const name = [...String(count)].map((digit) => "abcdefghij"[digit]).join("");
			list.innerHTML = "<tr><td>Invoice " + name + "<td><button>Pay</button><tr><td>Other<td><button>Pay</button>";
		};
		port1.onmessage = () => { if (!window.stopped) show(++shown), port2.postMessage(0) };
		port2.postMessage(0)`)
	line := regexp.MustCompile(`Invoice (\w+) \| \[#(\d+)`).FindStringSubmatch(u.view())
	u.eval(`window.stopped = true; list.rows[0].cells[0].textContent = "Invoice ` + line[1] + `"`)
	u.has(u.do("act click --dry-run", line[2]), "would click")
}

func TestALargePageWithASheetFromAnotherOrigin(t *testing.T) {
	u := newUser(t)
	var requests atomic.Int32
	u.site.Mux.HandleFunc("/other.css", func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Content-Type", "text/css")
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprint(w, `p:nth-child(700) b { visibility: hidden } [data-new] b::after { content: " (new)" }`)
	})
	sheet := strings.Replace(u.site.URL, "127.0.0.1", "localhost", 1) + "/other.css"
	u.open(`<link rel=stylesheet href="` + sheet + `"><div>` + strings.Repeat("<p>Row <b>plain</b>", 699) +
		`<p>Row <b>hidden</b><p data-new>Row <b>last</b></div>`)
	view := u.view()
	u.has(view, "Row last (new)")
	u.lacks(view, "hidden")
	if count := requests.Load(); count != 1 {
		t.Errorf("the sheet was requested %d times, want once", count)
	}
}

// A name search passes over the rows of a long table that cannot have a match.
func TestFieldsOfALongTableAreFoundByName(t *testing.T) {
	u := newUser(t)
	row := func(name, attributes string) string {
		return `<tr><td><label><input type=checkbox ` + attributes + `></label><td>` + name + `<td><input>`
	}
	u.open(logsPresses + `<table><thead><tr><th>Pick<th>Item<th>Amount<tbody>` + strings.Repeat(row("Tea", ""), 300) +
		row("Jam", "") + row("Tea", "aria-label=Gift") + `</table>`)
	u.has(u.do("act batch", "check --name Gift", "check --name Pick --within Jam", "fill --name Amount --within Jam 3"),
		`checked [#`, `filled [#`)
}
