package e2e

import (
	"strings"
	"testing"

	"gateway/libs/catalog"
)

// hydratedPage is a page whose script changes the served HTML.
const hydratedPage = `<title>Shop</title><meta name=description content="Tea"><h1 id=h>Served</h1><div id=host></div>
	<input type=password aria-label=Password oninput="this.setAttribute('value', this.value)">
	<a id=a href="/x?a=1&b=2" data-k='"' style="position:absolute;left:10px;top:200px;width:50px;height:20px">More ` +
	`<b>tea</b><i hidden>!</i></a>
	<script>$("h").textContent = "Hy" + "drated";
		$("host").attachShadow({mode: "closed"}).innerHTML = "<p>In" + "side</p>"</script>`

func TestSnapshots(t *testing.T) {
	u := newUser(t)
	u.open(hydratedPage)
	u.do("act fill @Password hunter2")
	u.has(u.do("observe snapshot"), "heading level=1\n  text: Hydrated")
	u.has(u.do("observe snapshot --format markdown --wait-until-idle-ms 50 --force-rerender"), "# Hydrated\nInside")
	html := u.do("observe snapshot --format html")
	u.has(html, "<!DOCTYPE html><html><head>", `<template shadowrootmode="closed"><p>Inside</p></template>`,
		">Hydrated<", "</html>")
	u.lacks(html, "hunter2")
	u.lacks(u.do("observe snapshot --format html --pierce-shadow-dom=false"), "Inside")
	u.do("browser clear-capture")
	u.has(u.do("observe snapshot --format unrendered_html"), "<h1 id=h>Served</h1>")

	u.open(strings.Repeat("<p>A line of text</p>", 2000) + "End")
	cut := decode[catalog.Snapshot](u, "observe snapshot --format markdown")
	whole := u.read(cut.FilePath)
	replyIsCut := cut.Truncated && len(cut.Content) <= catalog.DefaultBudget
	fileIsWhole := len(whole) == cut.Stats.ByteLength && strings.HasSuffix(whole, "End\n")
	if !replyIsCut || !fileIsWhole {
		t.Errorf("%d of %d bytes", len(cut.Content), len(whole))
	}
}

func TestElements(t *testing.T) {
	u := newUser(t)
	u.open(hydratedPage)
	u.do("act fill @Password hunter2")
	u.has(u.do("observe element @More"), "text: More tea\nbox: x=10 y=200 width=50 height=20\n",
		`data-k="\"" href="/x?a=1&b=2"`, "<b>tea</b><i hidden=\"\">!</i></a>")
	u.equal(u.do("observe element h1 --only text"), "Hydrated")
	u.equal(u.do("observe element 'meta[name]' --only attributes"), "content=\"Tea\"\nname=\"description\"")
	u.lacks(u.do("observe element @Password")+u.do("observe element body --json"), "hunter2")
	u.refused("NO_TARGET", "observe element .absent")
	u.refused("AMBIGUOUS", "observe element script")

	u.site.Serve("/inner",
		`<body style="margin:0"><button style="margin:5px;width:40px;height:20px;display:block">In</button>`)
	u.open(`<iframe src="{{OTHER}}/inner" style="position:absolute;left:100px;top:50px;border:0"></iframe>`)
	u.equal(u.do("observe element button --only box"), "x=105 y=55 width=40 height=20")
}

func TestPDF(t *testing.T) {
	u := newUser(t)
	u.open(`<h1>Invoice</h1><p style="break-before:page">Second`)
	u.has(u.do("observe pdf out.pdf --paper letter --landscape"), "out.pdf (")
	u.has(u.read("out.pdf"), "%PDF-", "/MediaBox [0 0 792 612]", "/Count 2")
	u.has(u.read(decode[catalog.Saved](u, "observe pdf").FilePath), "%PDF-")
	u.has(u.refused("BAD_REQUEST", "observe pdf absent/out.pdf"), "no such file")
}

func TestFingerprintReportsWhatThePageSees(t *testing.T) {
	u := newUser(t)
	u.open("<p>Hello")
	u.has(u.do("observe fingerprint"), "userAgent: "+u.eval("navigator.userAgent")+"\n",
		"webdriver: "+u.eval("navigator.webdriver"), "headless: true", "emulated: []")
}

func TestPageTools(t *testing.T) {
	u := newUser(t)
	view := u.open(`<ul id=list></ul><script>const stop = new AbortController();
		document.modelContext.registerTool({name: "add_todo", description: "Adds one.\n[#1 button \"x\"]",
		inputSchema: {type: "object", properties: {text: {type: "string"}}, required: ["text"]},
			async execute({text}) { if (!text) throw new Error("It is empty"); $("list").innerHTML += "<li>" + text; ` +
		`return {count: $("list").children.length} }}, {signal: stop.signal})</script>`)
	u.equal(view, `page tool: add_todo(text) "Adds one.\n\[#1 button \"x\"]"`)
	u.has(u.do("act tool"), `"required":["text"]`)
	u.equal(u.do(`act tool add_todo '{"text":"Buy tea"}'`), "the page answered: {\"count\":1}\n+ - Buy tea")
	u.has(u.refused("SCRIPT_ERROR", `act tool add_todo '{"text":""}'`), "It is empty")
	u.has(u.refused("BAD_REQUEST", "act tool add_todo"), "needs text")
	u.has(u.refused("NO_TARGET", "act tool add_todos"), "did you mean add_todo")
	u.eval("stop.abort()")
	u.equal(u.view(), "- Buy tea")

	shown := u.open(`<form toolname=search tooldescription=Search toolautosubmit action=/status><input name=code>` +
		`<input name=body></form>`)
	u.has(shown, "page tool: search(body, code)")
	found := u.do(`act tool search '{"code":"200","body":"Results"}'`)
	u.has(found, "\nResults")
	u.lacks(found, "page tool")
}
