package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

const orderPage = `<h1>Order</h1><form onsubmit="said.textContent = pin.value === 'tulip-2718' ? 'Thank you, ' ` +
	`+ who.value : 'That was refused'; log(who.value, land.value, wrap.checked); return false">
<label>Name <input id=who required></label> <label>PIN <input id=pin type=password></label>
<label>Country <select id=land><option>Norway<option>Spain</select></label> ` +
	`<label><input type=checkbox id=wrap> Gift wrap</label> <button>Place order</button></form><p id=said></p>`

func TestSaveReplayUpdate(t *testing.T) {
	u := newUser(t)
	u.refused("NOT_FOUND", "record save r.yaml")
	change := u.openChangingPage(orderPage)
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

// Replay accepts a variation of the recorded answer, and fails if the site refuses the step.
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
		change := u.openChangingPage(page(c.first))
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
	u.openChangingPage(`<input aria-label=Adults><input aria-label=Children><input aria-label=Email>` +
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
	u.writeRecipe(`steps:
  - open: SITE/p
  - {click: Absent, optional: true}
  - optional: true
    steps: [{click: Absent}, {click: One}]
  - ask: Please look at it
  - {click: One, optional: true}
  - {click: Twin, optional: true}
`)
	ended := u.runInBackground("record", "replay", "r.yaml")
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
		u.writeRecipe("steps:\n  - open: SITE/report?e=opened\n  - " + step)
		u.has(u.refused("BAD_REQUEST", "record replay r.yaml"), "r.yaml:4: ", want)
	}
	u.writeRecipe("steps:\n  - open: SITE/report?e=opened\n  - click: {selector: 'a['}")
	u.has(u.refused("BAD_REQUEST", "record check r.yaml"), "r.yaml:4: ")
	u.writeRecipe("steps:\n  - open: SITE/report?e=opened")
	u.refused("BAD_REQUEST", "record replay r.yaml --junit absent/report.xml")
	u.write("r.yaml", "\ufeff"+strings.ReplaceAll(u.read("r.yaml"), "\n", "\r\n"))
	u.equal(u.do("record check r.yaml"), "r.yaml is a recipe of 1 step")
	u.equal(strings.Join(u.site.Events(), ""), "")
	u.writeRecipe("steps:\n  - open: SITE/status?code=404&body=gone")
	u.has(u.refused("NAVIGATION_FAILED", "record replay r.yaml"), "HTTP 404")
}

func TestRecipeToolWithinThePersonsLimits(t *testing.T) {
	u := newHostOwner(t)
	u.run("tulip-2718", "browser", "secret", "set", "pin", "--origin", u.site.URL)
	u.site.Serve("/order", prelude+orderPage)
	c := u.connectMCP()
	c.mustCall("navigate_to", args{"url": u.site.URL + "/order"})
	c.mustCall("act", args{
		"steps": []args{
			{"action": "fill", "name": "Name", "text": "Ada"},
			{"action": "fill", "name": "PIN", "secret_name": "pin"},
			{"name": "Place order"},
		},
	})
	u.has(c.mustCall("recipe", args{"action": "save", "name": "order", "vars": args{"who": "Ada"}}), "secret_name: pin")
	u.has(c.mustCall("recipe", args{"action": "list"}), "order · 4 steps · who")
	u.has(c.mustCall("recipe", args{"action": "run", "name": "order", "vars": args{"who": "Grace"}}), "ran 4 steps")
	u.has(c.mustCall("observe", args{}), "Thank you, Grace")
	u.do("record replay order --fresh")
	u.configure("[domains]\ndeny = [\"127.0.0.1\"]")
	u.has(u.refused("FORBIDDEN", "record replay order"), "step 1")
	c.mustCall("recipe", args{"action": "delete", "name": "order"})
	u.equal(u.do("record recipes"), "no recipes")
}

func TestRecordingByHand(t *testing.T) {
	u := newHostOwner(t)
	const at = "position:absolute;left:0;width:200px;height:40px;top:"
	u.site.Serve("/form", `<form action=/report><input name=e aria-label=Name style="`+at+
		`0"><input type=password aria-label=PIN style="`+at+`50px">
		<input type=checkbox aria-label=Wrap style="`+at+`100px"><button style="`+at+`150px">Send</button></form>
		<details><summary style="`+at+`200px">More</summary></details>`)
	u.do("browser open about:blank")
	u.do("record begin")
	p := u.openHUD()
	p.do("act batch", "fill --name Address "+u.site.URL+"/form", "press Enter")
	u.repeatUntil("Wrap", "observe")
	for _, step := range [][2]string{{"0", "Ada"}, {"50", "tulip-2718"}, {"100", ""}, {"200", ""}, {"150", ""}} {
		p.do("act click", p.pointInPicture(100, parseInt(step[0])+20))
		for _, key := range step[1] {
			p.do("act press", string(key))
		}
	}
	u.repeatUntil("/report", "browser tabs")
	u.do("record save r.yaml --var name=Ada")
	u.has(u.read("r.yaml"), "- open: "+u.site.URL+"/form", `name: Name, region: main, text: "${name}"`,
		`text: "${pin}"`, "- check: {role: checkbox, name: Wrap", "then: {state: expanded}", "then: {path: /report}")
	u.lacks(u.read("r.yaml"), "tulip")
	u.has(u.with("GW_SESSION=other").do("record replay r.yaml --var name=Grace --var pin=x"), "ran 6 steps")
	u.equal(strings.Join(u.site.Events(), " "), "Ada Grace")
}
