package e2e

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"gateway/libs/catalog"
)

// slowSource has a function that takes 300 ms by the clock, however fast the machine is.
const slowSource = `function rankOffers(limit: number) {
  const end = performance.now() + limit;
  while (performance.now() < end);
}
document.querySelector("#rank")!.addEventListener("click", () => rankOffers(300));
document.querySelector("#leave")!.addEventListener("click", () => {
  rankOffers(300);
  location.href = document.body.dataset.next!;
});
`

// serveSlowApp serves slowSource minified, and returns the markup that uses it. Leave opens the URL next.
func (u *user) serveSlowApp(next string) string {
	built := api.Transform(slowSource, api.TransformOptions{
		Loader: api.LoaderTS, Sourcefile: "src/offers.ts", Sourcemap: api.SourceMapInline,
		Format: api.FormatIIFE, MinifyIdentifiers: true, MinifyWhitespace: true,
	})
	u.serveScript("/app.js", string(built.Code))
	return `<body data-next="` + next + `"><button id=rank>Rank</button><button id=leave>Leave</button>` +
		`<script src=/app.js></script>`
}

// checkSlowClick checks that a measurement blames a click on a button, and the function of slowSource.
func (u *user) checkSlowClick(measured catalog.Performance, button string) {
	u.Helper()
	text := measured.Text()
	if measured.INP == nil || measured.INP.ProcessingMs < 290 {
		u.Fatalf("the slow click is missing:\n%s", text)
	}
	u.has(measured.INP.Element.String(), `"`+button+`"`)
	u.has(text, "click event", " ms rankOffers ", "src/offers.ts:1:")
}

func TestMeasuringALoad(t *testing.T) {
	u := newHostOwner(t)
	u.has(u.refused("BAD_REQUEST", "observe perf"), "no page")
	u.serveContent("/site.css", "text/css", "body { margin: 0 } h1 { margin: 0; height: 100px }")
	u.site.Mux.HandleFunc("/large", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=600")
		w.Header().Set("X-Auth-Token", "header-credential")
		_, _ = w.Write(make([]byte, 200_000))
	})
	// Once it has been painted, the heading moves by an eighth of the viewport's larger side. With its old place, it
	// covers a quarter of the viewport.
	u.open(`<link rel=stylesheet href=/site.css><main><div id=gap></div><h1>Offers of the week</h1></main><script>
		fetch("/large?access_token=0123456789abcdef0123456789abcdef").then((r) => r.blob());
		new PerformanceObserver(() => gap.style.height = "160px").observe({type: "largest-contentful-paint"})
		</script>`)
	measured := decode[catalog.Performance](u, "observe perf")
	u.has(measured.Text(), `: h1 "Offers of the week"`, "CLS 0.031, good", "moved 160 px down",
		"/site.css 1 kB", "render-blocking: r", "heavy: r", "/large?access_token=REDACTED 201 kB")

	trace := u.read(measured.TracePath)
	u.has(trace, "TracingStartedInBrowser", "largestContentfulPaint::Candidate", "ProfileChunk", "/large?access_token")
	u.lacks(trace, "0123456789abcdef0123456789abcdef", "header-credential")
	if !json.Valid([]byte(trace)) {
		t.Error("the trace is not JSON")
	}
}

func TestMeasuringAnInteraction(t *testing.T) {
	u := newHostOwner(t)
	u.site.Serve("/next", "<h1>The next page</h1>")
	u.open(u.serveSlowApp(u.site.Other + "/next"))
	u.has(u.refused("BAD_REQUEST", "observe perf stop"), "no measurement has been started")

	// A second start forgets the click before it.
	u.do("observe perf start")
	u.do("act click @Rank")
	u.do("observe perf start")
	u.has(u.refused("BAD_REQUEST", "observe perf"), "being measured already")
	u.lacks(u.do("observe perf stop"), "INP", "rankOffers")

	// Another session's page of the same site, which is busy meanwhile, is not in the trace.
	other := u.with("GW_SESSION=other")
	u.serveScript("/private.js", `setInterval(function privateWork() { for (let i = 0; i < 1e5; i++); }, 5)`)
	u.do("observe perf start")
	other.open(`<title>private</title><script src=/private.js></script>`)
	other.refused("BAD_REQUEST", "observe perf stop")
	u.do("act click @Rank")
	measured := decode[catalog.Performance](u, "observe perf stop")
	u.checkSlowClick(measured, "Rank")
	u.has(measured.INP.Element.Mark, "#"+u.mark("Rank")+" ")
	u.lacks(u.read(measured.TracePath), "private.js", "privateWork")

	// The click's page has gone by the stop, and so has its process.
	u.do("observe perf start")
	u.do("act click @Leave")
	measured = decode[catalog.Performance](u, "observe perf stop")
	u.checkSlowClick(measured, "Leave")
	u.has(measured.Text(), "and 1 earlier page", `h1 "The next page"`)
}

func TestMeasuringInThePersonsBrowser(t *testing.T) {
	t.Parallel()
	for name, attach := range attachMethods {
		t.Run(name, func(t *testing.T) {
			u := newHostOwner(t)
			attach(u)
			u.open(u.serveSlowApp("/"))
			u.do("observe perf start")
			u.do("act click @Rank")
			u.checkSlowClick(decode[catalog.Performance](u, "observe perf stop"), "Rank")
		})
	}
}
