package e2e

import (
	"fmt"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

// findAndClick pipes the output of "gw-observe find" into "gw-act click -".
func (u *user) findAndClick(findArgs ...string) outcome {
	return u.run(u.do("observe find", findArgs...), "act", "click", "-")
}

// rowsOf writes a table whose buttons log the text of their row's first cell.
func rowsOf(names ...string) string {
	page := "<table>"
	for _, name := range names {
		page += "<tr><td>" + name +
			`<td>eu<td><button onclick="log(this.closest('tr').cells[0].textContent)">Delete</button>`
	}
	return page + "</table>"
}

// A name, number or address in a description must match in full. A similar one is not a match.
func TestADescriptionNeverGivesUpAnIdentifier(t *testing.T) {
	u := newUser(t)
	u.open(rowsOf("shop-db-production", "#10420", "ada@example.com", "<mark>blog-cache</mark>-old"))
	for _, wanted := range []string{"shop-db-staging", "shop-db", "#1042", "ada@example.org", "blog-cache"} {
		u.has(u.findAndClick("delete "+wanted).stderr, "NO_TARGET")
		u.has(u.findAndClick("--name", "Delete", "--within", wanted).stderr, "NO_TARGET")
		u.refused("NO_TARGET", "act click --timeout 1ms --name Delete --within '"+wanted+"'")
	}
	u.has(u.do("observe find 'delete shop-db-staging'"),
		"no match\n"+`near: #1 button "Delete" in "shop-db-production eu", lacks "shop-db-staging"`)
	u.has(u.findAndClick("delete ada@example.com").stdout, "clicked")
	u.logged("ada@example.com")

	u.open(`<button onclick="log('wrong')">Delete shop-db-production</button>`)
	u.has(u.findAndClick("delete shop-db-staging").stderr, "NO_TARGET")
	u.has(u.findAndClick("--name", "Delete shop-db").stderr, "NO_TARGET")
	u.refused("NO_TARGET", "act click --timeout 1ms --name 'Delete shop-db'")
	u.has(u.do("observe find --contains shop-db"), `[#`)
	found := decode[catalog.Found](u, `browser call find '{"description": "delete shop-db-staging"}'`)
	u.equal(fmt.Sprint(len(found.Marks), len(found.Candidates), found.Candidates[0].Lacks), "0 1 [shop-db-staging]")
	u.logged("")
}

// Near matches are not printed as marks, which an agent might click.
func TestMCPGivesCandidatesAsCandidates(t *testing.T) {
	u := newUser(t)
	c := u.connectMCP()
	c.mustCall("navigate_to", args{"url": u.site.Page(rowsOf("shop-db-production"))})
	answer := fmt.Sprint(c.mustCall("find", args{"description": "delete shop-db-staging"}))
	u.has(answer, "no match", `lacks "shop-db-staging"`)
	u.lacks(answer, "[#")
}

func TestOrdinaryDescriptionsHaveOneAnswer(t *testing.T) {
	u := newUser(t)
	person := func(name, role string) string {
		return `<tr><td><input type=checkbox id="pick-` + name[:3] +
			`"><td><a id="open-` + name[:3] + `" href="/` + name[:3] + `">` + name + `</a><td>` +
			role + `<td><button id="edit-` + name[:3] + `" aria-label=Edit>✎</button>` +
			` <button id="delete-` + name[:3] + `">Delete</button>`
	}
	plan := func(name, price string) string {
		return `<div class=card><h3>` + name + `</h3><p>` + price +
			` a month</p><button id="buy-` + name + `">Buy now</button></div>`
	}
	u.open(`<header><nav><a id=home href=/>Home</a> <a id=users href=/users>Users</a></nav>
		<form role=search><input id=query placeholder="Type to filter"><button id=go>Go</button></form></header>
		<main><h1>Users</h1><button id=add>Add user</button>
		<table><thead><tr><th><th>Name<th>Role<th></thead>` + person("Alice Martin", "Admin") + person("Bob Lee",
		"Editor") + person("Carol Diaz", "Viewer") + `</table>
		<h2>Plans</h2><div>` + plan("Basic", "$5") + plan("Pro", "$12") + `</div>
		<form><fieldset><legend>Billing address</legend><label>City <input id=billing></label></fieldset>
		<fieldset><legend>Shipping address</legend><label>City <input id=shipping></label></fieldset>
		<div><span>Voucher</span><input id=code></div>
		<label>Country <select id=land><option>Norway</select></label>` +
		`<button id=save>Save changes</button></form></main>
		<footer><a id=legal href=/legal>Privacy policy</a></footer>`)
	cases := map[string]string{
		"the search box":                 "query",
		"the search button":              "go",
		"delete button in Alice's row":   "delete-Ali",
		"remove the user Bob Lee":        "delete-Bob",
		"edit the viewer":                "edit-Car",
		"the pencil icon next to Carol":  "edit-Car",
		"Bob's checkbox":                 "pick-Bob",
		"the second user":                "open-Bob",
		"delete the last row":            "delete-Car",
		"add a user":                     "add",
		"buy the Pro plan":               "buy-Pro",
		"buy the cheapest plan":          "buy-Basic",
		"the shipping city field":        "shipping",
		"the voucher input":              "code",
		"country dropdown":               "land",
		"the save button":                "save",
		"the privacy link in the footer": "legal",
		"Users in the navigation":        "users",
	}
	for description, id := range cases {
		got := u.do("observe find", description)
		want := u.do("observe find --selector", "#"+id)
		mark, _, _ := strings.Cut(want, "]")
		if len(catalog.MarksIn(got)) != 1 || !strings.HasPrefix(got, mark) {
			t.Errorf("%s: got %s, want %s", description, got, want)
		}
	}
}
func TestFindByDescription(t *testing.T) {
	u := newUser(t)
	flight := func(name, price, length string) string {
		return "<li><b>" + name + "</b> <span>" + length + "</span> <span>" + price +
			`</span> <a href=#>Details</a> <button onclick="log('` + name + `')">Book</button>`
	}
	u.open("<h1>Flights</h1><ul>" +
		flight("Aerie", "€1,200.00", "2h 5m") +
		flight("Borealis", "€89.50", "7h") +
		flight("Cirrus", "€310.00", "55 min") + "</ul>")
	descriptions := []string{
		"the cheapest flight's book button",
		"book the shortest flight",
		"the first Book button",
		"Book for Cirrus",
	}
	for _, description := range descriptions {
		got := u.run(u.do("observe find", description), "act", "click", "-")
		if got.status != 0 {
			u.Fatal(description)
		}
	}
	u.logged("Borealis; Cirrus; Aerie; Cirrus")
	got := u.do("observe find 'the book button'")
	if strings.Count(got, "[#") != 3 {
		u.Fatal("look-alikes must all be given")
	}
	u.has(u.do("observe find --role link 'the most expensive'"), `"Details"] in "Aerie`)
	u.has(u.do("observe find 'Book for Zephyr'"), "no match")
}
