package e2e

import (
	"fmt"
	"testing"
)

func TestAMarkIsRefusedOnceItMeansSomethingElse(t *testing.T) {
	const rename = `$("x").textContent = `
	each(t, map[string][2]string{
		"its name changes": {`<button id=x>Go</button>`, rename + `"Stop"`},
		"its row is reused": {
			`<table><tr><td id=x>Ada<td><button>Go</button><tr><td>Bob<td><button>Go</button></table>`,
			rename + `"Cy"`,
		},
		"rows differ by a number": {
			`<ul><li>Invoice <b id=x>301</b> <button>Go</button><li>Invoice <b>302</b> <button>Go</button></ul>`,
			rename + `"303"`,
		},
		"rows differ by a time": {
			`<ul><li><span id=x>09:00</span> <button>Go</button><li><span>10:00</span> <button>Go</button></ul>`,
			rename + `"11:00"`,
		},
		"ranks stay, people move": {
			`<table><tr><td>1<td id=x>Ada<td><button>Go</button><tr><td>2<td>Bob<td><button>Go</button></table>`,
			rename + `"Cy"`,
		},
		"its card is reused": {
			`<div class=c><span id=x>Lamp</span><div><button>Go</button></div></div><div class=c><span>Rug</span><div><button>Go</button></div></div>`,
			rename + `"Desk"`,
		},
		"a lone card is reused": {
			`<div class="user-card"><b id=x>Ada</b> <button>Go</button></div>`,
			rename + `"Bob"`,
		},
		"its heading changes": {
			`<header><h1 id=x>Invoice 301</h1></header><main><h2>Actions</h2><button>Go</button></main>`,
			rename + `"Invoice 302"`,
		},
		"its dialog asks anew": {
			`<div role=dialog><h2>Sure?</h2><p>Delete <b id=x>a.txt</b></p><button>Go</button></div>`,
			rename + `"b.txt"`,
		},
		"a state comes first": {
			`<table><tr><td>Active<td id=x>Ada<td><button>Go</button><tr><td>Paused<td>Bob<td><button>Go</button></table>`,
			rename + `"Cy"`,
		},
		"a kind comes first": {
			`<table id=x><tr><td>Admin<td>Ada<td><button>Go</button><tr><td>Guest<td>Bob<td><button>Go</button></table>`,
			`$("x").innerHTML = $("x").innerHTML.replace("Ada", "Cy")`,
		},
		"a label comes first": {
			`<div class=card><p>Customer: <b id=x>Ada</b></p><button>Go</button></div>`,
			rename + `"Bob"`,
		},
		"its chip is reused": {
			`<div role=button><span id=x>Niger</span><i role=img aria-label=Go onclick=0>x</i></div>`,
			rename + `"India"`,
		},
		"it is moved to another row": {
			`<ul><li>Ada <button id=x>Go</button><li id=y>Bob</ul>`, `$("y").append($("x"))`,
		},
		"two replace it": {
			`<p id=x><button>Go</button></p>`,
			`$("x").innerHTML = "<button>Go</button><button>Go</button>"`,
		},
		"its twin is left": {
			`<ul id=x><li>Tea <button>Go</button><li>Tea <button>Go</button></ul>`,
			`$("x").innerHTML = "<li>Tea <button>Go</button>"`,
		},
		"it is rebuilt at another URL": {
			`<p id=x><button>Go</button></p>`,
			`history.pushState(0, "", "?2"); $("x").innerHTML = "<button>Go</button>"`,
		},
	}, func(u *user, c [2]string) {
		u.open(c[0] + `<script>onclick = () => log("clicked")</script>`)
		old := u.mark("Go")
		u.eval(c[1])
		u.refused("STALE_REF", "act click", old)
		u.lacks(u.view(), "[#"+old+" ")
		u.refused("STALE_REF", "act click", old)
		u.logged("")
	})
}

func TestAMarkOutlivesWhatIsNotMeaning(t *testing.T) {
	const rows = `<table id=t><tr><td>Ada<td id=x>%s<td><button onclick="log('ada')">Go</button><tr id=other><td>Bob<td>1<td><button>Go</button></table>`
	const one = `<button onclick="log('ada')">Go</button>`
	each(t, map[string][2]string{
		"a neighbour goes":     {fmt.Sprintf(rows, "1"), `$("other").remove()`},
		"a count in a heading": {`<h1 id=x>Inbox (3)</h1>` + one, `$("x").textContent = "Inbox (2)"`},
		"an error in a dialog": {
			`<div role=dialog><h2 id=x>Sign in</h2><input>` + one + `</div>`,
			`$("x").after("Wrong password")`,
		},
		"the last card left": {
			`<div class=c><b>Lamp</b>` + one + `</div><div class=c id=x><b>Rug</b><button>Go</button></div>`,
			`$("x").remove()`,
		},
	}, func(u *user, c [2]string) {
		u.open(c[0])
		old := u.mark("Go")
		u.eval(c[1])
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

func TestAHintThatHoveringAddsIsNoNewMeaning(t *testing.T) {
	u := newUser(t)
	u.open(
		`<style>.lit::after{content:" Press to select"}</style><div role=option onmouseover="this.className = 'lit'" onclick="log('picked')">India</div>`,
	)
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
