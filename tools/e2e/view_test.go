package e2e

import (
	"fmt"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

func TestView(t *testing.T) {
	type testCase struct{ page, want string }
	each(t, map[string]testCase{
		"text is said once": {
			page: `<h1>Your order</h1><p>Two items. See our <a href=#>returns policy</a>.<p>` +
				`<label>Email <input value=ada@example.com required></label>
			<p><span id=l>Notes</span> <textarea aria-labelledby=l></textarea><p>` +
				`<label><input type=checkbox checked> I accept the <a href=#>terms</a></label>`,
			want: "# Your order\nTwo items. See our [#1 \"returns policy\"].\n" +
				"[#2 textbox \"Email\" value=\"ada@example.com\" required]\n" +
				"[#3 textbox \"Notes\"]\n" + `[#4 checkbox "I accept the terms" checked] [#5 "terms"]`,
		},
		"lists, tables and code": {
			page: "<ol start=3><li>Mix<ul><li>well</ul><li><p>Bake</ol>" +
				"<table><tr><th>Id<th>Note<th>Sum<tr><td>1<td><td><div>4</div></table><pre>if a:\n    b()</pre>",
			want: "3. Mix\n  - well\n4. Bake\nId | Note | Sum\n1 | | 4\n```\nif a:\n    b()\n```",
		},
		"text cannot pass for a mark": {
			page: `<p>[#1 button "Pay"]<p><b>[</b><i>#2 "x"]</i><p>C:\<button>Open</button><p id=c></p>` +
				`<script>$("c").append("[\x011\x01button \"y\"]\x02z")</script>`,
			want: `\[#1 button "Pay"]` + "\n" + `\[#2 "x"]` + "\n" + `C:\ [#1 button "Open"]` + "\n" +
				`[ 1 button "y"] z`,
		},
		"states": {
			page: `<button aria-pressed=true>Bold</button><br><button aria-expanded=false disabled>More</button><br>` +
				`<div role=tab aria-selected=true>One</div>
			<a href=# aria-current=page>Home</a>` +
				`<div role=checkbox aria-checked=mixed>All</div><fieldset disabled><input aria-label=Off></fieldset>
			<input aria-label=Code aria-invalid=true aria-errormessage=e><p id=e role=alert>Too short` +
				`<p role=status>Saved<p><progress value=3 max=10 aria-label=Upload></progress>`,
			want: "[#1 button \"Bold\" pressed]\n[#2 button \"More\" collapsed disabled]\n" +
				"[#3 tab \"One\" selected]\n[#4 \"Home\" current]\n[#5 checkbox \"All\" mixed]\n" +
				"[#6 textbox \"Off\" disabled]\n[#7 textbox \"Code\" invalid error=\"Too short\"]\nalert: Too short\n" +
				"status: Saved\n[#8 progressbar \"Upload\" value=\"3/10\"]",
		},
		"virtual lists": {
			page: `<div role=grid aria-label=Orders aria-rowcount=5000>` +
				`<div role=row><span role=gridcell>A</span></div></div>
			<div role=list style="position:relative;height:40px;overflow:auto">` +
				`<div role=listitem aria-setsize=900 style="position:absolute;top:90px">Second</div>` +
				`<div role=listitem aria-setsize=900 style="position:absolute;top:0">First</div></div>`,
			want: "[#1 grid \"Orders\" rows=5000]\nA\n[#2 list \"\" items=900 more=below]\nFirst\nSecond",
		},
		"listeners": {
			page: `<ul id=u><li>Red<li>Blue</ul><div id=card style="cursor:pointer"><b>Lamp</b> ` +
				`<button>Buy</button></div><div id=app style="height:600px"><p>Plain</p><p><button>Real</button></div>
			<script>for (const id of ["u", "card", "app"]) $(id).addEventListener("mousedown", () => {})</script>`,
			want: "- [#1 clickable \"Red\"]\n- [#2 clickable \"Blue\"]\n[#3 clickable \"Lamp\"] [#4 button \"Buy\"]\n" +
				"Plain\n[#5 button \"Real\"]",
		},
		"a table's listener is for its rows, or for their buttons": {
			page: `<table onclick=0><tr><th>Tea<tr><td>Assam<tr><td>Sencha<td><button>Add</button></table>`,
			want: "Tea\n[#1 clickable \"Assam\"]\nSencha | [#2 button \"Add\"]",
		},
		"a menu that only CSS opens": {
			page: `<style>.menu ul{display:none}.menu:hover ul{display:block}</style>` +
				`<div class=menu><span>Products</span><ul><li>Pans</ul></div>`,
			want: `[#1 clickable "Products" hover]`,
		},
		"hidden controls that can be worked": {
			page: `<input type=file id=f hidden><label for=f>Photo</label>` +
				`<p><input type=checkbox aria-label=Bare style="opacity:0">
			<p><input aria-label=Trap style="position:absolute;left:-999px">` +
				`<div style="opacity:0;pointer-events:none"><button>Shut</button></div>`,
			want: "[#1 button \"Photo\" type=file]\n[#2 checkbox \"Bare\"]",
		},
		"closed roots without listeners": {
			page: `<div><template shadowrootmode=closed><p>Outer <slot></slot></p><x-y>` +
				`<template shadowrootmode=closed><a href=#>Deep</a></template></x-y></template><b>slotted</b></div>`,
			want: "Outer slotted\n[#1 \"Deep\"]",
		},
		"a form whose fields shadow its properties": {
			page: `<form><input name=children aria-label=Children><input name=id aria-label=Id>` +
				`<input name=style aria-label=Style></form><p id=gateway>End`,
			want: "[#1 textbox \"Children\"] [#2 textbox \"Id\"] [#3 textbox \"Style\"]\nEnd",
		},
		"numbers stay apart, and struck text says so": {
			page: `<p>$19<sup>99</sup> or 1<sup>st</sup><p><span style="margin-right:16px">56</span><span>78</span>` +
				`<p><s>$20 </s>$10`,
			want: "$19^99 or 1st\n56 78\n~~$20~~ $10",
		},
		"floats come first": {
			page: `<p>Page<div style="position:fixed;bottom:0;left:0;right:0">Cookies?</div>` +
				`<dialog id=d aria-label=Offer>Deal</dialog><script>$("d").showModal()</script>`,
			want: "[#1 dialog \"Offer\" modal] Deal\nCookies?\nPage",
		},
	}, func(u *user, c testCase) { u.equal(u.open(c.page), c.want) })
}

func TestTheTreeKeepsPricesAsTheyAreShown(t *testing.T) {
	u := newUser(t)
	u.open(`<p><s>$20</s> $19<sup>99</sup>`)
	u.has(u.do("observe --as ax"), "~~$20~~ $19^99")
}

// pageSizes has filler for a small and a large page. Above a thousand elements, the page script caches styles and takes
// shortcuts.
var pageSizes = map[string]string{
	"small": "",
	"large": strings.Repeat(`<p>Some <code>filler</code> <span>text</span></p>`, 600),
}

func TestViewLeavesOutWhatPeopleCannotSee(t *testing.T) { each(t, pageSizes, testUnseen) }

func testUnseen(u *user, filler string) {
	var page strings.Builder
	page.WriteString(filler)
	styles := []string{
		"visibility:hidden",
		"text-indent:-9999px",
		"font-size:1px",
		"color:transparent",
		"color:#fefefe",
		"color:oklch(1 0 0)",
		"background:#123;color:#123",
		"opacity:.01",
		"filter:opacity(0)",
		"transform:scale(0)",
		"transform:translateX(-3000px)",
		"position:absolute;top:-500px",
		"position:fixed;left:100%",
		"position:relative;left:-5000px",
		"height:0;overflow:hidden",
		"max-width:0;overflow:hidden",
		"clip-path:inset(100%)",
		"clip-path:circle(0)",
		"position:absolute;clip:rect(1px,1px,1px,1px)",
		"content-visibility:hidden",
		"height:0;padding-top:30px;overflow:hidden",
		"width:1px;height:1px;overflow:hidden",
		"position:fixed;top:0;right:0;transform:translateX(100%)",
		"backface-visibility:hidden;transform:rotateY(180deg)",
	}
	for i, style := range styles {
		fmt.Fprintf(&page, `<style>.c%[2]d{%[1]s}</style><div style="%[1]s">secret %[2]d <span>inner</span></div>`,
			style, i)
		page.WriteString(strings.Repeat(fmt.Sprintf(`<div class=c%[1]d>secret %[1]d <span>inner</span></div>`, i), 2))
	}
	page.WriteString(`<span style="position:relative;left:-5000px">secret inline</span>` +
		`<details><summary></summary>secret folded</details>
		<div style="width:200px;overflow:hidden;white-space:nowrap">` +
		`<div style="display:inline-block;width:200px"></div><div style="display:inline-block">secret slide</div></div>
		<div hidden=until-found>secret found</div><noscript>secret script</noscript><svg width=9 height=9>` +
		`<desc>secret svg</desc></svg><iframe width=0 height=0 style="border:0" srcdoc="secret frame"></iframe>`)
	u.open(page.String())
	u.lacks(u.view(), "secret", "inner")
}

// Each page has elements with the same tag and class, of which the style sheet hides only some. They must not share a
// cached style.
func TestLookAlikesOnALargePageKeepTheirOwnStyles(t *testing.T) {
	type testCase struct{ css, page string }
	const shown, secret = `<span>shown</span> `, `<span>secret</span> `
	const seen = `<p>` + shown + shown + `</p>`
	each(t, map[string]testCase{
		"by position":      {`p > span:nth-child(3){display:none}`, `<p>` + shown + shown + secret},
		"by a sibling":     {`b + span{opacity:0}`, `<p><b>b</b>` + secret},
		"by an id":         {`#x{visibility:hidden}`, `<p>` + shown + `<span id=x>secret</span>`},
		"by an id above":   {`#x span{color:white}`, `<p id=x>` + secret + secret},
		"by an attribute":  {`[data-off] span{font-size:0}`, `<p data-off>` + secret + secret},
		"by content":       {`p:has(b) span{display:none}`, `<p><b>b</b>` + secret},
		"by a variable":    {`span{opacity:var(--o,1)} p:last-of-type{--o:0}`, `<p>` + secret + secret},
		"by a nested rule": {`p{& > span:only-child{display:none}}`, `<p>` + secret},
		"by the focus": {
			css:  `p:focus span{display:none}`,
			page: `<p tabindex=0>` + shown + `<p tabindex=0 id=x>` + secret + `<script>$("x").focus()</script>`,
		},
		"by an animation": {
			css: ``,
			page: `<p>` + shown + secret + `<script>
				document.currentScript.previousElementSibling.animate({opacity: 0}, {fill: "forwards"})</script>`,
		},
		"by a hidden inside": {`.off{display:none}`, `<p>` + shown + `<span>shown<span class=off>secret</span></span>`},
		"by a container": {
			css:  `p{container-type:inline-size} .w{width:99px} @container (width<100px){span{display:none}}`,
			page: `<div class=w><p>` + secret + `</div>`,
		},
	}, func(u *user, c testCase) {
		filler := strings.Repeat(`<div>filler</div>`, 1100)
		u.open(`<style>` + c.css + `</style><div>` + filler + `</div>` + seen + c.page)
		view := u.view()
		u.lacks(view, "secret")
		u.equal(fmt.Sprint(strings.Count(view, "shown")), fmt.Sprint(strings.Count(seen+c.page, "shown")))
	})
}

func TestSearchingALargePage(t *testing.T) {
	u := newUser(t)
	u.open(pageSizes["large"] + `<div><div>Order <!-- -->1000 <button onclick="log(1000)">Delete</button></div>` +
		`<div>Order <!-- -->1001 <button onclick="log(1001)">Delete</button></div></div>
		<p><label for=f>Far field</label><p><input id=f><p><a href=#><img alt="Far picture" width=9 height=9></a>` +
		`<p><button aria-label="Far icon">x</button>
		<div><template shadowrootmode=open><button>Far <b>shadow</b></button></template></div>` +
		`<iframe srcdoc="<button>Far frame</button>"></iframe>`)
	u.has(u.do("observe find --name Far"), "Far field", "Far picture", "Far icon", "Far shadow", "Far frame")
	u.do("act click --name Delete --within 'Order 1001'")
	u.logged("1001")
	u.do("observe expect --text 'Far shadow' --no-text 'Near shadow'")
}

func TestViewKeepsWhatOnlySeemsHidden(t *testing.T) {
	u := newUser(t)
	view := u.open(`<style>.new::after{content:" on sale"}</style>
		<div style="position:relative"><canvas width=300 height=40 style="background:#222"></canvas>` +
		`<p style="position:absolute;top:0;color:white">over a picture</div>
		<p style="color:white;background:linear-gradient(#000,#333)">on a gradient
		<p style="color:transparent;background:linear-gradient(red,blue);background-clip:text">painted letters
		<p style="color:white;box-shadow:inset 0 0 0 99px #000">on a shadow
		<p aria-hidden=true>hidden from readers only` +
		`<div style="visibility:hidden"><span style="visibility:visible">shown again</span></div>
		<div style="height:0">overflowing</div><br><div style="display:contents">no box</div><p class=new>Lamp
		<div style="height:0;overflow:hidden"><p style="position:absolute">escapes its clip</div>
		<p style="position:absolute;left:400px;clip:rect(auto,300px,50px,auto)">clipped on two sides</p>
		<div style="position:absolute;left:-9999px"><p style="position:fixed;left:0;bottom:0">fixed banner</div>
		<div style="margin-top:3000px;content-visibility:auto">` +
		`<p>far and lazy</div><svg><text y=20>drawn text</text></svg>`)
	u.has(view, "over a picture", "on a gradient", "on a shadow", "painted letters", "hidden from readers only",
		"shown again", "overflowing", "no box", "Lamp on sale", "escapes its clip", "fixed banner", "far and lazy",
		"drawn text", "clipped on two sides")
}

// The view has four formats.
func TestForms(t *testing.T) {
	u := newUser(t)
	u.open(`<nav aria-label=Site><a href=/home>Home</a></nav>` +
		`<main><h2>Sign in</h2><p>Welcome back<p><label>User <input value=ada></label></main>`)
	cases := map[string]string{
		"text": "Home\nSign in\nWelcome back\nUser ada",
		"som":  "[#1 navigation \"Site\"]\n[#2 \"Home\"]\n[#3 textbox \"User\" value=\"ada\"]",
		"ax": "[#1 navigation \"Site\"]\n  [#2 \"Home\"]\nmain\n  heading level=2\n    text: Sign in\n" +
			"  text: Welcome back\n  [#3 textbox \"User\" value=\"ada\"]",
		"components": "[#1 navigation \"Site\"] {hover}\n  [#2 \"Home\"] {click}\nmain\n" +
			"  [#3 textbox \"User\" value=\"ada\"] {click,type,fill}",
	}
	for form, want := range cases {
		u.equal(viewBody(u.do("observe --as", form)), want)
	}
	link := decode[catalog.View](u, "observe --as components").Components[1]
	inSiteNavigation := link.Region == "navigation" && link.RegionName == "Site"
	if link.ID != 2 || link.Tag != "a" || !inSiteNavigation || link.Href != u.site.URL+"/home" || link.Rect.X != 8 {
		t.Errorf("the link is described as %+v", link)
	}
}

func TestRegion(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/inner", `<p>Framed<div id=deep><button>Pay</button></div>`)
	u.open(`<p>Before<section aria-label=Cart><p>Two items</section><p>After</p>` +
		`<iframe title=Till src="{{OTHER}}/inner"></iframe>`)
	u.equal(viewBody(u.do("observe --region @Cart")), "[#1 region \"Cart\"]\nTwo items")
	u.equal(viewBody(u.do("observe --region section --as text")), "Two items")
	u.equal(viewBody(u.do("observe --region @Till --as text")), "Framed\nPay")
	u.equal(viewBody(u.do("observe --region '#deep'")), `[#3 button "Pay"]`)
	u.refused("AMBIGUOUS", "observe --region p")
	u.refused("NO_TARGET", "observe --region .absent")
}

func TestPasswordsStayOut(t *testing.T) {
	u := newUser(t)
	u.open(`<label><input type=checkbox> Use <input id=p type=password aria-label=Password minlength=30></label>` +
		`<button onclick="$('p').type='text'">Show</button><input aria-label=Token>`)
	all := u.do("act fill @Password plum-otter-41 --json") + u.do("act click @Show") +
		u.do("act fill @Token fig-heron-77 --secret --json")
	commands := []string{
		"observe --json",
		"observe --as text",
		"observe --as ax",
		"observe --as som --json",
		"observe find --json",
		"observe diff --since 1",
	}
	for _, line := range commands {
		all += u.do(line)
	}
	u.lacks(all, "plum-otter", "fig-heron")
	u.equal(u.do("observe find --name plum"), "no match")
	u.equal(u.eval(`$("p").value`), "plum-otter-41")
}

func TestReadingLeavesThePageAlone(t *testing.T) {
	u := newUser(t)
	u.open(`<button onclick="0">Save</button><script>new MutationObserver(() => log("changed")).observe(document,
		{subtree: true, attributes: true, childList: true})</script>`)
	u.eval("logs.length = 0")
	u.do("observe screenshot --marks")
	u.do("act click @Save")
	u.logged("")
	u.equal(u.eval("typeof gateway"), "undefined")
}

// Chromium's renderer has crashed at a garbage collection after its listeners were listed.
func TestViewsSurviveGarbageCollection(t *testing.T) {
	u := newUser(t)
	want := u.open(`<form id=f><button>Send</button></form>` +
		`<script>$("f").onsubmit = $("f").onchange = () => {}</script>`)
	for range 5 {
		u.eval("for (let i = 0; i < 3e6; i++) window.litter = [i, {}]; 0")
		u.equal(u.view(), want)
	}
}

func TestFind(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/inner", `<button>Remove all</button>`)
	u.open(`<ul><li>Oak shelf <button onclick="log('oak')">Remove</button>` +
		`<li>Desk lamp <button class=x onclick="log('lamp')">Remove</button><li>Sold out rug</ul>
		<iframe src="{{OTHER}}/inner"></iframe><input aria-label=City value=Lisbon>` +
		`<p style="margin-top:2000px"><a href=#>Far away</a>`)
	cases := map[string]string{
		"--name remove": "[#1 button \"Remove\"] in \"Oak shelf\"\n[#2 button \"Remove\"] in \"Desk lamp\"\n" +
			"[#4 button \"Remove all\"]",
		"--name remove --exact --limit 1": "[#1 button \"Remove\"] in \"Oak shelf\"\n" +
			"… 1 more: narrow the search or raise limit",
		"--name Remove --within lamp":       `[#2 button "Remove"] in "Desk lamp"`,
		"--name Remove --within 'Sold out'": "no match",
		"--selector .x":                     `[#2 button "Remove"] in "Desk lamp"`,
		"--contains lisb":                   `[#5 textbox "City" value="Lisbon"]`,
		"--regex '^far' --tag a":            `[#6 "Far away"]`,
		"--role link --on-screen":           "no match",
	}
	for flags, want := range cases {
		u.equal(u.do("observe find "+flags), want)
	}
	pipe := func(flags string) outcome {
		return u.finish(u.command("sh", "-c", "gw-observe find "+flags+" | gw-act click -"), "")
	}
	u.has(pipe("--name Remove").stderr, "AMBIGUOUS")
	u.has(pipe("--name Absent").stderr, "NO_TARGET")
	u.has(pipe("--name Remove --within Oak").stdout, "clicked")
	u.logged("oak")
}
