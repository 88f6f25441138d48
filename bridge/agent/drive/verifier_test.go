package drive

import (
	"slices"
	"strings"
	"testing"

	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// testStep is a move, the page state after it, and its other effects.
type testStep struct {
	move   Move
	after  *PageState
	effect catalog.Effect
}

func do(action string, c *match.Control, after *PageState) testStep {
	return testStep{move: Move{Step: catalog.Step{Action: action}, On: c}, after: after}
}

func click(c *match.Control, after *PageState) testStep { return do("click", c, after) }

func fill(c *match.Control, text string, after *PageState) testStep {
	t := do("fill", c, after)
	t.move.Text = &text
	return t
}

func (t testStep) causing(effect catalog.Effect) testStep {
	t.effect = effect
	return t
}

func (t testStep) literally() testStep {
	t.move.Literal = true
	return t
}

func (t testStep) decisively() testStep {
	t.move.Decisive = true
	return t
}

// scenario is a starting page, some steps, and the expected outcome.
type scenario struct {
	start *PageState
	steps []testStep
	// want is "STATE: PART", where PART must occur in the outcome's message.
	want string
}

// runScenarios gives each scenario's steps to a verifier, and checks the verdict.
func runScenarios(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		var v verifier
		now := s.start
		for _, each := range s.steps {
			// A planner's move refers to a control of the page state that it has just seen.
			if on := each.move.On; on != nil {
				each.move.On = now.counterpart(on)
			}
			v.add(step{Move: each.move, before: now, after: each.after, acted: &catalog.Acted{Effect: each.effect}})
			now = each.after
		}
		state, part, _ := strings.Cut(s.want, ": ")
		if end := v.judge(now).stop(); end.State != state || !strings.Contains(end.Message, part) {
			t.Errorf("%s: got %s: %s; want %s", name, end.State, end.Message, s.want)
		}
	}
}

func TestEvidenceOfAForm(t *testing.T) {
	email := control(1, "textbox", "Email", inForm)
	send := control(2, "button", "Sign in", inForm)
	given := changed(email, withValue("a@example.com"))
	sending := func(after *PageState, effect catalog.Effect, want string) scenario {
		filled := fill(email, "a@example.com", pageAt("/login", "", given, send))
		return scenario{pageAt("/login", "", email, send), []testStep{filled, click(send, after).causing(effect)}, want}
	}
	var none catalog.Effect
	status := func(code int) catalog.Effect {
		return catalog.Effect{View: &catalog.ViewPart{Page: catalog.Page{HTTPStatus: code}}}
	}
	failure := catalog.Effect{FailedRequests: []string{"500 POST /login"}}
	password := control(3, "textbox", "Password", inForm, ofType("password"))
	code := control(3, "textbox", "Code", inForm)
	next := control(4, "button", "Verify", inForm)

	runScenarios(t, map[string]scenario{
		"the form goes": sending(pageAt("/login", "Hello"), none, "done: the form has gone"),
		"the form goes, whatever the page says": sending(
			pageAt("/login", "No errors. Nothing failed."),
			none,
			`done: says "No errors.`,
		),
		"a new page": sending(
			pageAt("/home", "", control(3, "button", "Sign out", inForm)),
			status(200),
			"done: ",
		),
		"the form stays": sending(
			pageAt("/login", "Konto gesperrt", given, send),
			none,
			`unconfirmed: says "Konto gesperrt"`,
		),
		"the form stays, whatever the page says": sending(
			pageAt("/login", "Success!", given, send),
			none,
			`unconfirmed: says "Success!"`,
		),
		"nothing happens":          sending(pageAt("/login", "", given, send), none, "unconfirmed: nothing new"),
		"the form is only emptied": sending(pageAt("/login", "", email, send), none, "unconfirmed: "),
		"the form reappears at another URL": sending(
			pageAt(
				"/session",
				"Locked",
				changed(email, withMark(3)),
				changed(send, withMark(4)),
			),
			status(200),
			`unconfirmed: "Locked"`,
		),
		"an alert takes its place":   sending(withAlert(pageAt("/login", ""), "Locked"), none, `unconfirmed: "Locked"`),
		"a spinner takes its place":  sending(busy(pageAt("/login", "")), none, "unconfirmed: "),
		"a password is asked for":    sending(pageAt("/password", "", password), status(200), "unconfirmed: "),
		"a second form is all there": sending(pageAt("/code", "", code, next), status(200), "unconfirmed: "),
		"a dialog hides it": sending(
			pageAt("/login", "Sorry", control(3, "button", "OK", asDialog)),
			none,
			"unconfirmed: ",
		),
		"an error page": sending(pageAt("/oops", "Oops"), status(500), "failed: HTTP 500"),
		"a field is invalid": sending(
			pageAt("/login", "", changed(given, withState("invalid")), send),
			none,
			"failed: refused",
		),
		"a request fails":                sending(pageAt("/login", "", given, send), failure, "failed: 500 POST"),
		"the form goes, a request fails": sending(pageAt("/login", "Hello"), failure, "unconfirmed: 500 POST"),
	})
}

func TestEvidenceOfAPress(t *testing.T) {
	add := control(1, "button", "Add to cart")
	product := pageAt("/teapot", "Cart: 0 items", add)
	adding := func(after *PageState, want string) scenario {
		return scenario{product, []testStep{click(add, after)}, want}
	}

	kettle := control(1, "button", "Delete", inRow("Kettle"))
	teapot := control(2, "button", "Delete", inRow("Teapot"))
	list := pageAt("/", "Kettle\nTeapot", kettle, teapot)
	yes := control(3, "button", "Yes", asDialog)
	asked := pageAt("/", "Kettle\nTeapot\nReally?", kettle, teapot, yes)
	deleting := func(after *PageState, want string) scenario {
		return scenario{list, []testStep{click(teapot, after)}, want}
	}

	link := control(1, "link", "Orders", withHref("/orders"))
	following := func(after *PageState, want string) scenario {
		return scenario{pageAt("/", "", link), []testStep{click(link, after)}, want}
	}

	star := control(1, "button", "Star")
	tab := control(1, "tab", "Billing")
	menu := control(1, "button", "Menu")
	item := control(2, "link", "Orders", withHref("/orders"))
	checkout := control(2, "link", "Checkout", withHref("/checkout"))
	toast := catalog.Effect{MissedMessages: catalog.MissedMessages{Messages: []catalog.PastMessage{{Text: "Sold out"}}}}
	download := catalog.Effect{Downloads: []string{"a.csv"}}

	runScenarios(t, map[string]scenario{
		"no step":   {product, nil, "unconfirmed: no step"},
		"a message": adding(pageAt("/teapot", "Cart: 0 items\nOut of stock", add), `unconfirmed: "Out of stock"`),
		"a message that has gone": {
			product, []testStep{click(add, product).causing(toast)}, `unconfirmed: "Sold out"`,
		},
		"a count rises":   adding(pageAt("/teapot", "Cart: 1 item", add), "done: risen to 1"),
		"the button goes": adding(pageAt("/teapot", "Cart: 0 items\nOut of stock"), "unconfirmed: "),
		"the button is greyed": adding(
			pageAt("/teapot", "Cart: 0 items", changed(add, withState("disabled"))),
			"unconfirmed: ",
		),
		"only a new query": adding(pageAt("/teapot?error=1", "Out of stock"), "unconfirmed: "),
		"another page":     adding(pageAt("/cart", "Teapot"), "done: another page"),
		"another count rises": {
			pageAt("/", "Alerts: 0", add), []testStep{click(add, pageAt("/", "Alerts: 1", add))}, "unconfirmed: ",
		},

		"the row goes":              deleting(pageAt("/", "Kettle", kettle), `done: "Teapot" has gone`),
		"the row goes with a toast": deleting(withAlert(pageAt("/", "Kettle", kettle), "Teapot deleted"), "done: "),
		"the row goes with an error": deleting(
			withError(pageAt("/", "Kettle", kettle), "Offline"),
			"unconfirmed: Offline",
		),
		"only its button goes": deleting(pageAt("/", "Kettle\nTeapot\nIn use", kettle), `unconfirmed: "In use"`),
		"another row goes":     deleting(pageAt("/", "Teapot", teapot), "unconfirmed: "),
		"the whole list goes":  deleting(pageAt("/", "Something broke"), "unconfirmed: "),
		"a question is open":   deleting(asked, `unconfirmed: "Really?"`),
		"the row goes after a yes": {
			list,
			[]testStep{click(teapot, asked), click(yes, pageAt("/", "Kettle", kettle))},
			"done: has gone",
		},
		"only the question goes": {list, []testStep{click(teapot, asked), click(yes, list)}, "unconfirmed: Delete"},
		"a dialog is closed":     {asked, []testStep{click(yes, list)}, "done: the dialog has closed"},

		"a link arrives":      following(pageAt("/orders", ""), "done: its address"),
		"a link is sent back": following(pageAt("/?denied=1", "", link), "unconfirmed: "),
		"a link needs sign-in": following(
			pageAt("/login", "", control(2, "textbox", "Key", ofType("password"))),
			"unconfirmed: ",
		),

		"a link leads to a question": {
			pageAt("/", "", link),
			[]testStep{
				click(link, pageAt("/orders", "", control(2, "button", "I am sure"))).decisively(),
			},
			"unconfirmed: ",
		},
		"the opposite comes": {
			pageAt("/", "", star),
			[]testStep{click(star, pageAt("/", "", control(1, "button", "Unstar")))},
			"done: Unstar",
		},
		"a toggle": {
			pageAt("/", "", star),
			[]testStep{click(star, pageAt("/", "", changed(star, withState("pressed"))))},
			"done: state",
		},
		"a tab": {
			pageAt("/", "", tab),
			[]testStep{click(tab, pageAt("/", "", changed(tab, withState("selected"))))},
			"done: selected",
		},
		"a download": {
			pageAt("/", "", star),
			[]testStep{click(star, pageAt("/", "", star)).causing(download)},
			"done: downloaded",
		},
		"a heading": {
			pageAt("/", "", menu),
			[]testStep{click(menu, pageAt("/", "## Menu", menu)).literally()},
			"done: opened",
		},
		"a heading does not confirm an intent": {
			product, []testStep{click(add, pageAt("/teapot", "## Add to cart\nOut of stock", add))}, "unconfirmed: ",
		},
		"a menu leads on": {
			pageAt("/", "", menu),
			[]testStep{click(menu, pageAt("/", "", menu, item)), click(item, pageAt("/orders", ""))},
			"done: ",
		},
		"an earlier press showed nothing": {
			pageAt("/", "", add, checkout),
			[]testStep{
				click(add, pageAt("/", "Out of stock", add, checkout)),
				click(checkout, pageAt("/checkout", "")),
			},
			`unconfirmed: "Out of stock"`,
		},
	})
}

func TestEvidenceOfWhatIsEntered(t *testing.T) {
	box := control(1, "checkbox", "Alerts")
	note := control(2, "textbox", "Note")
	ticked := changed(box, withState("checked"))
	written := changed(note, withValue("Buy tea"))
	start := pageAt("/", "", box, note)
	add := control(3, "button", "Add")
	adding := func(field *match.Control, after *PageState, want string) scenario {
		filled := fill(field, "Buy tea", pageAt("/", "", changed(field, withValue("Buy tea")), add))
		return scenario{pageAt("/", "", field, add), []testStep{filled, click(add, after)}, want}
	}
	query := control(2, "textbox", "Search", ofType("search"))

	runScenarios(t, map[string]scenario{
		"a box holds":     {start, []testStep{do("check", box, pageAt("/", "", ticked, note))}, "done: as it was set"},
		"a box goes back": {start, []testStep{do("check", box, start)}, "unconfirmed: no longer holds"},
		"a box is not saved": {
			start,
			[]testStep{do("check", box, withAlert(pageAt("/", "", ticked), "Offline"))},
			`unconfirmed: "Offline"`,
		},
		"a model leaves the form unsent": {
			pageAt("/", "", note, add),
			[]testStep{fill(note, "Buy tea", pageAt("/", "", written, add))},
			"unconfirmed: not been sent",
		},
		"a field goes": {start, []testStep{fill(note, "Buy tea", pageAt("/", "", box))}, "unconfirmed: has gone"},
		"a later step empties a field": {
			start,
			[]testStep{
				fill(note, "Buy tea", pageAt("/", "", box, written)),
				do("check", box, pageAt("/", "", ticked, note)),
			},
			"unconfirmed: no longer holds",
		},
		"a record is added":       adding(note, pageAt("/", "- Buy tea", note, add), "done: added"),
		"a message repeats it":    adding(note, pageAt("/", "Buy tea is there already", note, add), "unconfirmed: "),
		"a search has an address": adding(query, pageAt("/?q=Buy+tea", "", query, add), "done: the query"),
		"a search has results": adding(
			query,
			pageAt("/", "", query, add, control(4, "link", "Green tea")),
			"done: results",
		),
		"a search has a message": adding(query, pageAt("/", "Search is down", query, add), "unconfirmed: "),
	})
}

func TestCheckRecordRefusesAnotherRecordsControl(t *testing.T) {
	for _, c := range []struct {
		goal, subject string
		refused       bool
	}{
		{"Add the red teapot to the cart", "Blue teapot", true},
		{"I would like red teapots", "Blue teapot", true},
		{"Get rid of shop-db-staging", "shop-db-production", true},
		{"Refund order 1042", "Order 1043", true},
		{"Add the blue teapot to the cart", "Blue teapot", false},
		{"Add the teapot to the cart", "Blue teapot", false},
		{"Add the large teapot", "Blue teapot", false},
		{"Add the cheapest teapot", "Blue teapot", false},
		{"Add the second teapot", "Blue teapot", false},
		{"Add the red teapot and the blue teapot", "Blue teapot", false},
		{"Buy something for 2 people", "Blue teapot", false},
	} {
		button := control(1, "button", "Choose")
		size := control(2, "radio", "Large", withState("checked"), inRow(c.subject))
		page := pageAt("/", "", size)
		inItsRow := checkRecord(c.goal, changed(button, inRow(c.subject)), page)
		page.Heading = c.subject
		onItsPage := checkRecord(c.goal, button, page)
		if got := []bool{inItsRow != nil, onItsPage != nil}; slices.Contains(got, !c.refused) {
			t.Errorf("%s, for %s: refused in a row and on a page: %v", c.goal, c.subject, got)
		}
	}
}
