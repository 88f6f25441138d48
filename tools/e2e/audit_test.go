package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

// faultsIn returns a line for each element of a report: its rule, and its selector with those around it.
func faultsIn(report catalog.Audited) string {
	var faults []string
	for _, rule := range report.Broken {
		for _, element := range rule.Elements {
			faults = append(
				faults,
				rule.ID+" "+strings.Join(append([]string{element.Selector}, element.Inside...), " in "),
			)
		}
	}
	slices.Sort(faults)
	return strings.Join(faults, "\n")
}

func TestAuditOfLayout(t *testing.T) {
	u := newUser(t)
	u.site.Mux.Handle("/audit/", http.FileServer(http.Dir("testdata")))
	u.do("browser emulate --device 'iPhone 15'")

	u.do("browser open", u.site.URL+"/audit/faults.html")
	report := decode[catalog.Audited](u, "observe audit --only layout")
	// Each reported element gives up its attribute. None may lack it, and none may be left with it.
	var reported [][]string
	for _, rule := range report.Broken {
		for _, element := range rule.Elements {
			reported = append(reported, []string{rule.ID, element.Selector})
		}
	}
	u.equal(u.eval(`const wrong = `+toJSON(reported)+`.filter(([rule, selector]) => {
			const [el, second] = document.querySelectorAll(selector);
			return second || el.dataset.fault !== rule || !delete el.dataset.fault;
		});
		return [...wrong, ...[...document.querySelectorAll("[data-fault]")].map((el) => el.outerHTML)].join() || "none"`),
		"none")
	u.has(u.do("observe element --only text", fmt.Sprint(report.Broken[0].Elements[0].Mark)), "A wide card")

	text := u.refused("CONDITION_UNMET", "observe audit --only layout --fail-on serious")
	u.has(
		text,
		"600 px wide (width: 600px)",
		" more\n",
		"breaks sideways-overflow, overlapping-controls, broken-image\n",
	)
	whole := u.read(regexp.MustCompile(`all of it: (.*)`).FindStringSubmatch(text)[1])
	u.has(whole, "a table whose columns do not fit", "/missing.png\n")
	u.lacks(whole, " more\n", "hush")
	u.has(u.refused("BAD_REQUEST", "observe audit --fail-on lable"), "did you mean label")

	u.do("browser open", u.site.URL+"/audit/deliberate.html")
	u.equal(u.do("observe audit --only layout --fail-on minor"), "0 of 4 rules broken, at a width of 393 px")

	const head = `<meta name=viewport content="width=device-width">`
	for html, want := range map[string]string{
		`<body dir=rtl><div><p id=wide style="width:600px">x</p></div>`:                                                         "sideways-overflow p#wide",
		`<style>p::after{content:"";display:block;width:600px;height:9px}</style><p>x</p>`:                                      "sideways-overflow p",
		`<main style="height:90vh;overflow:auto"><p style="width:600px">x</p></main>`:                                           "sideways-overflow p",
		`<body style="overflow-x:hidden"><p style="width:600px;text-align:center">The middle of a wide box, cut at its end</p>`: "clipped-text p",
	} {
		u.do("browser open", u.site.Page(head+html))
		u.equal(faultsIn(decode[catalog.Audited](u, "observe audit --only layout")), want)
	}
}

func TestAuditReachesFramesAndShadowRoots(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/inner", `<input id=deep><h4 id=skips>Too deep</h4>`)
	u.site.Serve("/outer", `<h2>Fits</h2><input id=framed><iframe id=inner src="`+u.site.URL+`/inner"></iframe>`)
	u.site.Serve("/boxed", `<input id=boxed>`)
	u.site.Mux.HandleFunc("/strict", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'nonce-n'; frame-src *; "+
			"require-trusted-types-for 'script'")
		fmt.Fprintf(w, `<!doctype html><h1>Top</h1><form><input id=own type=password value=hunter2 name=children></form>
			<div id=open><template shadowrootmode=open><input id=opened></template></div>
			<div id=closed><template shadowrootmode=closed><input id=shut><label><slot></slot><input></label></template>Name</div>
			<div role=list><x-item>An item by its internals</x-item></div><div role=list id=stray><y-item>No item</y-item></div>
			<iframe id=broken src="http://127.0.0.1:%s/"></iframe>
			<iframe id=outer src="%s/outer"></iframe><iframe id=box sandbox src=/boxed></iframe>
			<script nonce=n>customElements.define("x-item", class extends HTMLElement {
				internals = Object.assign(this.attachInternals(), {role: "listitem"}) })</script>`, u.freePort(), u.site.Other)
	})
	u.do("browser open", u.site.URL+"/strict")
	u.do("observe wait --text 'Too deep'")

	const audit = "observe audit --only label,heading-order,aria-required-children"
	report := decode[catalog.Audited](u, audit)
	u.equal(faultsIn(report), `aria-required-children div#stray
heading-order h4#skips in iframe#inner in iframe#outer
label input#boxed in iframe#box
label input#deep in iframe#inner in iframe#outer
label input#framed in iframe#outer
label input#opened in div#open
label input#own
label input#shut in div#closed`)
	u.lacks(toJSON(report), "hunter2")
	for _, rule := range report.Broken {
		for _, element := range rule.Elements {
			_, id, _ := strings.Cut(element.Selector, "#")
			u.has(u.do("observe element --only html", fmt.Sprint(element.Mark)), `id="`+id+`"`)
		}
	}
	u.equal(u.eval(`typeof axe + " " + document.getElementById("closed").shadowRoot`), "undefined null")

	missed := u.refused("CONDITION_UNMET", "observe audit --only broken-image --fail-on minor")
	u.has(missed, "iframe#broken: it has failed to load", "not every frame")
	u.has(u.do("observe audit --only broken-image --fail-on minor --skip frame-tested"), "iframe#broken")
}

func TestAuditKeepsOutOfDeniedFrames(t *testing.T) {
	u := newHostOwner(t)
	u.site.Serve("/inner", `<input id=private>`)
	u.open(`<iframe id=other src="{{OTHER}}/inner"></iframe>`)
	u.has(u.do("observe audit --only label"), "input#private")
	u.configure("[domains]\ndeny = ['localhost']")
	text := u.do("observe audit --only label --fail-on label")
	u.has(text, "iframe#other: the person's limits deny its address")
	u.lacks(text, "private")
}
