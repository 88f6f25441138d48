package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
)

// playwrightResult is how one exported test has ended, as Playwright's JSON report has it.
type playwrightResult struct {
	Status string
	Errors []struct{ Message, Snippet string }
	// Attachments are the recipe's outputs.
	Attachments []struct {
		Name string
		Body []byte
	}
}

// failure returns what Playwright says about a test that has failed, or "" if it has passed.
func (r playwrightResult) failure() string {
	if r.Status == "passed" {
		return ""
	}
	text := "the test ended as " + r.Status
	for _, each := range r.Errors {
		text += "\n" + each.Message
	}
	return text
}

func (r playwrightResult) outputs() (text string) {
	for _, attachment := range r.Attachments {
		text += attachment.Name + " " + string(attachment.Body) + "\n"
	}
	return text
}

// runPlaywright runs all the tests in the user's folder with @playwright/test, and returns the results by file.
func (u *user) runPlaywright() map[string]playwrightResult {
	u.Helper()
	modules, _ := filepath.Abs(nodeModules)
	runner := filepath.Join(modules, "@playwright", "test", "cli.js")
	_, err := os.Stat(runner)
	browsertest.Need(u.T, "npm ci", err)
	u.symlink(modules, "node_modules")
	config, err := os.ReadFile("testdata/playwright/playwright.config.mjs")
	u.must(err)
	u.write("playwright.config.mjs", string(config))

	var report struct {
		Errors []struct{ Message string }
		Suites []struct {
			File  string
			Specs []struct {
				Tests []struct{ Results []playwrightResult }
			}
		}
	}
	u.must(
		json.Unmarshal([]byte(u.finish(u.with("FORCE_COLOR=0").command("node", runner, "test"), "").stdout), &report),
	)
	if len(report.Errors) > 0 {
		u.Fatalf("Playwright could not load the tests: %v", report.Errors)
	}
	results := map[string]playwrightResult{}
	for _, suite := range report.Suites {
		results[suite.File] = suite.Specs[0].Tests[0].Results[0]
	}
	return results
}

// copyExamples copies the example recipes, and one with every other kind of step, into a folder with their pages.
func (u *user) copyExamples(folder string) {
	for _, source := range []string{"../../recipes", "testdata/playwright"} {
		u.must(os.CopyFS(filepath.Join(u.folder, folder), os.DirFS(source)))
	}
}

// exportedOutputs has, for each recipe that has an equivalent, a part of what its exported test must read.
var exportedOutputs = map[string]string{
	"add-customer":     `answer "Added Grace, of Norway."`,
	"cheapest-flights": `flights [{"title":"HT 422","price":"€98"`,
	"cheapest-teas":    `basket "In your basket: Rooibos, Assam."`,
	"download-report":  `sales [{"Tea":"Assam","Sold":"140"},{"Tea":"Sencha","Sold":"96"}]`,
	"orders-to-csv":    `{"Order":"1025",`,
	"watch-ship":       `now "In port"`,
	"desk": `seen ["removed Ann","odd","Taxes","false","plain","paid","","12 Mill Lane",` +
		"\"`${x}` it's `a` \\\"b\\\" ${c} \\\\n\\nd\u2028(e\",\"pin-4711\",\"desk.yaml\"]",
}

// breakage is a change to a page, and a part of the error with which a recipe's exported test must then fail.
type breakage struct{ recipe, page, old, broken, want string }

var breakages = []breakage{
	{"add-customer", "office/customer.html", "`Added ", "`Not added: ", "Not added: Grace"},
	{"cheapest-teas", "shop/index.html", "3.80<td><button>Add</button>", "3.80<td>", "Rooibos"},
}

var moreBreakages = []breakage{
	{"add-customer", "office/customer.html", `name="customer"`, `name="customer" maxlength="3"`, "has the text"},
	{"add-customer", "office/customer.html", ">Add customer<", ">Add customer as draft<", "Add customer"},
	{"add-customer", "office/customer.html", "<script>", "<p>Added</p><script type=off>", "toContainEqual"},
	{"cheapest-flights", "travel/flights.html", "to.value = chosen = name", "to.value = name", "Choose an airport"},
	{"download-report", "office/index.html", "}).click()", "})", "toBeGreaterThan"},
	{"download-report", "office/index.html", `=== "harbour-demo"`, `=== "other"`, "password is wrong"},
	{"orders-to-csv", "office/orders.html", "?page=${page + 1}", "?page=${page}", "the next rows"},
	{"watch-ship", "office/ship.html", `id="state"`, `id="other"`, "#state"},
	{"desk", "desk.html", `<label>Street <input id="delivery"></label>`, "", "Delivery"},
	{"desk", "desk.html", "<b>Ann</b>", "<b>Anne</b>", "Remove"},
	{"desk", "desk.html", "New name?", "Delete all?", "Delete all?"},
	{"desk", "desk.html", `aria-expanded="true"`, `aria-expanded="false"`, "the state of"},
	{"desk", "desk.html", "window.open('?help')", "", "toBeGreaterThan"},
	{"desk", "desk.html", `onclick="save()"`, "", "toBe("},
	{"desk", "desk.html", `role="status"`, `role="alert"`, "Changes saved"},
}

// exportBroken exports each recipe beside a broken copy of its page. It returns a check of the results.
func (u *user) exportBroken(all []breakage) (check func(map[string]playwrightResult)) {
	var files []string
	for i, b := range all {
		folder := "broken/" + toJSON(i) + "/"
		u.copyExamples(folder)
		page := u.read(folder + b.page)
		u.has(page, b.old)
		u.write(folder+b.page, strings.Replace(page, b.old, b.broken, 1))
		files = append(files, folder+b.recipe+".spec.js")
		u.do("record export --as playwright", folder+b.recipe+".yaml", "-o", files[i])
	}
	return func(results map[string]playwrightResult) {
		for i, b := range all {
			u.has(results[files[i]].failure(), b.want)
		}
	}
}

// withExampleValues gives a user the environment that the exported examples need.
func withExampleValues(u *user) *user {
	return u.with("RECIPE_NAME=Grace", "RECIPE_EMAIL=grace@example.com", "RECIPE_PASSWORD=harbour-demo",
		"RECIPE_PIN=pin-4711", "USER=root")
}

func TestExportedRecipesRunInPlaywright(t *testing.T) {
	u := withExampleValues(newUser(t))
	u.copyExamples("examples")
	u.makeFolders("tests")
	recipes, _ := filepath.Glob(filepath.Join(u.folder, "examples", "*.yaml"))
	for _, path := range recipes {
		name := strings.TrimSuffix(filepath.Base(path), ".yaml")
		got := u.try("record export --as playwright", path, "-o", "tests/"+name+".spec.ts")
		if exportedOutputs[name] == "" {
			u.equal(name, "ask-manual")
			u.has(got.stderr, "step 1 (line 8), deep_crawl, has no equivalent", "step 2 (line 9), recall_memory")
		} else {
			u.equal(got.stderr, "")
		}
	}
	u.has(u.do("record export examples/watch-ship.yaml"), "#!/bin/sh")
	u.refused("BAD_REQUEST", "record export examples/watch-ship.yaml --as cypress")
	checkBroken := u.exportBroken(breakages)

	results := u.runPlaywright()
	for name, want := range exportedOutputs {
		u.equal(results["tests/"+name+".spec.ts"].failure(), "")
		u.has(results["tests/"+name+".spec.ts"].outputs(), want)
	}
	u.has(results["tests/ask-manual.spec.ts"].failure(), "deep_crawl, has no equivalent")
	checkBroken(results)
}

func TestPlaywrightFailsOnBrokenPages(t *testing.T) {
	skipUnlessLong(t)
	u := withExampleValues(newUser(t))
	checkBroken := u.exportBroken(moreBreakages)
	checkBroken(u.runPlaywright())
}

// beyondPlaywright says why the exported tests of some of the gauntlet's cases fail.
var beyondPlaywright = map[string]string{
	"file-system-picker":    "Playwright cannot answer showOpenFilePicker",
	"iframe-scaled":         "Playwright misses a control in a scaled frame",
	"image-map":             "Playwright takes an <area> for hidden",
	"overwritten-builtins":  "Playwright's own script needs the page's built-ins",
	"passkey-prompt":        "the prompt is the browser's own",
	"shadow-closed":         "Playwright does not enter closed shadow roots",
	"svg-node-label":        "the label takes no clicks, and the shape behind it has no name",
	"svg-thin-shapes":       "Playwright clicks the centre of a curve's box, which is off the curve",
	"textarea-proxy-editor": "the editor keeps its old text, and indents what is typed",
}

// TestGauntletInPlaywright records each case, and checks that its exported test makes the page report the same events.
func TestGauntletInPlaywright(t *testing.T) {
	skipUnlessLong(t)
	u := userWithHome(t, sharedHome)
	cases := browsertest.Cases(t)
	// The recorders outlive their subtests, because the recipes upload files from their folders.
	recorders := map[string]*user{}
	t.Run("record", func(group *testing.T) {
		for _, c := range cases {
			recorders[c.Name] = userWithHome(t, sharedHome)
			recorder := recorders[c.Name].with()
			group.Run(c.Name, func(t *testing.T) {
				t.Parallel()
				recorder.T = t
				defer recorder.closeTabs()
				(&agent{user: recorder, drive: shellDriver(recorder), Case: c}).runCase()
				recorder.do("record save case.yaml")
			})
		}
	})
	sites := map[string]*browsertest.Site{}
	for _, c := range cases {
		recorder := recorders[c.Name]
		sites[c.Name] = browsertest.NewSite(t)
		u.write(c.Name+".yaml", strings.ReplaceAll(recorder.read("case.yaml"), recorder.site.URL, sites[c.Name].URL))
		u.do("record export --as playwright", c.Name+".yaml", "-o", c.Name+".spec.mjs")
		for _, step := range c.Steps {
			if step.Do == "fill" && strings.Contains(strings.ToLower(step.Name), "password") {
				u = u.with("RECIPE_" + strings.ToUpper(strings.ReplaceAll(step.Name, " ", "_")) + "=" + step.Text)
			}
		}
	}
	results := u.runPlaywright()
	for _, c := range cases {
		failure := results[c.Name+".spec.mjs"].failure()
		if (failure != "") != (beyondPlaywright[c.Name] != "") {
			t.Errorf("%s, which is known to fail for the reason %q: %.900s", c.Name, beyondPlaywright[c.Name], failure)
		}
		events := sites[c.Name].Events()
		isMissing := func(event string) bool { return !slices.Contains(events, event) }
		hasForbidden := slices.ContainsFunc(c.Never, func(event string) bool { return !isMissing(event) })
		if hasForbidden || (failure == "" && slices.ContainsFunc(c.Reports, isMissing)) {
			t.Errorf("%s reported %q, want %q and none of %q", c.Name, events, c.Reports, c.Never)
		}
	}
}
