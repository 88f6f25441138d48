package e2e

import "testing"

// proxyEditor returns an editor that takes its input through a tiny textarea, and indents whatever is typed. The script
// selectAll runs at the key that selects all.
func proxyEditor(selectAll string) string {
	return `<div style="position:relative;border:1px solid;width:400px">
		<div style="cursor:text"><pre id=lines style="height:99px"></pre></div>
		<textarea id=keys aria-label=Code role=textbox aria-multiline=true aria-autocomplete=both
		style="position:absolute;top:9px;width:1px;height:1px;padding:0;border:0"></textarea></div><script>
		let text = "return old;", isSelected = false;
		const put = (added) => {
			lines.textContent = text = (isSelected ? "" : text) + added;
			keys.value = text.slice(-8);
			isSelected = false;
		};
		keys.onkeydown = (e) => {
			if (e.key == "a" && (e.ctrlKey || e.metaKey)) { e.preventDefault(); ` + selectAll + ` }
		};
		keys.oncopy = (e) => { e.preventDefault(); e.clipboardData.setData("text/plain", text) };
		keys.onpaste = (e) => { e.preventDefault(); put(e.clipboardData.getData("text/plain")) };
		keys.onbeforeinput = (e) => { e.preventDefault(); put((e.data ?? "").replaceAll("\n", "\n    ")) };
		put("")</script>`
}

func TestFillAnEditorBehindATextarea(t *testing.T) {
	const code = "if (a) {\n  b();\n}"
	u := newUser(t)
	u.open(proxyEditor("isSelected = true"))
	u.do("act fill @Code", code)
	u.equal(u.eval("text"), code)

	// This editor never selects anything, so each attempt would add the text again.
	u.open(proxyEditor(""))
	u.refused("VALUE_MISMATCH", "act fill @Code", code)
	u.equal(u.eval("text"), "return old;"+code)
}
