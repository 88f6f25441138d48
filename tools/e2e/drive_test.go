package e2e

import (
	"strings"
	"testing"

	"gateway/libs/catalog"
)

const (
	signInFields = `<label>Email address <input id=user type=email required></label>
		<label>Password <input id=pass type=password required></label><button>Log in</button>`
	signInForm = `<form onsubmit="log('in', user.value, pass.value); this.replaceWith('Welcome'); return false">` +
		signInFields + `</form>`
	signInValues = "--value email=ada@example.com --value password=hunter22"
	stockTable   = `<table><tr><th>Item<th>Price<th>
		<tr><td>Kettle<td>$30.00<td><button onclick="log('kettle')">Delete</button>
		<tr><td>Teapot<td>$12.50<td><button onclick="log('teapot');
		this.closest('tr').remove()">Delete</button></table>`
	preferencesForm = `<form onsubmit="log(new URLSearchParams(new FormData(this))); this.replaceWith('Saved');
		return false">
		<label>Size <select name=size><option>Small<option>Extra large<option>Large</select></label>
		<label><input type=checkbox name=gift> Gift wrap</label>
		<label><input type=checkbox name=news checked> Newsletter</label>
		<label>Delivery date <input type=date name=day></label><label>Note <input name=note></label>
		<button>Save and close</button></form>`
	captchaWidget = `<iframe src="{{OTHER}}/recaptcha/api2/anchor" title=reCAPTCHA></iframe>` +
		`<div class=g-recaptcha data-sitekey=k style="height:80px">I'm not a robot</div>`
)

// teapotPage returns a product page whose button runs a script. The script can use the elements m, for a message, and
// cart, for the count.
func teapotPage(script string) string {
	return `<header><a href=/cart id=cart>Cart (0)</a></header><h1>Blue teapot</h1>
		<label>Quantity <input type=number value=1 oninput="log('quantity')"></label>
		<button onclick="log('add'); ` + script + `">Add to cart</button><p id=m></p>`
}

// driveCase is a page, a goal for "gw-decide drive", and the expected result.
type driveCase struct {
	page, goal, flags string
	// ends is the expected state, optionally followed by ": " and a part of the message.
	ends string
	// logged is the page's expected log.
	logged string
}

func runDrive(u *user, c driveCase) {
	u.open(c.page)
	got := decode[catalog.DriveResult](u, "decide drive "+c.flags, c.goal)
	state, part, _ := strings.Cut(c.ends, ": ")
	if got.State != state || got.OK != (state == "done") {
		u.Fatalf("want %s, got ok=%v and:\n%s\n%s\n%s", state, got.OK, got.Text(), got.Message, got.Reasons)
	}
	u.has(got.Message, part)
	u.logged(c.logged)
}

func TestDriveFillsInForms(t *testing.T) {
	const signedIn = "in ada@example.com hunter22"
	const search = `<form onsubmit="log(q.value); found.innerHTML = '<a href=/blue>Blue teapot</a>'; return false">
		<input id=q type=search aria-label=Search></form><p id=found></p>`
	each(t, map[string]driveCase{
		"values by other names": {
			page:   signInForm,
			goal:   "Sign in",
			flags:  "--value mail=ada@example.com --value pwd=hunter22",
			ends:   "done",
			logged: signedIn,
		},
		"quoted values": {
			page:   signInForm,
			goal:   `Enter "ada@example.com" as the email and "a, b and c" as the password, then press Log in`,
			ends:   "done",
			logged: "in ada@example.com a, b and c",
		},
		"an end with its values": {
			page:   signInForm,
			goal:   `Sign in with the email "ada@example.com" and the password "hunter22"`,
			ends:   "done",
			logged: signedIn,
		},
		"the account's name": {
			page:   signInForm,
			goal:   "Sign in as ada@example.com",
			flags:  "--value username=ada@example.com --value password=hunter22",
			ends:   "done",
			logged: signedIn,
		},
		"a heading names the end": {
			page:   `<h1>Sign in</h1>` + strings.Replace(signInForm, "Log in", "Continue", 1),
			goal:   "Sign in",
			flags:  signInValues,
			ends:   "done",
			logged: signedIn,
		},
		"a form in two parts": {
			page: `<form onsubmit="this.hidden = true; second.hidden = false; return false">
				<label>Email <input id=user></label><button>Sign in</button></form>
			<form id=second hidden onsubmit="log('in', user.value, pass.value); this.remove(); return false">
				<label>Password <input id=pass type=password></label><button>Next</button></form>`,
			goal:   "Sign in",
			flags:  signInValues,
			ends:   "done",
			logged: signedIn,
		},
		"a repeated password": {
			page: `<form onsubmit="log(a.value, b.value); this.remove(); return false">` +
				`<label>Password <input id=a type=password></label>
				<label>Repeat it <input id=b type=password></label><button>Register</button></form>`,
			goal:   "Register",
			flags:  "--value password=hunter22",
			ends:   "done",
			logged: "hunter22 hunter22",
		},
		"not the footer's field": {
			page: signInForm +
				`<footer><form><input type=email aria-label=Email oninput="log('footer')"></form></footer>`,
			goal:   "Sign in",
			flags:  signInValues,
			ends:   "done",
			logged: signedIn,
		},
		"every kind of field": {
			page: preferencesForm,
			goal: `Choose Extra large, tick Gift wrap, untick Newsletter, ` +
				`set the delivery date to 3/25/2027 and click Save and close`,
			ends:   "done",
			logged: "size=Extra+large&gift=on&day=2027-03-25&note=",
		},
		"values of every kind": {
			page:   preferencesForm,
			goal:   "Save and close",
			flags:  "--value size=large --value 'gift wrap=yes' --value note=Hi",
			ends:   "done",
			logged: "size=Large&gift=on&news=on&day=&note=Hi",
		},
		"a box that an end names": {
			page: `<form onsubmit="log('sent'); this.remove(); return false"><label>Address <input></label>
				<label><input type=checkbox required> I agree to the terms</label><button>Place order</button></form>`,
			goal:   "Fill in the form, agree to the terms and place the order",
			flags:  "--value address=Main",
			ends:   "done",
			logged: "sent",
		},
		"labels that look like clauses": {
			page: `<a href=/offers>Offers</a><label><input type=checkbox onchange="log(1)"> News</label>
				<label><input type=checkbox onchange="log(2)"> Offers</label>
				<label><input type=checkbox onchange="log(3)"> Order updates</label>`,
			goal:   "Tick news, offers and order updates",
			ends:   "done",
			logged: "1; 2; 3",
		},
		"a box that is on": {
			page: `<label><input type=checkbox checked onchange="log('changed')"> Email alerts</label>`,
			goal: "Make sure email alerts are on",
			ends: "done",
		},
		"a suggestion": {
			page: `<input role=combobox aria-label=City oninput="cities.hidden = false">` +
				`<ul id=cities role=listbox hidden>
				<li role=option onclick="log('Oslo'); cities.hidden = true">Oslo<li role=option>Oslob</ul>`,
			goal:   "Set the city to Oslo",
			ends:   "done",
			logged: "Oslo",
		},
		"a search":             {search, "Search for teapots", "--value query=teapots", "done: results", "teapots"},
		"it writes nothing":    {search, "Search for blue teapots", "", "needs_input", ""},
		"a value is missing":   {signInForm, "Sign in", "--value email=ada@example.com", "needs_input", ""},
		"a value has no field": {preferencesForm, "Save and close", "--value phone=123", `needs_agent: "phone"`, ""},
		"a high threshold": {
			signInForm,
			"Sign in",
			"--value mail=a@example.com --threshold 0.99",
			"needs_agent",
			"",
		},
	}, runDrive)
}

func TestDriveFindsItsControl(t *testing.T) {
	each(t, map[string]driveCase{
		"the row that is named": {stockTable, `Click Delete for the Teapot`, "", "done: has gone", "teapot"},
		"a confirmation": {
			page: `<ul><li>Kettle <button>Delete</button><li>Teapot
				<button onclick="log(confirm('Really delete the teapot?'));
				this.parentNode.remove()">Delete</button></ul>`,
			goal:   "Delete the teapot",
			ends:   "done",
			logged: "true",
		},
		"a question in the page": {
			page: `<ul><li>Letter <button>Delete</button>` +
				`<li id=row>Draft <button onclick="d.showModal()">Delete</button></ul>
			<dialog id=d>Delete it? <button>Cancel</button>
				<button onclick="log('gone'); d.close(); row.remove()">Delete</button></dialog>`,
			goal:   "Delete the draft",
			ends:   "done",
			logged: "gone",
		},
		"a question about more": {
			page:   `<button onclick="log(confirm('Delete the draft and all 12 letters?'))">Delete draft</button>`,
			goal:   "Delete the draft and dismiss the dialog",
			ends:   "unconfirmed",
			logged: "false",
		},
		"an end opens a form": {
			page: `<ul><li>Kettle <button>Edit</button><li>Teapot <button onclick="d.showModal()">Edit</button></ul>
			<dialog id=d><form method=dialog onsubmit="log(price.value)">
				<label>Price <input id=price></label><button>Save</button></form></dialog>`,
			goal:   "Edit the teapot, set the price to 14 and save",
			ends:   "done",
			logged: "14",
		},
		"behind a dialog": {
			page: `<button onclick="log('hit'); this.ariaPressed = true">Star</button><dialog id=d>Join us!
				<button onclick="log('joined')">Join</button><button onclick="d.close()">No thanks</button></dialog>
			<script>d.showModal()</script>`,
			goal:   "Click Star",
			ends:   "done",
			logged: "hit",
		},
		"in a closed section": {
			page: `<details><summary>Billing</summary><a href=#>Cards</a></details><details><summary>Privacy</summary>
				<label><input type=checkbox onchange="log('on')"> Share data</label></details>`,
			goal:   `Tick "Share data"`,
			ends:   "done",
			logged: "on",
		},
		"on the next page of a list": {
			page: `<ul id=list></ul><a href=# onclick="show('Cups', 'Jugs'); return false">Next</a><script>
				const row = (name) => '<li><a href="#/' + name + '" onclick="log(this.text)">' + name + '</a> in stock';
				const show = (...names) => list.innerHTML = names.map(row).join('');
				show('Pots', 'Pans')</script>`,
			goal:   "Open the 3rd result",
			ends:   "done",
			logged: "Cups",
		},
		"results with one title": {
			page: `<div><a href=#/1 class=title>Pots</a><div>one.example</div><div>Of clay.</div></div>
			<div><a href=#/2 class=title>Pots</a><div>two.example</div><div>Of iron.</div></div>
			<div><a href=#/3 class=title onclick="log('third')">Pans</a><div>three.example</div>` +
				`<div>Of tin.</div></div>`,
			goal:   "Open the 3rd result",
			ends:   "done",
			logged: "third",
		},
		"a cross": {
			page:   `<dialog open>News <button onclick="log('shut'); this.parentNode.close()">Close</button></dialog>`,
			goal:   `Click the "x"`,
			ends:   "done",
			logged: "shut",
		},
		"out of steps": {
			page:   `<button onclick="log(1)">More tea</button>`,
			goal:   "Click More tea three times",
			flags:  "--max-steps 2",
			ends:   "max_steps",
			logged: "1; 1",
		},
		"scroll and press": {
			page:   `<body onkeydown="log(event.key, scrollY > 0)"><div style="height:3000px">Long</div>`,
			goal:   "Scroll down, then press Escape",
			ends:   "unconfirmed",
			logged: "Escape true",
		},
	}, runDrive)
}

func TestADriveIsSavedAsARecipe(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/login", prelude+signInForm)
	u.open(`<h1>Shop</h1><a href=/login>Sign in</a>`)
	const drive = "decide drive 'Sign in' --value email=ada@example.com --value password=hunter22"
	u.has(u.do(drive+" --dry-run"), `would click [#`, "needs_agent")
	u.has(u.view(), "Shop")
	u.lacks(u.do(drive), "hunter22")
	u.logged("in ada@example.com hunter22")
	u.has(u.do("decide log"), "decisions: builtin", "drive, ", "type_text")
	u.do("record save r.yaml")
	u.lacks(u.read("r.yaml"), "hunter22")
	u.do("record replay r.yaml --var password=other-one")
	u.logged("in ada@example.com other-one")
}

func TestADriveKeepsToThePersonsLimits(t *testing.T) {
	u := newHostOwner(t)
	u.configure("[confirm]\ncontrols = ['delete']\n[domains]\ndeny = ['localhost']")
	u.open(stockTable + `<a href="{{OTHER}}/away">Partner</a>`)
	u.do("browser confirm", u.askedConfirmation("decide drive 'Delete the teapot'"))
	u.logged("")
	u.try("decide drive 'Delete the teapot'")
	u.logged("teapot")
	got := decode[catalog.DriveResult](u, "decide drive 'Open Partner'")
	if got.OK {
		u.Fatal("a denied page was taken for opened")
	}
	u.open(stockTable)
	u.do("browser pause")
	u.equal(decode[catalog.DriveResult](u, "decide drive 'Click Delete for the Kettle'").State, "human_required")
}
