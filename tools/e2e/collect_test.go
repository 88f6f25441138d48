package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

// parcelScript defines rows(from, to), the HTML of part of a list of 200 rows. Each label repeats three times, so a
// collector that drops duplicates loses rows.
const parcelScript = `<script>
	const label = (i) => "Parcel " + Math.floor(i / 3), row = (i) => "<li style='height:30px'>" + label(i) + "</li>",
	rows = (from, to) => Array.from({length: Math.max(0, Math.min(to, 200) - from)},
	(_, i) => row(from + i)).join("")</script>`

// parcels returns the CSV of the first rows of that list.
func parcels(count int) string {
	want := "text"
	for i := range count {
		want += fmt.Sprint("\nParcel ", i/3)
	}
	return want
}

func TestCollectKeepsEveryRowInOrder(t *testing.T) {
	const virtual = `<div id=box style="height:300px;overflow:auto">` +
		`<ul id=l style="height:6000px;margin:0;box-sizing:border-box"></ul></div><script>
		const draw = () => { const first = Math.floor($("box").scrollTop / 30);
			$("l").style.paddingTop = first * 30 + "px"; DRAW };
		$("box").onscroll = HEAR; draw()</script>`
	drawn := func(draw, hear string) string {
		return strings.NewReplacer("DRAW", draw, "HEAR", hear).Replace(virtual)
	}
	each(t, map[string]string{
		"infinite scroll": `<ul id=l></ul><p id=end>Loading…</p><script>let n = 0, busy;
			new IntersectionObserver(async ([e]) => { if (!e.isIntersecting || busy) return;
			busy = true; await fetch("/slow?ms=150"); $("l").insertAdjacentHTML("beforeend", rows(n, n += 40));
			busy = false }).observe($("end")); $("l").innerHTML = rows(0, n = 40)</script>`,
		"load more": `<ul id=l></ul><button onclick="setTimeout(() => {
			$('l').insertAdjacentHTML('beforeend', rows(n, n += 50)); this.hidden = n >= 200 }, 200)">Load more</button>
			<script>let n = 50; $("l").innerHTML = rows(0, n)</script>`,
		"next-page links": `<ul id=l></ul><a id=next>Next ›</a><script>const at = +location.search.slice(1);
			$("l").innerHTML = rows(at, at + 50);
			if (at < 150) $("next").href = "?" + (at + 50)</script>`,
		"pages in place": `<ul id=l></ul><button id=b aria-label="Next page" onclick="show(at += 50)">›</button>
			<script>let at = 0;
			const show = () => { $("l").innerHTML = rows(at, at + 50); $("b").disabled = at == 150 }; show()</script>`,
		"older ones at the top": `<ul id=l style="height:300px;overflow:auto"></ul><script>let n = 150;
			$("l").innerHTML = rows(n, 200); $("l").scrollTop = 9e9;
			$("l").onscroll = () => { if (n && $("l").scrollTop < 20) { $("l").insertAdjacentHTML("afterbegin",
			rows(n - 50, (n -= 50) + 50)); $("l").scrollTop = 1500 } }</script>`,
		"past a carousel": `<div><button aria-label=Next>›</button></div>` +
			`<ul id=l></ul><aside><button>Show more</button></aside><a id=next>»</a>
			<script>const at = +location.search.slice(1); $("l").innerHTML = rows(at, at + 100);
				if (!at) $("next").href = "?100"; else document.querySelector("div").remove()</script>`,
		"one with stand-ins": drawn(`$("l").innerHTML = rows(first, first + 11)`,
			`() => { draw(); for (const li of $("l").children) li.textContent = "Wait"; clearTimeout(window.t); `+
				`window.t = setTimeout(draw, 80) }`),
		"a virtual list":           drawn(`$("l").innerHTML = rows(first, first + 11)`, "draw"),
		"one that is slow to draw": drawn(`$("l").innerHTML = rows(first, first + 11)`, "() => setTimeout(draw, 60)"),
		"one that reuses its rows": drawn(`$("l").innerHTML ||= rows(0, 10); `+
			`[...$("l").children].forEach((li, i) => li.textContent = label(first + i))`, "draw"),
		"one that starts scrolled": drawn(`$("l").innerHTML = rows(first, first + 11)`,
			`draw; $("box").scrollTop = 3000`),
	}, func(u *user, html string) {
		u.open(parcelScript + html)
		got := u.try("extract collect --format csv")
		u.equal(got.stdout, parcels(200))
		u.has(got.stderr, "collected 200 rows", "the list ended")
	})
}

// An incomplete result gives its reason: the row limit or a failed request. A result over the budget goes to a file.
func TestCollectSaysWhyItStopped(t *testing.T) {
	u := newUser(t)
	const page = parcelScript +
		`<p>Showing 50 of 200 results<ul id=l></ul><script>let n = 50; $("l").innerHTML = rows(0, n)</script>`
	u.open(page + `<button onclick="$('l').insertAdjacentHTML('beforeend', rows(n, n += 50))">Show more</button>`)
	got := decode[catalog.Collected](u, "extract collect --max 120")
	u.equal(fmt.Sprint(got.Count, got.Declared, got.Complete, " ", got.StopReason), "120 200 false max")

	u.open(parcelScript +
		`<ul id=l></ul><script>$("l").innerHTML = rows(0, 50); onscroll = () => fetch("/status?code=503")</script>`)
	got = decode[catalog.Collected](u, "extract collect")
	u.equal(fmt.Sprint(got.Complete, " ", got.StopReason), "false blocked")

	u.open(page + `<button onclick="fetch('/status?code=500')">Show more</button>`)
	u.has(u.try("extract collect").stderr, "collected 50 rows of the 200 that the page declares", "answered 500")

	u.open(page + `<button onclick="$('l').insertAdjacentHTML('beforeend', rows(n, n += 50))">Show more</button>`)
	got = decode[catalog.Collected](u, "browser call collect_all", `{"format": "csv", "budget": 300}`)
	u.equal(fmt.Sprint(got.Complete, got.Count < 50), "true true")
	u.equal(u.read(got.FilePath), parcels(200))
}

func TestCollectAnAgGrid(t *testing.T) {
	skipUnlessLong(t)
	u := newUser(t)
	library := filepath.Join(nodeModules, "ag-grid-community/dist/ag-grid-community.min.js")
	_, err := os.Stat(library)
	browsertest.Need(t, "npm ci", err)
	u.site.Mux.HandleFunc("/grid.js", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, library) })
	u.open(`<div id=g style="height:700px"></div><script src=/grid.js></script><script>agGrid.createGrid($("g"), {
		columnDefs: [{field: "id", pinned: "left"}, {field: "make"}, {field: "price"}],
		rowData: Array.from({length: 5000},
		(_, i) => ({id: i >> 1, make: "Make " + (i >> 1) % 7, price: -1 - (i >> 1)}))})</script>`)
	u.repeatUntil("Make 1", "observe")
	u.has(u.try("extract table").stderr, "the page declares 5000 rows")
	want := "Id,Make,Price"
	for i := range 5000 {
		want += fmt.Sprintf("\n%d,Make %d,%d", i/2, i/2%7, -1-i/2)
	}
	u.has(u.try("extract collect -o cars.csv").stderr, "collected 5000 rows of the 5000 that the page declares")
	got := u.read("cars.csv")
	if got != want+"\n" {
		t.Errorf("the file has %d lines, and begins %.300q", strings.Count(got, "\n"), got)
	}
}
