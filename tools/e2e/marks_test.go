package e2e

import (
	"fmt"
	"testing"
)

func TestAMarkIsRefusedOnceItMeansSomethingElse(t *testing.T) {
	type testCase struct{ page, change string }
	const rename = `$("x").textContent = `
	each(t, map[string]testCase{
		"its name changes": {`<button id=x>Go</button>`, rename + `"Stop"`},
		"its row is reused": {
			page:   `<table><tr><td id=x>Ada<td><button>Go</button><tr><td>Bob<td><button>Go</button></table>`,
			change: rename + `"Cy"`,
		},
		"rows differ by a number": {
			page: `<ul><li>Invoice <b id=x>301</b> <button>Go</button>` +
				`<li>Invoice <b>302</b> <button>Go</button></ul>`,
			change: rename + `"303"`,
		},
		"rows differ by a time": {
			page: `<ul><li><span id=x>09:00</span> <button>Go</button>` +
				`<li><span>10:00</span> <button>Go</button></ul>`,
			change: rename + `"11:00"`,
		},
		"ranks stay, people move": {
			page: `<table><tr><td>1<td id=x>Ada<td><button>Go</button>` +
				`<tr><td>2<td>Bob<td><button>Go</button></table>`,
			change: rename + `"Cy"`,
		},
		"its card is reused": {
			page: `<div class=c><span id=x>Lamp</span><div><button>Go</button></div></div>` +
				`<div class=c><span>Rug</span><div><button>Go</button></div></div>`,
			change: rename + `"Desk"`,
		},
		"a lone card is reused": {`<div class="user-card"><b id=x>Ada</b> <button>Go</button></div>`, rename + `"Bob"`},
		"its heading changes": {
			page:   `<header><h1 id=x>Invoice 301</h1></header><main><h2>Actions</h2><button>Go</button></main>`,
			change: rename + `"Invoice 302"`,
		},
		"its dialog asks anew": {
			page:   `<div role=dialog><h2>Sure?</h2><p>Delete <b id=x>a.txt</b></p><button>Go</button></div>`,
			change: rename + `"b.txt"`,
		},
		"a state comes first": {
			page: `<table><tr><td>Active<td id=x>Ada<td><button>Go</button>` +
				`<tr><td>Paused<td>Bob<td><button>Go</button></table>`,
			change: rename + `"Cy"`,
		},
		"a kind comes first": {
			page: `<table id=x><tr><td>Admin<td>Ada<td><button>Go</button>` +
				`<tr><td>Guest<td>Bob<td><button>Go</button></table>`,
			change: `$("x").innerHTML = $("x").innerHTML.replace("Ada", "Cy")`,
		},
		"a label comes first": {
			page:   `<div class=card><p>Customer: <b id=x>Ada</b></p><button>Go</button></div>`,
			change: rename + `"Bob"`,
		},
		"its chip is reused": {
			page:   `<div role=button><span id=x>Niger</span><i role=img aria-label=Go onclick=0>x</i></div>`,
			change: rename + `"India"`,
		},
		"it is moved to another row": {
			page:   `<ul><li>Ada <button id=x>Go</button><li id=y>Bob</ul>`,
			change: `$("y").append($("x"))`,
		},
		"two replace it": {
			page:   `<p id=x><button>Go</button></p>`,
			change: `$("x").innerHTML = "<button>Go</button><button>Go</button>"`,
		},
		"its twin is left": {
			page:   `<ul id=x><li>Tea <button>Go</button><li>Tea <button>Go</button></ul>`,
			change: `$("x").innerHTML = "<li>Tea <button>Go</button>"`,
		},
		"it is rebuilt at another URL": {
			page:   `<p id=x><button>Go</button></p>`,
			change: `history.pushState(0, "", "?2"); $("x").innerHTML = "<button>Go</button>"`,
		},
	}, func(u *user, c testCase) {
		u.open(c.page + `<script>onclick = () => log("clicked")</script>`)
		old := u.mark("Go")
		u.eval(c.change)
		u.refused("STALE_REF", "act click", old)
		u.lacks(u.view(), "[#"+old+" ")
		u.refused("STALE_REF", "act click", old)
		u.logged("")
	})
}

// A mark stays valid through changes that do not alter what its control does.
func TestAMarkOutlivesWhatIsNotMeaning(t *testing.T) {
	type testCase struct{ page, change string }
	const rows = `<table id=t><tr><td>Ada<td id=x>%s<td><button onclick="log('ada')">Go</button>` +
		`<tr id=other><td>Bob<td>1<td><button>Go</button></table>`
	const one = `<button onclick="log('ada')">Go</button>`
	each(t, map[string]testCase{
		"a neighbour goes":     {fmt.Sprintf(rows, "1"), `$("other").remove()`},
		"a count in a heading": {`<h1 id=x>Inbox (3)</h1>` + one, `$("x").textContent = "Inbox (2)"`},
		"an error in a dialog": {
			page:   `<div role=dialog><h2 id=x>Sign in</h2><input>` + one + `</div>`,
			change: `$("x").after("Wrong password")`,
		},
		"the last card left": {
			page:   `<div class=c><b>Lamp</b>` + one + `</div><div class=c id=x><b>Rug</b><button>Go</button></div>`,
			change: `$("x").remove()`,
		},
	}, func(u *user, c testCase) {
		u.open(c.page)
		old := u.mark("Go")
		u.eval(c.change)
		u.do("act click", old)
		u.logged("ada")
		u.equal(u.mark("Go"), old)
	})
}

func TestAStaleMarkNamesItsSuccessorAndStaysStale(t *testing.T) {
	u := newUser(t)
	u.open(`<button onclick="this.textContent = this.textContent == 'Follow' ? 'Unfollow' : 'Follow'">Follow</button>`)
	u.equal(u.do("act click 1"), "clicked [#1 button \"Follow\"]\n- [#1 button \"Follow\"]\n+ [#2 button \"Unfollow\"]")
	u.has(u.refused("STALE_REF", "act click 1"), `[#2 button "Unfollow"]`)
	u.has(u.do("act click 2"), `+ [#3 button "Follow"]`)
	u.refused("STALE_REF", "act click 1")
}

// Text that appears in a control on hover does not make its mark stale.
func TestAHintThatHoveringAddsIsNoNewMeaning(t *testing.T) {
	u := newUser(t)
	u.open(`<style>.lit::after{content:" Press to select"}</style>` +
		`<div role=option onmouseover="this.className = 'lit'" onclick="log('picked')">India</div>`)
	u.do("act click 1")
	u.logged("picked")
}

func TestNumbersAreNeverReused(t *testing.T) {
	u := newUser(t)
	url := u.site.Page(`<button>Go</button>`)
	u.has(u.do("browser open", url), "[#1 ")
	u.has(u.do("browser reload"), "[#2 ")
	u.has(u.do("browser open --new-tab", url), "[#3 ")
	u.has(u.refused("STALE_REF", "act click 1"), "page that has gone")
	u.has(u.try("act click 2").String(), "clicked [#2 ", "tab_1")
	u.has(u.refused("STALE_REF", "act click 4"), "no mark 4")
}
