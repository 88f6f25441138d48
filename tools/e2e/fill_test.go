package e2e

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"gateway/libs/catalog"

	"gateway/bridge/browsertest"
)

func TestFill(t *testing.T) {
	type testCase struct{ page, text, want string }
	field := func(attributes string) string { return `<input id=f aria-label=Field ` + attributes + `>` }
	each(t, map[string]testCase{
		"punctuation, by keys": {field(`value=old onkeydown="0"`), `a.b-c_D@"x" <é> 😀`, `a.b-c_D@"x" <é> 😀`},
		"a leading dash":       {field(`type=number value=3`), "-5.25", "-5.25"},
		"emptied":              {field(`value=old`), "", ""},
		"a mask made of keys": {
			page: field(`onbeforeinput="return false" onkeydown="if (event.key.length == 1) this.value = ` +
				`(this.value.replace('-', '') + event.key).replace(/^(..)(?=.)/, '$1-'); return false"`),
			text: "1234",
			want: "12-34",
		},
		"a mask that moves the caret late": {
			page: field(`onkeydown="0" oninput="this.value = this.value.replace(/\D/g, '').replace(/(\d{4})(?=\d)/g, ` +
				`'$1 '); this.setSelectionRange(0, 0); setTimeout(() => this.setSelectionRange(99, 99))"`),
			text: "424212345678",
			want: "4242 1234 5678",
		},
		"a mask with a prefix": {
			page: field(`oninput="this.value = '+1 ' + this.value.replace(/^\+1 /, '')"`),
			text: "2025550134",
			want: "+1 2025550134",
		},
		"separators over maxlength": {
			page: field(`maxlength=6 onkeypress="return /\d/.test(event.key)"`),
			text: "12-34-56",
			want: "123456",
		},
		"only a paste is taken": {
			page: field(`onbeforeinput="return false" onpaste="this.value = event.clipboardData.getData('text'); ` +
				`return false"`),
			text: "abc",
			want: "abc",
		},
		"read-only until focused": {field(`readonly onfocus="this.readOnly = false"`), "ada", "ada"},
		"under its floating label": {
			page: `<input id=f>` +
				`<label for=f style="position:absolute;left:0;top:0;width:300px;height:50px">Field</label>`,
			text: "ada",
			want: "ada",
		},
		"a dummy for the real one": {
			page: `<input aria-label=Field onfocus="$('f').hidden = false; $('f').focus()">` +
				`<input id=f hidden style="position:fixed;inset:0;width:100%;height:90px">`,
			text: "tea",
			want: "tea",
		},
		"thousands grouped by points": {
			page: field(`oninput="this.value = Number(this.value.replace(/\D/g, '')).toLocaleString('de')"`),
			text: "1250",
			want: "1.250",
		},
		"a month": {field(`type=month`), "2031-03", "2031-03"},
		"lines and tabs, where Enter sends": {
			page: `<textarea id=f aria-label=Field
				onkeydown="if (event.key == 'Enter') this.value = 'sent'"></textarea>`,
			text: "a\r\n\tb\n",
			want: "a\n\tb\n",
		},
	}, func(u *user, c testCase) {
		u.open(c.page)
		done := decode[catalog.Acted](u, "act fill @Field", c.text)
		if !done.OK || done.Value == nil || *done.Value != c.want {
			u.Errorf("the answer is %+v", done)
		}
		u.equal(u.eval(`$("f").value + "|"`), c.want+"|")
	})
}

// decimalsMask makes a field take its digits as a number with fixed decimals.
func decimalsMask(decimals int) string {
	return fmt.Sprintf(`oninput="this.value = (this.value.replace(/\D/g, '') / 1e%d).toFixed(%[1]d)"`, decimals)
}

// A fill fails if the field does not end up with the text.
func TestFillNeverClaimsWhatDidNotHappen(t *testing.T) {
	type testCase struct{ code, attributes, text, valueLeft string }
	each(t, map[string]testCase{
		"every edit is blocked": {"TYPE_NO_EFFECT", `value=old onbeforeinput="return false"`, "new", "old"},
		"the page puts it back": {
			code:       "TYPE_NO_EFFECT",
			attributes: `value=old oninput="requestAnimationFrame(() => this.value = 'old')"`,
			text:       "new",
			valueLeft:  "old",
		},
		"too long":               {"VALUE_MISMATCH", `value=old maxlength=4`, "toolong", "old"},
		"a line break":           {"VALUE_MISMATCH", `value=old`, "a\nb", "old"},
		"the page cuts it short": {"VALUE_MISMATCH", `oninput="this.value = this.value.slice(0, 3)"`, "abcdef", "abc"},
		"the comma is dropped": {
			"VALUE_MISMATCH",
			`oninput="this.value = this.value.replace(',', '')"`,
			"1,99",
			"199",
		},
		"a mask for cents": {"VALUE_MISMATCH", decimalsMask(2), "250", "2.50"},
		"a mask for grams": {"VALUE_MISMATCH", decimalsMask(3), "1250", "1.250"},
		"an apostrophe is dropped": {
			code:       "VALUE_MISMATCH",
			attributes: `oninput="this.value = this.value.replace(/\W/g, '')"`,
			text:       "O'Brien",
			valueLeft:  "OBrien",
		},
		"the point is dropped": {
			"VALUE_MISMATCH",
			`oninput="this.value = this.value.replace('.', '')"`,
			"12.5",
			"125",
		},
		"letters in a number":      {"TYPE_NO_EFFECT", `type=number`, "abc", ""},
		"an ambiguous date":        {"VALUE_MISMATCH", `type=date value=2030-01-01`, "03/04/2031", "2030-01-01"},
		"a date out of range":      {"VALUE_MISMATCH", `type=date max=2030-01-01`, "2031-01-01", ""},
		"between a range's steps":  {"VALUE_MISMATCH", `type=range step=10 value=20`, "35", "20"},
		"no text field":            {"NOT_EDITABLE", `type=checkbox`, "x", "on"},
		"the focus is sent away":   {"NO_EFFECT", `onfocus="$('other').focus()"`, "abc", ""},
		"the focus leaves mid-way": {"NO_EFFECT", `onkeydown="0" oninput="$('other').focus()"`, "abc", "a"},
	}, func(u *user, c testCase) {
		u.open(`<input id=f aria-label=Field ` + c.attributes + `><p><input id=other aria-label=Other>`)
		u.refused(c.code, "act fill @Field", c.text)
		u.equal(u.eval(`$("f").value + "|" + $("other").value`), c.valueLeft+"|")
	})
}

// A code is spread over a row of one- or two-digit boxes.
func TestFillSplitCodes(t *testing.T) {
	type testCase struct{ attributes, want string }
	const boxes = `<input aria-label=Code %><input %><input %>`
	each(t, map[string]testCase{
		"that never move the focus": {`maxlength=1`, "1,2,3,4,5,6"},
		"that move it late": {
			attributes: `maxlength=1 oninput="setTimeout(() => boxes[boxes.indexOf(this) + 1]?.focus())"`,
			want:       "1,2,3,4,5,6",
		},
		"that work by keydown": {
			attributes: `style="width:30px;height:30px" onkeydown="if (/\d/.test(event.key)) { this.value = ` +
				`event.key; boxes[boxes.indexOf(this) + 1]?.focus(); } return false"`,
			want: "1,2,3,4,5,6",
		},
		"of two digits": {`maxlength=2 value=99`, "12,34,56,99,99,99"},
	}, func(u *user, c testCase) {
		group := strings.ReplaceAll(boxes, "%", c.attributes)
		u.open(`<div><span>` + group + `</span> - <span>` + strings.Replace(group, "aria-label=Code", "", 1) +
			`</span></div><script>const boxes = [...document.querySelectorAll("input")]</script>`)
		u.do("act fill @Code 123-456")
		u.equal(u.eval(`boxes.map((box) => box.value).join()`), c.want)
		u.refused("VALUE_MISMATCH", "act fill @Code 1234567890123")
	})
}

func TestRefillingACodeSendsNoMixOfOldAndNew(t *testing.T) {
	u := newUser(t)
	u.open(`<form oninput="const code = [...this].map((box) => box.value).join(''); if (code.length == 3) log(code)">` +
		`<input aria-label=Code maxlength=1><input maxlength=1><input maxlength=1></form>`)
	u.do("act batch 'fill 1 111' 'fill 1 222'")
	u.logged("111; 222")
}

func TestTypeAndPress(t *testing.T) {
	u := newUser(t)
	u.open(`<input type=email aria-label=Mail value=ada onkeydown="log(event.key, event.code, event.keyCode)">` +
		`<div contenteditable aria-label=Note><p>One</div><button>Next</button>`)
	u.has(u.do("act type @Mail ."), `value="ada."`)
	u.has(u.do("act type X"), `value="ada.X"`)
	u.has(u.do("act press Tab"), `the focus is on [#2 textbox "Note"]`)
	u.logged(". Period 190; X KeyX 88; Tab Tab 9")
	u.has(u.do("act type @Note ' two'"), `value="One two"`)
	u.do("act press @Mail ControlOrMeta+A")
	u.has(u.do("act press backspace"), `~ [#1 textbox "Mail"]`)
	u.has(u.refused("BAD_REQUEST", "act press Entre"), "did you mean Enter")
}

func TestFillRichEditorsAndSliders(t *testing.T) {
	u := newUser(t)
	u.open(`<div id=e contenteditable aria-label=Post><h1>Old</h1><ul><li>text</ul></div>
		<iframe id=f srcdoc="<body contenteditable aria-label=Framed>Old"></iframe>
		<div role=slider tabindex=0 aria-label=Volume aria-valuenow=4
		onkeydown="this.ariaValueNow = +this.ariaValueNow + ({ArrowRight: 2, ArrowLeft: -2}[event.key] ?? 0)">o</div>`)
	u.has(u.do("act fill @Post", "First <b>\nSecond"), `value="First <b>\nSecond"`)
	u.has(u.do("act fill @Framed New"), `value="New"`)
	u.has(u.do("act fill @Volume 10"), `value="10"`)
	u.refused("VALUE_MISMATCH", "act fill @Volume 3")
}

func TestFillCodeEditors(t *testing.T) {
	_, err := os.Stat(nodeModules)
	browsertest.Need(t, "npm ci", err)
	const monaco = `import * as monaco from "monaco-editor";
		self.MonacoEnvironment = {getWorker: () => new Worker("data:,")};
		const editor = monaco.editor.create($("e"), {value: "old\n  text", language: "python", ariaLabel: "Code",
		editContext: EDIT_CONTEXT}); self.text = () => editor.getValue();`
	each(t, map[string]string{
		"Monaco":                 strings.Replace(monaco, "EDIT_CONTEXT", "true", 1),
		"Monaco with a textarea": strings.Replace(monaco, "EDIT_CONTEXT", "false", 1),
		"CodeMirror": `import {EditorView, basicSetup} from "codemirror";
			import {python} from "@codemirror/lang-python";
			const view = new EditorView({doc: "old\n  text", parent: $("e"),
			extensions: [basicSetup, python(), EditorView.contentAttributes.of({"aria-label": "Code"})]});
			self.text = () => view.state.doc.toString();`,
	}, func(u *user, source string) {
		folder := u.TempDir()
		built := api.Build(api.BuildOptions{
			Stdin:    &api.StdinOptions{Contents: source, ResolveDir: nodeModules},
			Bundle:   true,
			Write:    true,
			Outfile:  folder + "/editor.js",
			Loader:   map[string]api.Loader{".ttf": api.LoaderDataURL},
			LogLevel: api.LogLevelError,
		})
		if len(built.Errors) > 0 {
			u.FailNow()
		}
		u.site.Mux.Handle("/", http.FileServer(http.Dir(folder)))
		// On a loaded machine the editor's script may keep the page busy for longer than "open" waits.
		u.try("browser open", u.site.Page(prelude+`<link rel=stylesheet href=editor.css>`+
			`<div id=e style="height:200px"></div><script src=editor.js></script>`))
		u.do("observe wait --role textbox --name Code --timeout 2m")
		u.has(u.view(), `textbox "Code" value="old\n  text"`)
		long := strings.Repeat("def f(x):\n    if x:\n        return [\"a\", (1,\n\treturn {\n\n", 80)
		for _, text := range []string{long, "print((1", ""} {
			u.do("act fill @Code", text)
			u.equal(u.eval(`text() + "|"`), text+"|")
		}
	})
}

func TestFillForm(t *testing.T) {
	u := newUser(t)
	u.open(`<form onsubmit="log(new URLSearchParams(new FormData(this))); return false"><input type=checkbox name=z
		onchange="$('a').hidden = false"><input id=a name=a hidden>
		<select name=s><option>S<option value=m>M</select><input type=radio name=r value=1>` +
		`<input type=radio name=r value=2><input name=n type=number><button>Send</button></form>`)
	u.refused("BAD_REQUEST", "browser call fill_form", `{"fields": {"[name=z]": true, "[[": 1}}`)
	result := decode[struct{ Result catalog.FormFilled }](u,
		"browser call fill_form", `{"fields": {"[name=z]": true, "#a": "Ada", "select": "M", "[name=r][value='2']": `+
			`true, "[name=n]": 7}, "submit_selector": "button"}`).Result
	if !result.Success || result.FieldsFilled != 5 || !result.Submitted {
		t.Errorf("the result is %+v", result)
	}
	u.logged("z=on&a=Ada&s=m&r=2&n=7")
}

// A batch does not wait after a field that has no listeners, so it must detect every way of listening.
func TestAStepWaitsForWhoeverListens(t *testing.T) {
	const wipe = `() => setTimeout(() => $("b").value = "")`
	each(t, map[string]string{
		"the field":                   `$("b").oninput = ` + wipe,
		"its form":                    `$("f").addEventListener("input", ` + wipe + `, true)`,
		"the document":                `document.onkeyup = ` + wipe,
		"the window":                  `addEventListener("keyup", ` + wipe + `)`,
		"one added by a step":         `$("a").oninput = () => $("b").oninput = ` + wipe,
		"one added by the focus":      `$("b").onfocus = () => $("b").oninput = ` + wipe,
		"one added by the last focus": `$("a").onblur = () => $("b").oninput = ` + wipe,
	}, func(u *user, script string) {
		u.open(`<form id=f><input id=a aria-label=A><input id=b aria-label=B><input id=c aria-label=C></form><script>` +
			script + `</script>`)
		got := u.try("act batch", "fill "+u.mark("A")+" 1", "fill "+u.mark("B")+" 2", "fill "+u.mark("C")+" 3")
		// Another way of entering the text may get past the listener.
		if got.status == 0 {
			u.equal(u.eval(`$("b").value`), "2")
		} else {
			u.has(got.stderr, "step 2 of 3")
			u.equal(u.eval(`$("c").value`), "")
		}
	})
}
