package playwright

import (
	"strings"
	"testing"

	"gateway/bridge/recipe"
)

// export returns the test for some steps, and its body without the helpers.
func export(t *testing.T, folder, steps string) (test Test, body string) {
	t.Helper()
	const start = "version: 1\nvars: {v: a, class: b, pin: {secret: true}}\nsteps:\n- "
	r, err := recipe.Parse("r.yaml", "/site", start+steps)
	if err != nil {
		t.Fatal(err)
	}
	test = Export(r, folder)
	body, _, _ = strings.Cut(test.Source, "// Helpers")
	return test, body
}

func TestStatements(t *testing.T) {
	for steps, want := range map[string]string{
		`open: "https://a.test/${v}?q=${class}"`: "`https://a.test/${encodeURIComponent(v)}?q=${encodeURIComponent(class2)}`",
		`open: "${v}/a"`:                         "open(page, withScheme(`${v}/a`))",
		`click: {role: link, name: Home, region: banner, nth: 2}`: `controls(page.getByRole("banner")).` +
			`getByRole("link", { name: "Home" }).nth(1).click()`,
		`click: {role: button, name: Go, fallback: {id: go}}`:       `{ name: "Go" }).click()`,
		`click: {role: button, twin: true, fallback: {id: "a'"}}`:   `.and(page.locator("[id='a\\'']")).click()`,
		`click: {selector: a, button: right, offset: "3,4"}`:        `.click({ button: "right", position: { x: 3, y: 4 } })`,
		`type: "91234567000000 ${v}"`:                               "page.keyboard.type(`91234567000000 ${v}`)",
		"type: \"`\\\\$${v}\\n\\u2028${v}\"":                        "type(`\\`\\\\\\${v}\\n\\u{2028}${v}`)",
		`click: {role: link, name: Go}`:                             `await page.getByRole("link", { name: "Go", exact: true }).click();`,
		`press: ctrl+up`:                                            `page.keyboard.press("Control+ArrowUp")`,
		`press: mod+A`:                                              `page.keyboard.press("ControlOrMeta+a")`,
		`fill: {selector: a, secret_name: bank-pin}`:                `process.env.RECIPE_BANK_PIN ?? missing(`,
		`wait_for: {conditions: [a, {url: b}], timeout_ms: "${v}"}`: `allowTime(Number(v));` + "\n  await Promise.any([",
		`emulate: {reduced_motion: true}`:                           `await page.emulateMedia({ reducedMotion: "reduce" });`,
		`emulate: {forced_colors: false}`:                           `await page.emulateMedia({ forcedColors: "none" });`,
		`emulate: {locale: de-DE}`:                                  `test.use({ locale: "de-DE" });`,
		`{steps: [{get_element: a, as: b}], optional: true}`:        "let b;",
	} {
		if test, body := export(t, "", steps); !strings.Contains(body, want) || len(test.Gaps) > 0 {
			t.Errorf("%s is exported as\n%s\nwant %s", steps, body, want)
		}
	}
}

func TestSecretsStayOutOfTheTest(t *testing.T) {
	test, _ := export(t, "", `fill: {name: PIN, text: hunter22, secret: true}`)
	if strings.Contains(test.Source, "hunter22") || !strings.Contains(test.Source, "RECIPE_SECRET_OF_STEP_1") {
		t.Errorf("the secret is not taken from the environment:\n%s", test.Source)
	}
}

func TestAStepWithoutEquivalentIsNamedAndFails(t *testing.T) {
	for steps, want := range map[string]string{
		`ask: Check it`:                                  "step 1 (line 4), request_human_intervention",
		`{extract: article, optional: true}`:             "extract",
		`{optional: true, steps: [list_tabs, click: A]}`: "step 1.1",
		`extract: list`:                                  "give the selector",
		`dialog: true`:                                   "right after the step",
		`collect_all: {kind: table, one_page: true}`:     "its argument one_page",
		`click: {role: button, name: A, twin: true}`:     "identical one",
		`click: {name: A, button: "${v}"}`:               "it has a variable",
	} {
		test, body := export(t, "", steps)
		if len(test.Gaps) != 1 || !strings.Contains(test.Gaps[0], want) ||
			!strings.Contains(body, "\n  noEquivalent(") {
			t.Errorf("%s has the gaps %q, want one with %q in:\n%s", steps, test.Gaps, want, body)
		}
	}
}
