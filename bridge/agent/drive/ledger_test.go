package drive

import (
	"slices"
	"strings"
	"testing"

	"gateway/bridge/match"
	"gateway/libs/catalog"
)

type change = func(*match.Control)

func control(id int, role, name string, changes ...change) *match.Control {
	actions := map[string][]string{"textbox": {"click", "fill", "type"}, "checkbox": {"click", "check"}}[role]
	if actions == nil {
		actions = []string{"click"}
	}
	c := &match.Control{
		Mark:   catalog.Mark{ID: id, Role: role, Name: name, Actions: actions},
		Area:   "main",
		Family: role,
	}
	return changed(c, changes...)
}

// changed returns a copy of a control with some changes.
func changed(c *match.Control, changes ...change) *match.Control {
	other := *c
	for _, apply := range changes {
		apply(&other)
	}
	return &other
}

func inForm(c *match.Control) {
	c.Form = 1
	c.Submits = c.Role == "button"
}
func asDialog(c *match.Control) { c.Area = "dialog" }

func is(state string) change   { return func(c *match.Control) { c.State = []string{state} } }
func holds(text string) change { return func(c *match.Control) { c.Value = text } }
func marked(id int) change     { return func(c *match.Control) { c.ID = id } }
func typed(kind string) change { return func(c *match.Control) { c.Type = kind } }
func to(href string) change    { return func(c *match.Control) { c.Href = href } }

func inRow(subject string) change {
	return func(c *match.Control) {
		c.Rows = []match.Row{{Texts: []string{subject}, Names: []string{subject}, Item: true}}
	}
}

func scene(path, text string, controls ...*match.Control) *Scene {
	return &Scene{At: catalog.Page{URL: "http://shop.test" + path}, Text: text, Page: match.Page{Controls: controls}}
}

func alerting(s *Scene, text string) *Scene {
	s.Alerts = []string{text}
	s.Text += "\n" + text
	return s
}

func erring(s *Scene, text string) *Scene {
	s.Errors = []string{text}
	return alerting(s, text)
}

func busy(s *Scene) *Scene {
	s.Busy = true
	return s
}

// turn is a move, the scene after it, and anything else that it caused.
type turn struct {
	move   Move
	after  *Scene
	effect catalog.Effect
}

func do(action string, c *match.Control, after *Scene) turn {
	return turn{move: Move{Step: catalog.Step{Action: action}, On: c}, after: after}
}

func click(c *match.Control, after *Scene) turn { return do("click", c, after) }

func fill(c *match.Control, text string, after *Scene) turn {
	t := do("fill", c, after)
	t.move.Text = &text
	return t
}

func (t turn) causing(effect catalog.Effect) turn {
	t.effect = effect
	return t
}

func (t turn) literally() turn {
	t.move.Literal = true
	return t
}

func (t turn) decisively() turn {
	t.move.Decisive = true
	return t
}

type story struct {
	start *Scene
	turns []turn
	// want is the status, then a part of the message.
	want string
}

func tell(t *testing.T, stories map[string]story) {
	t.Helper()
	for name, s := range stories {
		var l ledger
		now := s.start
		for _, each := range s.turns {
			// A pilot's move is on a control of the scene that it has seen.
			if on := each.move.On; on != nil {
				each.move.On = now.counterpart(on)
			}
			l.add(step{Move: each.move, before: now, after: each.after, acted: &catalog.Acted{Effect: each.effect}})
			now = each.after
		}
		state, part, _ := strings.Cut(s.want, ": ")
		if end := l.judge(now).ending(); end.State != state || !strings.Contains(end.Message, part) {
			t.Errorf("%s: got %s: %s; want %s", name, end.State, end.Message, s.want)
		}
	}
}

func TestEvidenceOfAForm(t *testing.T) {
	email := control(1, "textbox", "Email", inForm)
	send := control(2, "button", "Sign in", inForm)
	given := changed(email, holds("a@example.com"))
	sending := func(after *Scene, effect catalog.Effect, want string) story {
		filled := fill(email, "a@example.com", scene("/login", "", given, send))
		return story{scene("/login", "", email, send), []turn{filled, click(send, after).causing(effect)}, want}
	}
	var none catalog.Effect
	status := func(code int) catalog.Effect {
		return catalog.Effect{View: &catalog.Reading{Page: catalog.Page{HTTPStatus: code}}}
	}
	failure := catalog.Effect{FailedRequests: []string{"500 POST /login"}}
	password := control(3, "textbox", "Password", inForm, typed("password"))
	code := control(3, "textbox", "Code", inForm)
	next := control(4, "button", "Verify", inForm)

	tell(t, map[string]story{
		"it goes": sending(scene("/login", "Hello"), none, "done: the form has gone"),
		"it goes, in any words": sending(
			scene("/login", "No errors. Nothing failed."),
			none,
			`done: says "No errors.`,
		),
		"a new page": sending(
			scene("/home", "", control(3, "button", "Sign out", inForm)),
			status(200),
			"done: ",
		),
		"it stays": sending(
			scene("/login", "Konto gesperrt", given, send),
			none,
			`unconfirmed: says "Konto gesperrt"`,
		),
		"it stays, in any words": sending(
			scene("/login", "Success!", given, send),
			none,
			`unconfirmed: says "Success!"`,
		),
		"nothing happens":    sending(scene("/login", "", given, send), none, "unconfirmed: nothing new"),
		"it is only emptied": sending(scene("/login", "", email, send), none, "unconfirmed: "),
		"it comes again elsewhere": sending(
			scene(
				"/session",
				"Locked",
				changed(email, marked(3)),
				changed(send, marked(4)),
			),
			status(200),
			`unconfirmed: "Locked"`,
		),
		"an alert takes its place":   sending(alerting(scene("/login", ""), "Locked"), none, `unconfirmed: "Locked"`),
		"a spinner takes its place":  sending(busy(scene("/login", "")), none, "unconfirmed: "),
		"a password is asked for":    sending(scene("/password", "", password), status(200), "unconfirmed: "),
		"a second form is all there": sending(scene("/code", "", code, next), status(200), "unconfirmed: "),
		"a dialog hides it": sending(
			scene("/login", "Sorry", control(3, "button", "OK", asDialog)),
			none,
			"unconfirmed: ",
		),
		"an error page": sending(scene("/oops", "Oops"), status(500), "failed: HTTP 500"),
		"a field is invalid": sending(
			scene("/login", "", changed(given, is("invalid")), send),
			none,
			"failed: refused",
		),
		"a request fails":          sending(scene("/login", "", given, send), failure, "failed: 500 POST"),
		"it goes, a request fails": sending(scene("/login", "Hello"), failure, "unconfirmed: 500 POST"),
	})
}

func TestEvidenceOfAPress(t *testing.T) {
	add := control(1, "button", "Add to cart")
	product := scene("/teapot", "Cart: 0 items", add)
	adding := func(after *Scene, want string) story { return story{product, []turn{click(add, after)}, want} }

	kettle := control(1, "button", "Delete", inRow("Kettle"))
	teapot := control(2, "button", "Delete", inRow("Teapot"))
	list := scene("/", "Kettle\nTeapot", kettle, teapot)
	yes := control(3, "button", "Yes", asDialog)
	asked := scene("/", "Kettle\nTeapot\nReally?", kettle, teapot, yes)
	deleting := func(after *Scene, want string) story { return story{list, []turn{click(teapot, after)}, want} }

	link := control(1, "link", "Orders", to("/orders"))
	following := func(after *Scene, want string) story {
		return story{scene("/", "", link), []turn{click(link, after)}, want}
	}

	star := control(1, "button", "Star")
	tab := control(1, "tab", "Billing")
	menu := control(1, "button", "Menu")
	item := control(2, "link", "Orders", to("/orders"))
	checkout := control(2, "link", "Checkout", to("/checkout"))
	toast := catalog.Effect{Missed: catalog.Missed{Messages: []catalog.PastMessage{{Text: "Sold out"}}}}
	download := catalog.Effect{Downloads: []string{"a.csv"}}

	tell(t, map[string]story{
		"no step":   {product, nil, "unconfirmed: no step"},
		"a message": adding(scene("/teapot", "Cart: 0 items\nOut of stock", add), `unconfirmed: "Out of stock"`),
		"a message that has gone": {
			product, []turn{click(add, product).causing(toast)}, `unconfirmed: "Sold out"`,
		},
		"a count rises":   adding(scene("/teapot", "Cart: 1 item", add), "done: risen to 1"),
		"the button goes": adding(scene("/teapot", "Cart: 0 items\nOut of stock"), "unconfirmed: "),
		"the button is greyed": adding(
			scene("/teapot", "Cart: 0 items", changed(add, is("disabled"))),
			"unconfirmed: ",
		),
		"only a new query": adding(scene("/teapot?error=1", "Out of stock"), "unconfirmed: "),
		"another page":     adding(scene("/cart", "Teapot"), "done: another page"),
		"another count rises": {
			scene("/", "Alerts: 0", add), []turn{click(add, scene("/", "Alerts: 1", add))}, "unconfirmed: ",
		},

		"the row goes":          deleting(scene("/", "Kettle", kettle), `done: "Teapot" has gone`),
		"it goes with a toast":  deleting(alerting(scene("/", "Kettle", kettle), "Teapot deleted"), "done: "),
		"it goes with an error": deleting(erring(scene("/", "Kettle", kettle), "Offline"), "unconfirmed: Offline"),
		"only its button goes":  deleting(scene("/", "Kettle\nTeapot\nIn use", kettle), `unconfirmed: "In use"`),
		"another row goes":      deleting(scene("/", "Teapot", teapot), "unconfirmed: "),
		"the whole list goes":   deleting(scene("/", "Something broke"), "unconfirmed: "),
		"a question is open":    deleting(asked, `unconfirmed: "Really?"`),
		"it goes after a yes": {
			list,
			[]turn{click(teapot, asked), click(yes, scene("/", "Kettle", kettle))},
			"done: has gone",
		},
		"only the question goes": {list, []turn{click(teapot, asked), click(yes, list)}, "unconfirmed: Delete"},
		"a dialog is closed":     {asked, []turn{click(yes, list)}, "done: the dialog has closed"},

		"a link arrives":      following(scene("/orders", ""), "done: its address"),
		"a link is sent back": following(scene("/?denied=1", "", link), "unconfirmed: "),
		"a link needs sign-in": following(
			scene("/login", "", control(2, "textbox", "Key", typed("password"))),
			"unconfirmed: ",
		),

		"a link leads to a question": {
			scene("/", "", link),
			[]turn{click(link, scene("/orders", "", control(2, "button", "I am sure"))).decisively()}, "unconfirmed: ",
		},
		"the opposite comes": {
			scene("/", "", star), []turn{click(star, scene("/", "", control(1, "button", "Unstar")))}, "done: Unstar",
		},
		"a toggle": {
			scene("/", "", star),
			[]turn{click(star, scene("/", "", changed(star, is("pressed"))))},
			"done: state",
		},
		"a tab": {
			scene("/", "", tab),
			[]turn{click(tab, scene("/", "", changed(tab, is("selected"))))},
			"done: selected",
		},
		"a download": {
			scene("/", "", star),
			[]turn{click(star, scene("/", "", star)).causing(download)},
			"done: downloaded",
		},
		"a heading": {
			scene("/", "", menu),
			[]turn{click(menu, scene("/", "## Menu", menu)).literally()},
			"done: opened",
		},
		"a heading is no end": {
			product, []turn{click(add, scene("/teapot", "## Add to cart\nOut of stock", add))}, "unconfirmed: ",
		},
		"a menu leads on": {
			scene(
				"/",
				"",
				menu,
			),
			[]turn{click(menu, scene("/", "", menu, item)), click(item, scene("/orders", ""))},
			"done: ",
		},
		"an earlier press showed nothing": {
			scene("/", "", add, checkout),
			[]turn{click(add, scene("/", "Out of stock", add, checkout)), click(checkout, scene("/checkout", ""))},
			`unconfirmed: "Out of stock"`,
		},
	})
}

func TestEvidenceOfWhatIsEntered(t *testing.T) {
	box := control(1, "checkbox", "Alerts")
	note := control(2, "textbox", "Note")
	ticked := changed(box, is("checked"))
	written := changed(note, holds("Buy tea"))
	start := scene("/", "", box, note)
	add := control(3, "button", "Add")
	adding := func(field *match.Control, after *Scene, want string) story {
		filled := fill(field, "Buy tea", scene("/", "", changed(field, holds("Buy tea")), add))
		return story{scene("/", "", field, add), []turn{filled, click(add, after)}, want}
	}
	query := control(2, "textbox", "Search", typed("search"))

	tell(t, map[string]story{
		"a box holds":     {start, []turn{do("check", box, scene("/", "", ticked, note))}, "done: as it was set"},
		"a box goes back": {start, []turn{do("check", box, start)}, "unconfirmed: no longer holds"},
		"a box is not saved": {
			start, []turn{do("check", box, alerting(scene("/", "", ticked), "Offline"))}, `unconfirmed: "Offline"`,
		},
		"a model leaves the form unsent": {
			scene(
				"/",
				"",
				note,
				add,
			),
			[]turn{fill(note, "Buy tea", scene("/", "", written, add))},
			"unconfirmed: not been sent",
		},
		"a field goes": {start, []turn{fill(note, "Buy tea", scene("/", "", box))}, "unconfirmed: has gone"},
		"a later step empties a field": {
			start,
			[]turn{fill(note, "Buy tea", scene("/", "", box, written)), do("check", box, scene("/", "", ticked, note))},
			"unconfirmed: no longer holds",
		},
		"a record is added":       adding(note, scene("/", "- Buy tea", note, add), "done: added"),
		"a message repeats it":    adding(note, scene("/", "Buy tea is there already", note, add), "unconfirmed: "),
		"a search has an address": adding(query, scene("/?q=Buy+tea", "", query, add), "done: the query"),
		"a search has results": adding(
			query,
			scene("/", "", query, add, control(4, "link", "Green tea")),
			"done: results",
		),
		"a search has a message": adding(query, scene("/", "Search is down", query, add), "unconfirmed: "),
	})
}

func TestAControlMustNotBeAnotherRecords(t *testing.T) {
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
		size := control(2, "radio", "Large", is("checked"), inRow(c.subject))
		page := scene("/", "", size)
		inItsRow := checkRecord(c.goal, changed(button, inRow(c.subject)), page)
		page.Heading = c.subject
		onItsPage := checkRecord(c.goal, button, page)
		if got := []bool{inItsRow != nil, onItsPage != nil}; slices.Contains(got, !c.refused) {
			t.Errorf("%s, for %s: refused in a row and on a page: %v", c.goal, c.subject, got)
		}
	}
}
