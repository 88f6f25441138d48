package e2e

import (
	"os"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"gateway/bridge/browsertest"
)

func TestSelectText(t *testing.T) {
	u := newUser(t)
	u.open(
		`<input id=title aria-label=Title value="one two one"><input id=mail type=email aria-label=Mail value=ada@old.test>
		<input type=password aria-label=Password value=hunter2>
		<div id=body contenteditable aria-label=Body><p>Dear <b>old</b>&nbsp;friend,</p><p>hello there</p></div>`,
	)
	u.has(u.refused("AMBIGUOUS", "act select-text --name Title one"), "2 times")
	u.refused("NO_TARGET", "act select-text --name Title three")
	u.refused("NOT_EDITABLE", "act select-text --name Password hunt")
	u.do("act batch",
		"select-text --name Title one --occurrence 2", "type three", "select-text 'two '", "press Backspace",
		"select-text --name Mail old", "type new",
		"select-text --name Body 'old friend'", "type Ada", "select-text hello", "press ControlOrMeta+i")
	u.equal(u.eval(`[title.value, mail.value, body.textContent, body.querySelector("i").textContent].join("|")
		.replaceAll("\u00a0", " ")`), "one three|ada@new.test|Dear Ada,hello there|hello")
}

// A code editor renders only a screenful, and keeps a selection of its own.
func TestSelectTextInACodeEditor(t *testing.T) {
	_, err := os.Stat(nodeModules)
	browsertest.Need(t, "npm ci", err)
	const source = `import {EditorView, minimalSetup} from "codemirror";
		self.view = new EditorView({doc: "a line\n".repeat(200) + "f(é, old)\nend", parent: document.body,
		extensions: [minimalSetup, EditorView.contentAttributes.of({"aria-label": "Code"})]});`
	built := api.Build(
		api.BuildOptions{Stdin: &api.StdinOptions{Contents: source, ResolveDir: nodeModules}, Bundle: true},
	)
	if len(built.Errors) > 0 {
		t.Fatal(built.Errors)
	}
	u := newUser(t)
	u.serveScript("/editor.js", string(built.OutputFiles[0].Contents))
	u.open(`<style>.cm-editor { height: 200px }</style><body><script src=editor.js></script>`)
	u.has(u.refused("AMBIGUOUS", "act select-text --name Code line"), "200 times")
	u.do("act batch", "select-text --name Code 'old)\ne'", "type 'new) e'")
	u.equal(u.eval("view.state.doc.toString().slice(-20)"), "a line\nf(é, new) end")
}
