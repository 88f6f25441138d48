package e2e

import (
	"encoding/base64"
	"strings"
	"testing"
)

// cascadePage has one rule on a line, so that a line number names the rule.
const cascadePage = `<link rel=stylesheet href="{{OTHER}}/built.css"><style>
@layer first, second;
@layer first { p { color: blue !important; top: 1px } }
@layer second { #layers { color: red !important; top: 2px } }
#layers { color: green !important }
:root { --ink: #123 }
body { --text: var(--ink); color: var(--text) }
.card { margin: 1px; margin-inline-start: 9px; width: 400px; max-width: 300px; height: 3foo; background: var(--no);
  @media (min-width: 1px) { padding: 1em }
  & b { font-weight: revert } }
section { container: box / inline-size } @container box (min-width: 1px) { i { opacity: 0.5 } }
x-a { padding: 1px !important; margin: 1px } x-a::part(p) { top: 1px; left: 1px !important }
@keyframes dim { from, to { opacity: 0.25 } } u { animation: dim 9s infinite; opacity: 1 }
label { left: 5px } s { display: none }
</style><x-a><template shadowrootmode=open><style>
:host { padding: 2px !important; margin: 2px }
q { left: 3px !important }</style><q part=p style="top: 2px">q</q></template></x-a>
<p id=layers>p</p><div class=card dir=rtl>card <b>b</b></div><section><i>i</i></section><u>u</u><s>s</s>
<label>Name <input></label><details open style="color: teal"><summary>more</summary><em>em</em></details>
<svg fill=red><rect width=9 height=9 /></svg><div id=host></div><iframe src="{{OTHER}}/frame"></iframe>
<script>
const style = document.createElement('style'); style.id = 'made'; document.head.append(style);
style.sheet.insertRule('em { margin: 1px 2px }');
host.attachShadow({mode: 'open'}).innerHTML = '<style>\nkbd { top: 1px }</style><kbd>k</kbd>';
</script>`

func TestStylesNameTheWinningRuleAndItsLine(t *testing.T) {
	u := newUser(t)
	sourceMap := `{"version":3,"sources":["src/theme.scss"],"sourcesContent":["\n\n  z-index: $top;"],"mappings":"EAEE"}`
	u.serveContent("/built.css", "text/css", "u{z-index:3}\n/*# sourceMappingURL=data:application/json;base64,"+
		base64.StdEncoding.EncodeToString([]byte(sourceMap))+" */")
	u.serveContent("/frame", "text/html", "<style>\nbutton { top: 7px }</style><button>Framed</button>")
	u.do("browser open", u.site.Page(cascadePage))
	u.repeatUntil("Framed", "observe")
	for words, want := range map[string][]string{
		"#layers color top": {
			"color: rgb(0, 0, 255) ← @layer first » p { color: blue !important } ", ":3:20\n  overrides @layer second",
			"top: 2px ← @layer second » #layers ", ":4:50",
		},
		".card": {
			"content 300x", "padding 16, border 0, margin 1 9 1 1, content-box",
			"width: 300px ← .card { width: 400px }", "margin-right: 9px ← .card { margin-inline-start: 9px }",
			"padding: 16px ← @media (min-width: 1px) » .card { padding: 1em }", ":9:29",
			"invalid, so ignored: .card { height: 3foo }", "--no is not set",
		},
		"b color,fontWeight": {
			"color: rgb(17, 34, 51) ← body { color: var(--text) }", ":7:28, inherited from body", "via :root { --ink: #123 }",
			".card » & b { font-weight: revert }", "via b { font-weight: bolder } (browser default)",
		},
		"i opacity top":      {"0.5 ← @container box (min-width: 1px) » i ", "top: auto ← no rule sets it"},
		"x-a padding margin": {"padding: 2px ← :host {", ":16:9", "margin: 1px ← x-a "},
		"q top left":         {"top: 1px ← x-a::part(p)", "overrides { top: 2px } (style attribute)", "left: 3px ← q {"},
		"u opacity z-index":  {"opacity: 0.25 ← (animation dim)", "z-index: 3 ← u ", "src/theme.scss:3:3"},
		"s display":          {"hidden\ndisplay: none ← s ", ":14:25"},
		"label left":         {"left: 5px ← label "},
		"em color margin":    {"(style attribute), inherited from details", `1px 2px ← em (a script's <style id="made">)`},
		"rect fill":          {"(HTML attribute), inherited from svg"},
		"kbd top":            {"top: 1px ← kbd (a script's <style>)"},
		"button top":         {"top: 7px ← button ", "/frame:2:10"},
	} {
		target, properties, _ := strings.Cut(words, " ")
		u.has(u.do("observe element", append([]string{target, "--styles"}, strings.Fields(properties)...)...), want...)
	}
	u.has(u.do("observe element --selector b --styles=--ink top"), "--ink: #123 ← :root ", "top: auto")
	u.has(u.do("browser call get_element", `{"selector": "b", "styles": []}`), "display")
	u.has(u.refused("BAD_REQUEST", "observe element b --styles colr"), `property "colr"`, "did you mean color?")
	u.has(u.refused("BAD_REQUEST", "observe element b --styles --ink"), "--styles=--ink")
}
