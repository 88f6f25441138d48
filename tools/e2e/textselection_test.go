package e2e

import "testing"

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
