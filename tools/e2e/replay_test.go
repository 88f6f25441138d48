package e2e

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

// changing opens a page, and returns a function that changes what is served at its address.
func (u *user) changing(html string) (change func(html string)) {
	var page atomic.Pointer[string]
	page.Store(&html)
	u.site.Mux.HandleFunc("/changing", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w,
			"<!doctype html><meta charset=utf-8>"+prelude+strings.ReplaceAll(*page.Load(), "{{OTHER}}", u.site.Other))
	})
	u.do("browser open", u.site.URL+"/changing")
	return func(html string) { page.Store(&html) }
}

func (u *user) recipe(steps string) {
	u.write("r.yaml", "version: 1\n"+strings.ReplaceAll(steps, "SITE", u.site.URL))
}

func TestReplayAfterChanges(t *testing.T) {
	// The target has data-t, which Gateway does not read. Each later page has it where it is now, or not at all.
	const witness = `<script>addEventListener("click", (e) => {
		e.preventDefault(); log(e.target.hasAttribute("data-t")); document.body.className += "x" })</script>`
	type pages struct {
		first string
		later []string
	}
	row := func(name, more string) string {
		return "<tr><td>" + name + "<td>Admin<td><button " + more + ">Delete</button>"
	}
	card := func(name, button string) string { return "<div><b>" + name + "</b><p>A tea</p>" + button + "</div>" }
	staff := func(headers string, rows ...string) string {
		return "<table><tr><th>" + headers + "<th><tr>" + strings.Join(rows, "<tr>") + "</table>"
	}
	const grid = `<div style="display:grid;grid-template-columns:auto auto auto">`
	each(t, map[string]pages{
		"a row": {
			first: "<table>" + row("Bob", "") + row("Ann", "data-t") + "</table>",
			later: []string{
				"<table>" + row("Ann", "data-t") + row("Ann Lee", "") + row("Bob", "") + "</table>",
				"<ul><li><span>Bob</span><button>Remove</button><li><span>Ann</span>" +
					"<div><button data-t>Remove</button></div></ul>",
				"<table>" + row("Ann Lee", "") + "</table>",
				"<p>Ann</p><table><tr><td>Ann<td>Admin<td>" + row("Bob", "") + "</table>",
				"<table>" + row("Ann", "") + row("Ann", "") + "</table>",
			},
		},
		"a row that another mentions": {
			first: staff("Name<th>Manager", "<td>Bob Ray<td>Ann<td><button data-t>Delete</button>",
				"<td>Cy<td>Ann<td><button>Delete</button>"),
			later: []string{
				staff("Manager<th>Name", "<td>Ann<td>Bob Ray<td><button data-t>Delete</button>"),
				staff("Name<th>Manager", "<td>Cy<td>Bob Ray<td><button>Delete</button>"),
				"<ul><li><span>Cy</span> led by <i>Bob Ray</i> <button>Delete</button></ul>",
			},
		},
		"an address": {
			first: "<table>" + row("ann.lee@x.example", "data-t") + "</table>",
			later: []string{"<table>" + row("ann-lee@x.example", "") + "</table>"},
		},
		"the only card": {
			first: card("Sencha", "<button data-t>Add</button>"),
			later: []string{card("Assam", "<button>Add</button>")},
		},
		"a list that shrinks": {
			first: "<div><div><span>Bob</span> <span>Staff</span> <button>Go</button></div>" +
				"<div><span>Ann</span> <span>Staff</span> <button data-t>Go</button></div></div>",
			later: []string{
				"<div><div><span>Ann</span> <span>Staff</span> <button data-t>Go</button></div></div>",
				"<div><div><span>Bob</span> <span>Staff</span> <button>Go</button></div></div>",
			},
		},
		"nested lists": {
			first: "<ul><li>Reds <button>Drop</button><ul><li>Ann <button data-t>Drop</button></ul>" +
				"<li>Blues <button>Drop</button><ul><li>Bob <button>Drop</button></ul></ul>",
			later: []string{
				"<ul><li>Reds <button>Drop</button><li>Blues <button>Drop</button>" +
					"<ul><li>Ann <button>Drop</button></ul></ul>",
				"<ul><li>Reds <button>Drop</button><ul><li>Ann <button>Drop</button></ul>" +
					"<li>Reds <button>Drop</button><ul><li>Ann <button>Drop</button></ul></ul>",
			},
		},
		"a flat grid": {
			first: grid + "<i>Bob</i><i>Staff</i><button>Go</button><i>Ann</i><i>Staff</i><button data-t>Go</button>",
			later: []string{
				grid + "<i>Ann</i><i>Staff</i><button data-t>Go</button>",
				grid + "<i>Ann</i><i>Staff</i><i></i><i>Bob</i><i>Staff</i><button>Go</button>",
			},
		},
		"a drawn icon": {
			first: `<button data-t><svg width=9 height=9 style=pointer-events:none><path d="M0 0h9"/></svg></button>`,
			later: []string{`<button><svg width=9 height=9><path d="M0 0v9"/></svg></button>`},
		},
		"the only row": {
			first: "<table>" + row("Ann", "data-t") + "</table>",
			later: []string{"<table>" + row("Bob", "") + "</table>"},
		},
		"a card": {
			first: card("Assam", "<button>Add</button>") + card("Sencha", "<button data-t>Add</button>"),
			later: []string{
				"<div>" + card("Sencha", "<span><button data-t>Add to cart</button></span>") + "</div>" + card("Assam",
					"<button>Add to cart</button>"),
				card("Sencha", "") + card("Assam", "<button>Add</button>"),
			},
		},
		"bare lines": {
			first: "Ann <button data-t>Go</button><br>Bob <button>Go</button>",
			later: []string{
				"Bob <button>Go</button><br>Ann <button data-t>Go</button>",
				"Ann <br>Bob <button>Go</button>",
			},
		},
		"a section": {
			first: "<h1>Settings</h1><h2>Billing</h2><button data-t>Save</button>" +
				"<h2>Shipping</h2><button>Save</button>",
			later: []string{
				"<h1>Yours</h1><section><h2>Shipping</h2><button>Save</button></section>" +
					"<section><h2>Billing details</h2><button data-t>Save changes</button></section>",
				"<h1>Settings</h1><h2>Billing</h2><h2>Shipping</h2><button>Save</button>",
			},
		},
		"a wording": {
			first: "<h1>Post</h1><button id=save data-t>Save</button>",
			later: []string{
				"<div><button>Save</button></div><h1>Post</h1><button id=save data-t>Save</button>",
				"<h1>Post</h1><a href=/x data-t>Save now</a>",
				"<h1>Post</h1><button id=save>Save as draft</button>",
				"<h1>Post</h1><button id=save>Don't save</button>",
				"<h1>Post</h1><button>Save now</button><button>Save changes</button>",
				"<h1>Post</h1><dialog open><button>Save</button></dialog>",
			},
		},
		"a banner's look-alike": {
			first: "<h1>Users</h1><p>Some</p><div><button>Previous</button> <button data-t>Next</button></div>",
			later: []string{
				"<div><button data-t>Next</button> <button>Previous</button></div><h1>Users</h1>",
				"<h1>Users</h1><div>A survey <button>Next</button> <button>Close</button></div>" +
					"<div><button>Previous</button></div>",
			},
		},
		"a neighbour that is called alike": {
			first: "<button data-t>Delete</button> <button>Remove</button>",
			later: []string{"<button>Remove</button>"},
		},
		"twins with ids": {
			first: "<button id=one>Go</button><button id=two data-t>Go</button>",
			later: []string{
				"<button id=two data-t>Go</button><button id=one>Go</button>",
				"<button id=one>Go</button>",
			},
		},
		"icons": {
			first: "<button><i class=pen></i></button><button data-t style=padding:9px><i class=bin></i></button>",
			later: []string{
				"<button data-t style=padding:9px><i class=bin></i></button><button><i class=pen></i></button>",
				"<button><i class=pen></i></button>",
			},
		},
	}, func(u *user, c pages) {
		change := u.changing(witness + c.first)
		u.do("act click", u.capturedMark("[data-t]"))
		u.do("record save r.yaml")
		for _, page := range append([]string{c.first}, c.later...) {
			change(witness + page)
			got := u.try("record replay r.yaml --timeout 0")
			if strings.Contains(page, "data-t") {
				u.logged("true")
				u.has(got.stdout, "ran 2 steps")
			} else {
				u.logged("")
				u.has(got.String(), "step 2 (r.yaml:4): nothing", "[#", "screenshot: ", "left open: tab_")
			}
		}
	})
}

func (u *user) capturedMark(selector string) string {
	u.Helper()
	return markPattern.FindStringSubmatch(u.do("observe find --selector", selector))[1]
}

const orderPage = `<h1>Order</h1><form onsubmit="said.textContent = pin.value === 'tulip-2718' ? 'Thank you, ' ` +
	`+ who.value : 'That was refused'; log(who.value, land.value, wrap.checked); return false">
<label>Name <input id=who required></label> <label>PIN <input id=pin type=password></label>
<label>Country <select id=land><option>Norway<option>Spain</select></label> ` +
	`<label><input type=checkbox id=wrap> Gift wrap</label> <button>Place order</button></form><p id=said></p>`

func TestSaveReplayUpdate(t *testing.T) {
	u := newUser(t)
	u.refused("NOT_FOUND", "record save r.yaml")
	change := u.changing(orderPage)
	u.do("act click '@Place order'")
	u.refused("NO_OPTION", "act select @Country Peru")
	u.do("act batch", "fill "+u.mark("Name")+" Ada", "fill --selector #pin tulip-2718", "select --name Country Spain",
		"check --name Gift")
	u.do("act click '@Place order'")
	u.refused("BAD_REQUEST", "record save r.yaml --var name=Eve")
	u.has(u.try("record save r.yaml --var name=Ada").stderr, "step 3 has a password, kept by name only")
	u.equal(u.read("r.yaml"), `version: 1
vars:
  name: Ada
  pin: {secret: true}
steps:
  - open: `+u.site.URL+`/changing
  - fill: {role: textbox, name: Name, region: main, text: "${name}", fallback: {id: who}}
  - fill: {role: textbox, name: PIN, region: main, text: "${pin}", fallback: {id: pin}}
  - select: {role: combobox, name: Country, region: main, text: Spain, fallback: {id: land}}
  - check: {role: checkbox, name: Gift wrap, region: main, fallback: {id: wrap}}
  - click: {role: button, name: Place order, region: main, beside: [Name, PIN]}
    then: {says: Thank you}`)

	u.eval(`log("untouched")`)
	u.has(u.refused("BAD_REQUEST", "record replay r.yaml"), "the variable pin")
	u.has(u.refused("BAD_REQUEST", "record replay r.yaml --var pin=x --var namr=x"), "did you mean name")
	u.has(u.eval(`logs.join()`), "untouched")
	u.lacks(u.do("record replay r.yaml --var pin=tulip-2718 --var", `name=${pin} "; $(x)`), "tulip")
	u.logged(`${pin} "; $(x) Spain true`)
	u.has(u.refused("CONDITION_UNMET", "record replay r.yaml --var pin=wrong-pin --timeout 0 --junit report.xml"),
		"step 6 (r.yaml:11)", `does not say "Thank you"`)
	u.has(u.read("report.xml"), `tests="6" failures="1"`, `<failure message="CONDITION_UNMET`)
	u.has(u.refused("CONDITION_UNMET", "record replay r.yaml --var pin=tulip-2718 --var name="),
		"did not pass the browser's check")

	kept := u.write("kept.yaml", strings.ReplaceAll("# mine\n"+u.read("r.yaml"), "\n", "\r\n"))
	link := filepath.Join(filepath.Dir(kept), "r.yaml")
	if err := errors.Join(os.Chmod(kept, 0o644), os.Remove(link), os.Symlink(kept, link)); err != nil {
		t.Fatal(err)
	}
	change(strings.NewReplacer("Place order", "Place your order", ">Name", ">Full name").Replace(orderPage))
	u.has(u.do("record replay r.yaml --var pin=tulip-2718 --update"),
		`changed: button "Place order" is now button "Place your order"`)
	info, err := os.Stat(kept)
	if err != nil || info.Mode().Perm() != 0o644 {
		t.Errorf("the recipe is now %v, %v", info, err)
	}
	u.has(u.read("kept.yaml"), "# mine\r\n", `name: Full name, region: main, text: "${name}"`, "name: Place your order")
	u.lacks(u.do("record replay r.yaml --var pin=tulip-2718"), "changed")

	u.do("record export r.yaml -o r.sh")
	hostile := "-x `id` '$HOME' \\ \""
	u.equal(u.finish(u.command("./r.sh", "pin=tulip-2718", "name="+hostile), "").stdout, "")
	u.logged(hostile + " Spain true")
}

func TestReplayNoticesARefusal(t *testing.T) {
	type answers struct{ first, again, refused, want string }
	say := func(text string) string { return "said.textContent = '" + text + "'" }
	post := func(code string) string {
		return "fetch('/status?code=" + code + "', {method: 'POST'}).then(() => said.className += 'x')"
	}
	each(t, map[string]answers{
		"after a number": {
			first:   say("Order 1042 confirmed"),
			again:   say("Order 7 confirmed"),
			refused: say("Order 7 is on hold"),
			want:    `does not say "Order confirmed"`,
		},
		"an old heading": {
			first:   say("Saved"),
			again:   "said.innerHTML = '<b>Saved</b>'",
			refused: "said.className = 'x'</p><h2>Saved searches</h2>",
			want:    `no new line says "Saved"`,
		},
		"a typed name": {
			first:   say("Ada was created"),
			again:   "said.textContent = who.value + ' was created'",
			refused: say("Ada was not created"),
			want:    "does not say",
		},
		"an alert": {
			first:   "said.className = 'x'",
			again:   "said.className = 'y'",
			refused: "said.role = 'alert'; " + say("That name is taken"),
			want:    `the page says "That name is taken"`,
		},
		"a refused fetch": {post("200"), post("201"), post("500"), "answered 500"},
		"an error page": {
			first:   "location = '/status?code=200&body=a'",
			again:   "location = '/status?code=200&body=b'",
			refused: "location = '/status?code=422&body=c'",
			want:    "HTTP 422",
		},
		"a new page": {
			first:   "location = '/done'",
			again:   "location = '/done'",
			refused: "location = '/done?bare'",
			want:    `does not say "Customer added"`,
		},
		"a question": {
			first:   "confirm('Delete the 3 drafts?')",
			again:   "confirm('Are you sure you want to remove the 4 drafts?')",
			refused: "confirm('Delete the drafts and your account?')",
			want:    "was to say",
		},
	}, func(u *user, c answers) {
		u.site.Serve("/done", `<h1>Customers</h1><a href=/>Home</a><p>Some<p>More`+
			`<p role=status id=s>Customer 12 added</p><script>location.search && s.remove()</script>`)
		page := func(answer string) string {
			script, more, _ := strings.Cut(answer, "</p>")
			return `<input id=who aria-label=Name><button onclick="` + script + `">Go</button><p id=said></p>` + more
		}
		change := u.changing(page(c.first))
		u.do("act fill @Name Ada")
		u.do("act click @Go")
		u.try("act dialog dismiss")
		u.do("record save r.yaml --var name=Ada")
		change(page(c.again))
		u.do("record replay r.yaml --var 'name=No Frills'")
		change(page(c.refused))
		u.has(u.refused("CONDITION_UNMET", "record replay r.yaml --timeout 0"), c.want)
	})
}

func TestFieldsWithOneValueGetAVariableEach(t *testing.T) {
	u := newUser(t)
	u.changing(`<input aria-label=Adults><input aria-label=Children><input aria-label=Email>` +
		`<input aria-label="Confirm email">`)
	u.do("act batch 'fill 1 2' 'fill 2 2' 'fill 3 a@b.example' 'fill 4 a@b.example'")
	u.do("record save r.yaml --all-vars")
	u.do("record replay r.yaml --var children=0 --var email=c@d.example")
	u.has(u.eval(`[...document.querySelectorAll("input")].map((el) => el.value).join()`), "2,0,c@d.example,c@d.example")
}

func TestReplayAcrossTabsFramesAndDialogs(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/inner", `<button onclick="fetch('/report?e=inner'); this.after('ok')">Go</button>`)
	u.site.Serve("/popup", `<button onclick="fetch('/report?e=' + prompt('Who?'))">Ask</button>`)
	u.site.Serve("/done/7", `<section aria-label=Sums><table><tr><th>A<th>B<tr><td>1<td>=2</table></section>`+
		`<table><tr><th>C<th>D<tr><td>3<td>4<tr><td>5<td>6</table>`)
	u.open(`<button>Go</button><iframe title=Payment src="{{OTHER}}/inner"></iframe>` +
		`<a href=/popup target=_blank>More</a><a href=/done/7>Finish</a>
		<p draggable=true>Card</p><div role=region aria-label=Bin ondragover="return false"
			ondrop="fetch('/report?e=drop'); this.append('full')" style=height:50px>Bin</div>`)
	u.do("act click", marksNamed(u.view(), "Go")[1])
	u.do("act drag @Card @Bin")
	u.do("browser switch", decode[catalog.Acted](u, "act click @More").NewTabs[0].ID)
	u.do("act batch 'click --name Ask' 'dialog accept Ada'")
	u.do("browser close")
	u.do("act click @Finish --await-text A")
	u.do("extract table --ref @Sums")
	u.has(u.do("record save r.yaml --all-vars"),
		"frame: Payment", "then: {event: tab}", "switch_tab: tab_2", "then: {says: Who, event: dialog}",
		"then: {path: /done/*}", "wait_for: {text: A}", "at: {role: region, name: Sums")
	u.do("browser open --new-tab about:blank")
	u.equal(u.do("record replay r.yaml --var value=Grace --format csv"), "A,B\n1,'=2")
	u.do("record export r.yaml -o r.sh")
	u.equal(u.finish(u.command("./r.sh", "value=Alan"), "").stdout, "A\tB\n1\t'=2")
	u.equal(strings.Join(u.site.Events(), " "), "inner drop Ada inner drop Grace inner drop Alan")
}

func TestOptionalStepsAndAskingThePerson(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/p", prelude+`<button onclick="log('one')">One</button><button>Twin</button><button>Twin</button>`)
	u.recipe(`steps:
  - open: SITE/p
  - {click: Absent, optional: true}
  - optional: true
    steps: [{click: Absent}, {click: One}]
  - ask: Please look at it
  - {click: One, optional: true}
  - {click: Twin, optional: true}
`)
	ended := u.background("record", "replay", "r.yaml")
	var state catalog.RequestState
	browsertest.Eventually(t, "the request", func() bool {
		state = decode[catalog.RequestState](u, "browser call get_human_intervention_status")
		return state.Active != nil
	})
	u.do("browser answer", state.Active.ID)
	u.has(ended().String(), "2 skipped", "3.1 skipped", "the person has finished", "AMBIGUOUS: step 6")
	u.logged("one")
}

func TestRecipesAreRefusedBeforeTheirFirstStep(t *testing.T) {
	u := newUser(t)
	cases := map[string]string{
		"click: {selector: 'a['}":                "not a valid CSS selector",
		"press: Contorl+a":                       "Contorl",
		"upload: {name: A, files: ./absent.txt}": "cannot upload",
		"fill: {name: A, secret_name: nobodys}":  "there is no secret",
		"open: 'javascript:go()'":                "not a URL",
		"wait_for: {regex: '('}":                 "(",
		"clik: A":                                "did you mean click",
	}
	for step, want := range cases {
		u.recipe("steps:\n  - open: SITE/report?e=opened\n  - " + step)
		u.has(u.refused("BAD_REQUEST", "record replay r.yaml"), "r.yaml:4: ", want)
	}
	u.recipe("steps:\n  - open: SITE/report?e=opened\n  - click: {selector: 'a['}")
	u.has(u.refused("BAD_REQUEST", "record check r.yaml"), "r.yaml:4: ")
	u.recipe("steps:\n  - open: SITE/report?e=opened")
	u.refused("BAD_REQUEST", "record replay r.yaml --junit absent/report.xml")
	u.write("r.yaml", "\ufeff"+strings.ReplaceAll(u.read("r.yaml"), "\n", "\r\n"))
	u.equal(u.do("record check r.yaml"), "r.yaml is a recipe of 1 step")
	u.equal(strings.Join(u.site.Events(), ""), "")
	u.recipe("steps:\n  - open: SITE/status?code=404&body=gone")
	u.has(u.refused("NAVIGATION_FAILED", "record replay r.yaml"), "HTTP 404")
}

func TestRecipeToolWithinThePersonsLimits(t *testing.T) {
	u := newOwner(t)
	u.run("tulip-2718", "browser", "secret", "set", "pin", "--origin", u.site.URL)
	u.site.Serve("/order", prelude+orderPage)
	c := u.connect()
	c.must("navigate_to", args{"url": u.site.URL + "/order"})
	c.must("act", args{
		"steps": []args{
			{"action": "fill", "name": "Name", "text": "Ada"},
			{"action": "fill", "name": "PIN", "secret_name": "pin"},
			{"name": "Place order"},
		},
	})
	u.has(c.must("recipe", args{"action": "save", "name": "order", "vars": args{"who": "Ada"}}), "secret_name: pin")
	u.has(c.must("recipe", args{"action": "list"}), "order · 4 steps · who")
	u.has(c.must("recipe", args{"action": "run", "name": "order", "vars": args{"who": "Grace"}}), "ran 4 steps")
	u.has(c.must("observe", args{}), "Thank you, Grace")
	u.do("record replay order --fresh")
	u.configure("[domains]\ndeny = [\"127.0.0.1\"]")
	u.has(u.refused("FORBIDDEN", "record replay order"), "step 1")
	c.must("recipe", args{"action": "delete", "name": "order"})
	u.equal(u.do("record recipes"), "no recipes")
}

func TestRecordingByHand(t *testing.T) {
	u := newOwner(t)
	const at = "position:absolute;left:0;width:200px;height:40px;top:"
	u.site.Serve("/form", `<form action=/report><input name=e aria-label=Name style="`+at+
		`0"><input type=password aria-label=PIN style="`+at+`50px">
		<input type=checkbox aria-label=Wrap style="`+at+`100px"><button style="`+at+`150px">Send</button></form>
		<details><summary style="`+at+`200px">More</summary></details>`)
	u.do("browser open about:blank")
	u.do("record begin")
	p := u.watch()
	p.do("act batch", "fill --name Address "+u.site.URL+"/form", "press Enter")
	u.until("Wrap", "observe")
	for _, step := range [][2]string{{"0", "Ada"}, {"50", "tulip-2718"}, {"100", ""}, {"200", ""}, {"150", ""}} {
		p.do("act click", p.at(100, number(step[0])+20))
		for _, key := range step[1] {
			p.do("act press", string(key))
		}
	}
	u.until("/report", "browser tabs")
	u.do("record save r.yaml --var name=Ada")
	u.has(u.read("r.yaml"), "- open: "+u.site.URL+"/form", `name: Name, region: main, text: "${name}"`,
		`text: "${pin}"`, "- check: {role: checkbox, name: Wrap", "then: {state: expanded}", "then: {path: /report}")
	u.lacks(u.read("r.yaml"), "tulip")
	u.has(u.with("GW_SESSION=other").do("record replay r.yaml --var name=Grace --var pin=x"), "ran 6 steps")
	u.equal(strings.Join(u.site.Events(), " "), "Ada Grace")
}

const rowsRecipe = `vars: {first_name: , city: Oslo}
steps:
  - open: SITE/rows
  - fill: {name: Name, text: "${first_name}"}
  - select: {name: City, text: "${city}"}
  - click: Send
    then: {says: Sent}
  - get_element: p
    as: answer
`

// serveRows takes each row's name at /take, and answers once wait has returned.
func (u *user) serveRows(wait func(name string)) {
	u.site.Serve("/rows",
		`<input id=n aria-label=Name><select id=c aria-label=City><option>Oslo<option>Bergen</select><p id=p></p>
		<button onclick="fetch('/report?e=' + n.value).then(() => fetch('/take?n=' + n.value)).then(() =>
			p.textContent = (n.value === 'Bad' ? 'Refused ' : 'Sent ') + n.value + ' ' + c.value)">Send</button>`)
	u.site.Mux.HandleFunc("/take", func(_ http.ResponseWriter, r *http.Request) { wait(r.FormValue("n")) })
	u.recipe(rowsRecipe)
}

func (u *user) taken() string {
	return strings.Join(slices.Sorted(slices.Values(u.site.Events())), " ")
}

func TestRowsOfADataFile(t *testing.T) {
	u := newUser(t)
	u.serveRows(func(string) {})
	cases := map[string]string{
		"name,town\nAda,Oslo":                       "no column",
		"city\nOslo":                                "the variable first_name",
		"first_name,citi\nAda,Bergen":               `a column "citi"`,
		"first_name,First Name\nAda,Eve":            "two columns",
		"first_name,city\nAda,Oslo\nLee, Ann,Oslo":  "row 2",
		"first_name,city\n":                         "no rows",
		"first_name,ctiy\nAda,Bergen":               `a column "ctiy"`,
		"first_name,city\n(given),(town)\nAda,Oslo": "units",
		"first_name,city\nAda,Oslo\nTotal,1":        "a total",
		"":                                          "is empty",
	}
	for data, want := range cases {
		u.has(u.refused("BAD_REQUEST", "record replay r.yaml --data", u.write("rows.csv", data)), want)
	}
	u.write("rows.csv",
		"\ufeffFirst Name;CITY;Remark\r\nAda;Bergen;\"a;b\"\r\n;;\r\n\r\nZoë;Oslo;\r\nBad;Oslo;\r\nEve;Paris;\r\n")
	got := u.refused("ROWS_FAILED",
		"record replay r.yaml --data rows.csv --parallel 2 --timeout 1s --junit report.xml -o out.csv")
	u.has(got, `row 2 "Zoë": ok`, `row 3 "Bad": failed`, "NO_OPTION: step 3", "2 of 4 rows ok, 2 failed", "left open: ")
	for _, left := range regexp.MustCompile(`in the session (\S+)`).FindAllStringSubmatch(got, -1) {
		u.with("GW_SESSION=" + left[1]).do("browser close")
	}
	u.equal(u.read("out.csv"), "row,answer\n1,Sent Ada Bergen\n2,Sent Zoë Oslo")
	u.has(u.read("report.xml"), `tests="4" failures="2"`)

	// Sorted anew and mended, it has one row left that has sent nothing.
	u.write("rows.csv", "first_name,city\nEve,Oslo\nBad,Oslo\nZoë,Oslo\nAda,Bergen\n")
	u.has(u.refused("ROWS_FAILED", "record replay r.yaml --data rows.csv --resume"),
		`row 1 "Eve": ok`, `row 2 "Bad": failed in an earlier run`, "| 4 | Sent Ada Bergen |")
	u.equal(u.taken(), "Ada Bad Eve Zoë")
}

func TestRowsAfterACrash(t *testing.T) {
	u := newOwner(t)
	var crashed atomic.Bool
	u.serveRows(func(name string) {
		if name == "Bo" && !crashed.Swap(true) {
			_ = syscall.Kill(u.host().PID, syscall.SIGKILL)
		}
	})
	u.write("rows.csv", "first_name\nAda\nBo\nCy\n")
	u.refused("NO_HOST", "record replay r.yaml --data rows.csv")
	u.has(u.refused("ROWS_FAILED", "record replay r.yaml --data rows.csv --resume"),
		`row 1 "Ada": ok in an earlier run`, `row 2 "Bo": cut short`, `row 3 "Cy": ok`)
	u.equal(u.taken(), "Ada Bo Cy")
	u.has(u.refused("BAD_REQUEST", "record replay r.yaml --data rows.csv --resume --var city=Bergen"),
		"another value for city")
	u.write("copy.csv", "city,first_name\nOslo,Ada\nOslo,Cy\n")
	u.has(u.do("record replay r.yaml --data copy.csv --resume"), `row 2 "Cy": ok in an earlier run`)
	u.has(u.do("record replay r.yaml --data rows.csv --retry"), "3 of 3 rows ok")
	u.equal(u.taken(), "Ada Bo Bo Cy")
}
