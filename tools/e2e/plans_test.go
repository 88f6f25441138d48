package e2e

import (
	"strings"
	"testing"

	"gateway/libs/catalog"
)

// plan runs the lines of a text as a batch.
func (u *user) plan(steps string, flags ...string) outcome {
	u.Helper()
	return u.run(strings.ReplaceAll(steps, "SITE", u.site.URL), append([]string{"act", "batch"}, flags...)...)
}

// serveTeaShop serves a sign-in page that leads to a table of teas, each with a button that reports its tea.
func (u *user) serveTeaShop() {
	u.site.Serve("/in", `<title>Welcome</title><p>Members only</p>
		<form action=/teas><label>User <input name=u></label><button>Sign in</button></form>`)
	u.site.Serve("/teas", `<title>Teas</title><h1>Our teas</h1><a href=/help target=_blank>Help</a>
		<table onclick="basket.append(event.target.closest('tr').cells[0].textContent + ';')">
		<tr><th>Tea<th>Price<th>Buy<tr><td>Sencha<td>9<td><button>Add</button>
		<tr><td>Assam<td>4<td><button>Add</button><tr><td>Oolong<td>12<td><button>Add</button></table>
		<p id=basket>Basket: </p>`)
	u.site.Serve("/help", `<title>Help</title><p>Boil water</p>`)
}

func TestAPlanDoesAWholeJob(t *testing.T) {
	u := newUser(t)
	u.serveTeaShop()
	got := u.plan(`open SITE/in
		fill --name User '${tea.Tea} ${x}'
		click --name 'Sign in'
		dialog accept --optional
		expect --text Closed --optional
		extract table --as teas
		for-each teas --as tea --sort Price --first 2
			click --name Add --within ${tea.Tea}
		end
		wait --text 'Assam;Sencha;'
		click --name Help
		switch
		observe
		close
		find --name Help`)
	if got.status != 0 {
		t.Fatalf("the plan exited with %d", got.status)
	}
	u.has(got.stdout, `"Sign in"] → "Teas"`, "skipped dialog", "skipped expect", "read teas: 3 rows", "Boil water",
		"u=%24%7Btea.Tea%7D+%24%7Bx%7D", "Basket: Assam;Sencha;")
	u.lacks(got.stdout, "Members only")

	// On a page that the caller knows, the reply has the net change of all steps.
	got = u.plan("click --name Add --within Oolong\nexpect --text Oolong;\nclick --name Add --within Assam")
	u.has(got.stdout, "Basket: Assam;Sencha;Oolong;Assam;")
	u.lacks(got.stdout, "Our teas", "Oolong;\n")

	quiet := u.plan("reload\nclick --name Add --nth 1\nextract table --format csv --limit 1", "--quiet")
	u.equal(quiet.stdout, "Tea,Price,Buy\nSencha,9,Add")

	u.do("record save job.yaml")
	u.has(u.read("job.yaml"), "optional: true", "wait_for:")
}

func TestAPlanStopsCheaply(t *testing.T) {
	u := newUser(t)
	u.serveTeaShop()
	got := u.plan("open SITE/teas\nclick --name Add --within Assam\nclick --name Add\nopen SITE/help", "--quiet")
	u.has(got.stdout, "Basket: Assam;")
	u.lacks(got.stdout, "clicked")
	u.has(got.stderr, "AMBIGUOUS: step 3 of 4", catalog.EarlierStepsDone)

	u.has(u.plan("expect --text 'BASKET: Assam'").stderr, `case matters, and the page shows "`)

	for steps, want := range map[string]string{
		"extract table --format pdf":                 "BAD_REQUEST: step 2 of 2: format cannot be",
		"wait --selector 'a[['":                      "BAD_REQUEST: step 2 of 2:",
		"for-each teas\nclick 1\nend":                "BAD_REQUEST: step 2: no earlier step names its rows",
		"upload --name Add nowhere.txt\nback":        "step 2 of 3:",
		"extract --as t\nclick --selector '#${t.a}'": "BAD_REQUEST: step 3: selector takes no",
	} {
		u.has(u.plan("click --name Add --within Oolong\n"+steps).stderr, want)
	}
	u.equal(u.eval("basket.textContent"), "Basket: Assam;")
}

func TestAPlanKeepsTheErrorsOfPagesThatItHasLeft(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/form", `<form action=/refused><button>Save</button></form>`)
	u.site.Serve("/refused", `<title>Try again</title><p class=error>The name is taken</p>`)
	const steps = "open SITE/form\nclick --name Save\nopen SITE/nowhere"
	u.has(u.plan(steps).stdout, `→ "Try again"`, `error: "The name is taken"`, "HTTP 404")
	u.has(u.plan(steps, "--quiet").stderr, "The name is taken", "Not Found")
}

func TestAPlanOverMCP(t *testing.T) {
	u := newUser(t)
	u.serveTeaShop()
	client := u.connectMCP()
	u.has(client.mustCall("act", args{"steps": []args{
		{"action": "open", "url": u.site.URL + "/teas"},
		{"action": "dialog", "accept": true, "optional": true},
		{"action": "extract", "kind": "table", "as": "teas"},
		{"for_each": "teas", "first": 1, "steps": []args{{"name": "Add", "within": "${row.Tea}"}}},
		{"action": "wait", "text": "Sencha;", "timeout_ms": 5000},
	}}), "Basket: Sencha;")
	u.equal(client.mustCall("act", args{"name": "Add", "within": "Assam", "quiet": true}), "done")
}
