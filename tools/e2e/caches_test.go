package e2e

import (
	"strings"
	"testing"
)

func TestTheViewFollowsStylesThatChangeInPlace(t *testing.T) {
	// The page is large enough for elements to share their styles.
	page := `<style id=st>.a { padding: 1px } .other { display: none } @media all { .z { color: #111 } }
		.last { color: #222 }</style>
		<script>const rules = $("st").sheet.cssRules, adopted = new CSSStyleSheet();
		adopted.replaceSync("@media all { .a { padding: 0 } }");
		document.adoptedStyleSheets = [adopted]</script>` +
		strings.Repeat("<i></i>", 1200) +
		`<div><p>Shown line</p><p class=a>Old draft</p><p>Other line</p></div>`
	each(t, map[string]string{
		"a nested rule":      `rules[2].insertRule(".a { display: none }")`,
		"a declaration":      `rules[0].style.display = "none"`,
		"a selector":         `rules[1].selectorText = ".a"`,
		"a replaced rule":    `$("st").sheet.deleteRule(1); $("st").sheet.insertRule(".a { display: none }", 1)`,
		"an adopted sheet":   `adopted.cssRules[0].cssRules[0].style.visibility = "hidden"`,
		"a nested condition": `rules[0].insertRule("@media all { display: none }")`,
	}, func(u *user, edit string) {
		u.has(u.open(page), "Old draft")
		u.eval(edit)
		u.equal(u.view(), "Shown line\nOther line")
	})
}

func TestTheViewFollowsGeneratedTextThatChangesInPlace(t *testing.T) {
	u := newUser(t)
	u.open(`<style id=st>p::after { content: "" }</style><p>Teapot</p>`)
	u.eval(`$("st").sheet.cssRules[0].style.content = '" sold out"'`)
	u.equal(u.view(), "Teapot sold out")
}

// A closed shadow root that is attached after the first view appears in the next.
func TestAClosedRootThatComesLaterIsFound(t *testing.T) {
	each(t, map[string]string{
		"in a box of fixed size": `<div id=host style="height:80px"></div>`,
		"around content":         `<div id=host><p>Total</p></div>`,
	}, func(u *user, html string) {
		u.open(html)
		u.eval(`$("host").attachShadow({mode: "closed"}).innerHTML = "<slot></slot><p>Card declined</p>"`)
		u.has(u.view(), "Card declined")
	})
}

// Empty, sandboxed, failed and lazy frames do not keep a condition such as --gone from passing.
func TestFramesWithNothingToReadDoNotHoldUpAnAbsence(t *testing.T) {
	u := newUser(t)
	u.open(`<iframe></iframe><iframe sandbox srcdoc="<p>Quiet"></iframe><iframe src="/status?code=204"></iframe>
		<iframe src="http://absent.invalid/"></iframe>
		<p style="height:9000px"></p><iframe loading=lazy src="{{OTHER}}/status?code=200"></iframe>`)
	u.do("observe expect --gone .job --no-text Working")
}
