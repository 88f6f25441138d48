package e2e

import (
	"testing"

	"github.com/kballard/go-shellquote"
)

// logsPresses makes a page log the id of each element that is clicked or edited.
const logsPresses = `<script>for (const type of ["click", "change"]) addEventListener(type, (event) => {
	const el = event.target.closest("[id]");
	if (el?.localName === "a" || el?.type === "submit" && el.form) event.preventDefault();
	const isField = el?.matches("select,input:not([type=submit])");
	if (el && isField === (type === "change")) log(el.id);
});</script>`

// refusedAtOnce is refused for a step that is not to wait for its target.
func (u *user) refusedAtOnce(code, step string) string {
	u.Helper()
	words, err := shellquote.Split(step)
	u.must(err)
	return u.refused(code, "act "+words[0]+" --wait-ms 0", words[1:]...)
}

func TestANameMeansTheControlThatTakesTheAction(t *testing.T) {
	u := newUser(t)
	u.write("a.txt", "a")
	u.open(logsPresses + `<nav><a id=docs href=/docs>Docs</a> <a id=issues href=/i>Issues <b>3</b></a>
		<a href=/c>Closed issues</a> <a href=/login>Sign in</a> <a href=/t>Title</a> <a href=/f>Avatar</a></nav>
		<form><label>Username: <input id=user></label><label>E-mail * <input id=email></label>
		<label>Notes: <input id=notes></label><label>Confirm email <input></label><button id=submit>Sign in</button></form>
		<div><input aria-label=Search><button id=search>Search</button></div>
		<button disabled>Export</button><button id=export>Export</button>
		<div><p>Avatar</p><input id=file type=file hidden><button>Browse</button></div>
		<select aria-label="Available tags" id=available><option>a<option>gift</select>
		<select aria-label="Chosen tags"><option>b</select>
		<footer><a href=/docs>Docs</a> <a href=#>More</a> <a href=#>More</a></footer>`)
	u.refused("AMBIGUOUS", "act click --name 'Sign in'")
	u.refused("AMBIGUOUS", "act click --name More")
	u.do("act batch", "fill --name Username ada", "fill --name Email a@b.c", "fill --name Note x",
		"click --name 'Sign in'",
		"click --name Docs", "click --name Issues", "click --name Search", "click --name Export",
		"upload --name Avatar a.txt", "select --name Tags gift")
	u.logged("user; email; notes; submit; docs; issues; search; export; file; available")
}

func TestANameMeansWhatTheLastStepRevealed(t *testing.T) {
	u := newUser(t)
	u.open(logsPresses + `<div><button>Save</button></div><button onclick="$('panel').hidden = false">Edit</button>
		<div id=panel hidden><input aria-label=Note id=note><button id=inner>Save</button></div>
		<table><tr><td>Tea<td><input aria-label=Amount><td><button>Delete</button></table>
		<button onclick="document.querySelector('tbody').insertAdjacentHTML('beforeend',
			'<tr><td>Pot<td><input id=added aria-label=Amount><td><button>Delete</button>')">Add row</button>
		<div><div>Ann <button>Remove</button></div></div>
		<button onclick="this.previousElementSibling.insertAdjacentHTML('beforeend',
			'<div>Bob <button>Remove</button></div>')">Add person</button>
		<button onclick="$('ask').showModal()">Archive</button>
		<dialog id=ask><button id=confirm>Archive project</button></dialog>`)
	u.do("act click --name Edit")
	u.do("act fill --name Note x")
	u.do("act click --name Save")
	u.do("act click --name 'Add row'")
	u.has(u.refused("AMBIGUOUS", "act click --name Delete"), `in "Tea`, `in "Pot`)
	u.do("act batch", "fill --name Amount 2", "click --name 'Add person'")
	u.refused("AMBIGUOUS", "act click --name Remove")
	u.do("act batch", "click --name Archive", "click --name Archive")
	u.logged("note; inner; added; confirm")
	u.has(u.do("browser call act", `{"name": "Edit", "optional": true, "wait_ms": 0}`), "skipped")
}

func TestWithinTakesWhatNamesAPlace(t *testing.T) {
	u := newUser(t)
	u.open(logsPresses + `<div><section><header><h2>Billing</h2></header><p>Nothing to change</p></section>
		<section><header><h2>Shipping</h2></header><button id=shipping>Save</button></section></div>
		<fieldset><legend>Contact</legend><button id=contact>Save</button></fieldset>
		<div><p>Hide the sidebar</p><button>Save</button></div><aside><button id=sidebar>Save</button></aside>
		<table aria-label=Lines><tr><td><input value=Sencha><td><button id=sencha>Save</button>
		<tr><td><input value=Teapot><td><button>Save</button></table>
		<iframe title=Preview srcdoc="<button onclick=parent.logFrame()>Save</button>"></iframe>
		<script>window.logFrame = () => log("frame")</script>`)
	u.has(u.refusedAtOnce("NO_TARGET", "click --name Save --within Billing"), "Shipping", `in "Teapot"`)
	u.has(u.refused("AMBIGUOUS", "act click --name Save"), "in the complementary", `in the frame "Preview"`)
	for _, place := range []string{"Shipping", "Contact", "sidebar", "Sencha", "Preview"} {
		u.do("act click --name Save --within " + place)
	}
	u.logged("shipping; contact; sidebar; sencha; frame")
}

func TestADoubtfulNameStopsWithCandidates(t *testing.T) {
	u := newUser(t)
	u.open(logsPresses + `<h1 id=heading>Register</h1><button id=a>Sign in</button><button id=b>Sign up</button>
		<button id=c>Delete all</button><button id=d>Search help</button><button id=e>Find</button>
		<input id=f aria-label="Notes on delivery"><details><summary>Extras</summary><label>Notes <input></label></details>
		<button role=tab aria-controls=two>Advanced</button><div id=two hidden><button>Reset</button></div>
		<a href=/t>Title</a><input id=g name=title aria-label=Headline><button id=h>Skip tour now</button>`)
	for step, want := range map[string]string{
		"click --name 'Log in'": `button "Sign in"]`,
		"click --name Register": `button "Sign up"]`,
		"click --name Delete":   `button "Delete all"]`,
		"click --name Search":   `button "Find"]`,
		"click --name Reset":    `tab "Advanced"]`,
		"fill --name Notes x":   `button "Extras"]`,
		"fill --name Note x":    `button "Extras"]`,
	} {
		u.has(u.refusedAtOnce("NO_TARGET", step), want)
	}
	u.has(u.refused("NOT_EDITABLE", "act fill --name Title x"), `textbox "Headline"]`)
	u.has(u.do("browser call act", `{"name": "Skip tour", "optional": true, "wait_ms": 0}`), "skipped")
	u.logged("")
}

func TestAnUploadWithoutATargetTakesTheOnlyOfferedInput(t *testing.T) {
	u := newUser(t)
	u.write("a.txt", "a")
	u.open(
		logsPresses + `<div><input id=shown type=file hidden><button onclick="$('more').hidden = false">More</button></div>
		<div id=more hidden><input type=file aria-label=Photo></div>
		<dialog id=ask aria-label=Import><input id=inner type=file></dialog>`,
	)
	u.do("act batch", "upload a.txt", "click --name More")
	u.has(u.refused("AMBIGUOUS", "act upload a.txt"), "Photo")
	u.eval("document.getElementById('ask').showModal()")
	u.do("act upload a.txt")
	u.logged("shown; inner")
}

func TestAGuessedPlaceDoesNotOverruleTheControlThatWasRevealed(t *testing.T) {
	u := newUser(t)
	u.open(logsPresses + `<button onclick="$('panel').hidden = false">Send…</button>
		<div id=panel hidden><header><button>Send</button></header>
		<section><h2>Ready</h2><button id=when>Send: tomorrow</button></section>
		<section><h2>Ann</h2><button id=ann>Send to Ann</button></section></div>`)
	u.do("act click --name Send")
	u.has(u.refusedAtOnce("NO_TARGET", "click --name Send --within Ready"), `button "Send"]`)
	u.do("act click --name Send --within Ann")
	u.logged("ann")
}
