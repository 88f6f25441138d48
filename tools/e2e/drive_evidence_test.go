package e2e

import (
	"testing"

	"gateway/libs/catalog"
)

// If any word of the goal matches nothing on the page, the drive stops before its first action.
func TestDriveTouchesNothingForWordsItCannotAccountFor(t *testing.T) {
	teapot := teapotPage("cart.text = 'Cart (1)'")
	const account = `<h1>Settings</h1><button onclick="log('gone')">Delete account</button>`
	each(t, map[string]driveCase{
		"a negation": {stockTable, "Do not delete the kettle", "", "needs_agent: cannot read", ""},
		"an exception": {
			stockTable,
			"Delete everything except the kettle",
			"",
			`needs_agent: "except"`,
			"",
		},
		"a later clause":             {stockTable, "Delete the teapot, then juggle", "", `needs_agent: "juggle"`, ""},
		"an instruction as the text": {teapot, "Set the quantity to twice as many", "", "needs_agent: in quotes", ""},
		"another colour":             {teapot, "Add the red teapot to the cart", "", "blocked", ""},
		"another colour, later": {
			page: teapot,
			goal: "Set the quantity to 2 and add the red teapot to the cart",
			ends: "blocked",
		},
		"another colour is mentioned": {
			page: `<h1>Blue teapot</h1>` +
				`<p>Also in red: see <a href=#mug>the red mug</a></p><button onclick="log('add')">Add to cart</button>`,
			goal: "Add the red teapot to the cart",
			ends: `blocked: "red teapot"`,
		},
		"a later field":          {teapot, "Set the quantity to 2 and the planet to Mars", "", "blocked", ""},
		"a manner":               {teapot, "Set the quantity to 2 and click Add very slowly", "", "blocked", ""},
		"the opposite":           {teapot, "Remove the blue teapot from the cart", "", "blocked", ""},
		"a row that is not here": {stockTable, "Delete the saucepan", "", "blocked", ""},
		"a near miss":            {stockTable, "Delete the blue kettle", "", "blocked", ""},
		"look-alikes":            {stockTable, "Click Delete", "", "needs_agent: any of 2", ""},
		"a word beside a link": {
			page: `<ul><li>Read the terms or <a href=#a onclick="log('a')">sign</a>` +
				`<li>Or just <a href=#b>look</a></ul>`,
			goal: `Click the link "terms"`,
			ends: "blocked",
		},
		"a verb alone": {account, "Delete my photo", "", "blocked", ""},
		"a part of an option": {
			page: `<select aria-label=Size onchange="log('set')"><option>Small<option>Extra large</select>`,
			goal: "Select Large",
			ends: "blocked",
		},
		"one box of two": {
			page: `<label><input type=checkbox onchange="log('set')"> Milk</label>`,
			goal: "Tick Milk and Sugar",
			ends: "blocked",
		},
	}, runDrive)
}

// A drive ends as "done" only if the page's structure or the caller's --await condition shows success. New text alone
// is not enough.
func TestDriveIsDoneOnlyWithEvidence(t *testing.T) {
	const add = "Add the teapot to the cart"
	signIn := func(script string) string {
		return `<form id=f onsubmit="` + script + `; return false">` + signInFields +
			`</form><p id=m></p><p id=a role=alert></p>`
	}
	soldOut := teapotPage("m.innerText = 'Out of stock'")
	added := teapotPage("m.innerText = 'Added'")
	const checkout = `<button onclick="log('paid'); m.innerText = 'Paid'">Pay</button>`
	each(t, map[string]driveCase{
		"a count rises":         {teapotPage("cart.text = 'Cart (1)'"), add, "", "done: risen", "add"},
		"it rises late":         {teapotPage("setTimeout(() => cart.text = 'Cart (1)', 900)"), add, "", "done", "add"},
		"a refusal in words":    {soldOut, add, "", `unconfirmed: "Out of stock"`, "add"},
		"a success in words":    {added, add, "", `unconfirmed: "Added"`, "add"},
		"the button is swapped": {teapotPage("this.replaceWith('Sold out')"), add, "", "unconfirmed: Sold out", "add"},
		"a dead button":         {teapotPage(""), add, "", "unconfirmed: nothing new", "add"},
		"a failed request":      {teapotPage("fetch('/status?code=500')"), add, "", "failed: 500", "add"},
		"the rest is not done":  {soldOut + checkout, add + " and pay", "", `unconfirmed: "Out of stock"`, "add"},

		"a locked account": {
			page:  signIn("m.innerText = 'Your account is locked'"),
			goal:  "Sign in",
			flags: signInValues,
			ends:  "unconfirmed: is locked",
		},
		"an alert for a form": {
			page:  signIn("f.remove(); a.innerText = 'Gesperrt'"),
			goal:  "Sign in",
			flags: signInValues,
			ends:  "unconfirmed: Gesperrt",
		},
		"the form comes back": {
			page:  signIn("f.hidden = true; setTimeout(() => f.hidden = false, 500)"),
			goal:  "Sign in",
			flags: signInValues,
			ends:  "unconfirmed",
		},
		"an error for a form": {
			page:  signIn("f.remove(); m.className = 'error'; m.innerText = 'Nein'"),
			goal:  "Sign in",
			flags: signInValues,
			ends:  "unconfirmed: Nein",
		},
		"good news as an alert": {
			page:  signIn("f.remove(); a.className = 'alert-success'; a.innerText = 'Hello'"),
			goal:  "Sign in",
			flags: signInValues,
			ends:  "done: Hello",
		},
		"an invalid field": {signIn("pass.ariaInvalid = true"), "Sign in", signInValues, "failed: Password", ""},
		"alarming words": {
			page:  signIn("f.remove(); m.innerText = 'No failed attempts'"),
			goal:  "Sign in",
			flags: signInValues,
			ends:  "done",
		},
		"a box that goes back": {
			page: `<label><input type=checkbox onchange="setTimeout(() => this.checked = false, 700)"> Alerts</label>`,
			goal: "Tick Alerts",
			ends: "unconfirmed: no longer",
		},

		"a proof":              {added, add, "--await-text Added", "done: Added", "add"},
		"a proof of all parts": {added + checkout, add + " and pay", "--await-text Paid", "done", "add; paid"},
		"a proof that fails":   {soldOut, add, "--await-text Added --timeout 1s", `unconfirmed: "Out of stock"`, "add"},
		"a proof outranks structure": {
			page:   teapotPage("cart.text = 'Cart (1)'"),
			goal:   add,
			flags:  "--await-text Added --timeout 1s",
			ends:   "unconfirmed",
			logged: "add",
		},
		"what held before is no proof": {soldOut, add, "--await-text teapot", "unconfirmed: held before", "add"},
		"rest is no proof":             {soldOut, add, "--await-stable", "unconfirmed", "add"},
		"a bad proof costs no step":    {added, add, "--await-selector '[['", "failed", ""},
	}, runDrive)
}

func TestDriveAcrossPages(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/again", `<p>Try later</p><form action=/again>`+signInFields+`</form>`)
	u.site.Serve("/home", `<h1>Hello</h1><form><button>Sign out</button></form>`)
	u.open(`<form action=/again>` + signInFields + `</form>`)
	u.has(u.refused("NOT_DONE", "decide drive 'Sign in' "+signInValues), "unconfirmed", "Try later")
	u.open(`<form action=/home>` + signInFields + `</form>`)
	u.has(u.do("decide drive 'Sign in' "+signInValues), "done: ")

	u.site.Serve("/blue", prelude+teapotPage("cart.text = 'Cart (1)'"))
	u.open(`<ul><li><a href=/red>Red mug</a><li><a href=/blue>Blue teapot</a></ul>`)
	u.do("decide drive 'Add the blue teapot to the cart'")
	u.logged("add")
}

// Over MCP, await_conditions gives the evidence of success.
func TestDriveTakesItsProofOverMCP(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/teapot", prelude+teapotPage("m.innerText = 'Added'"))
	c := u.connectMCP()
	c.mustCall("navigate_to", args{"url": u.site.URL + "/teapot"})
	proof := []args{{"text": "Added"}}
	u.has(c.mustCall("drive", args{"goal": "Add the teapot to the cart", "await_conditions": proof}), "done: ")
}

func TestAModelsDriveNeedsEvidenceToo(t *testing.T) {
	u := newHostOwner(t)
	m := u.serveModel("decide", "typesafe", "")
	drive := func(script, goal, flags string) catalog.DriveResult {
		u.open(teapotPage(script))
		m.willReply(choices("operation click", "click_target "+u.mark("Add to cart")), choices("operation done"))
		return decode[catalog.DriveResult](u, "decide drive "+flags, goal)
	}
	const goal, counts = "Get me that teapot", "cart.text = 'Cart (1)'"
	u.equal(drive(counts, goal, "").State, "done")
	u.equal(drive("m.innerText = 'Added'", goal, "--await-text Added").State, "done")
	refused := drive("m.innerText = 'Out of stock'", goal, "")
	u.has(refused.State+refused.Message, "unconfirmed", "Out of stock")
	u.has(drive(counts, "Get me the red teapot", "").Message, "red teapot", "Blue teapot")
	u.logged("")
	m.willReply(choices("operation done"))
	u.equal(decode[catalog.DriveResult](u, "decide drive", goal).State, "unconfirmed")
}
