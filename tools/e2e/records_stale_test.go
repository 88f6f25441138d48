package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// A mark is stale once its row, card or pane shows other data.
func TestAMarkIsRefusedOnAnotherRecord(t *testing.T) {
	days := ""
	for day := 12; day < 19; day++ {
		days += fmt.Sprintf(`<td><button onclick="go()">%d</button>`, day)
	}
	const weekdays = `<tr><th>Mo<th>Tu<th>We<th>Th<th>Fr<th>Sa<th>Su`
	const message = `<h2 id=what>Lunch?</h2><p id=sum>See you at noon</p>`
	each(t, map[string]recordCase{
		"a row's amount": {page: payments(birchRow), script: `set("x", "$840.00")`},
		"a row's time":   {page: payments(birchRow), script: `set("time", "10:42")`},
		"a row's date":   {page: payments(`<td>Birch<td id=x>14 March<td>$1`), script: `set("x", "15 March")`},
		"a row's status": {page: payments(`<td>Birch<td>09:15<td id=x>Draft`), script: `set("x", "Sent")`},
		"a rebuilt row's amount": {
			page:   payments(birchRow),
			script: `t.innerHTML = t.innerHTML.replace("12.00", "13.00")`,
		},
		"a row's far column": {
			page:   payments(birchRow + strings.Repeat(`<td>same`, 20) + `<td id=far>A`),
			script: `set("far", "B")`,
		},
		"values that change places": {
			page:   payments(`<td id=a>Ada<td id=b>Bob<td>$1`),
			script: `set("a", "Bob"); set("b", "Cy")`,
		},
		"a row that is emptied": {
			page:   `<ul><li><span id=x>Ada</span> ` + goButton + `<li>Bob <button>Go</button></ul>`,
			script: `set("x", "")`,
		},
		"an amount beside a clock": {
			page:   payments(birchRow),
			script: `tick((n) => set("time", "09:15:0" + n)).then(() => set("x", "$840.00"))`,
		},
		"a feed of one payee": {
			page: `<table id=t><tr><td>Birch<td>10:00:10<td>$10.00<td>` + goButton +
				`<tr><td>Birch<td>10:00:09<td>$9.00<td>` + goButton + `</table>`,
			script: `tick((n) => [...t.rows].forEach((row, i) => {
				row.cells[1].textContent = "10:00:" + (10 + n - i); ` +
				`row.cells[2].textContent = "$" + (10 + n - i) + ".00"; }))`,
		},
		"two tables side by side": {
			page: `<div style="display:flex"><table><tr><td id=x height=30>Ada<tr><td height=30>Bob</table>
				<table><tr><td height=30>` + goButton + `<tr><td height=30><button>Go</button></table></div>`,
			script: `set("x", "Cy")`,
		},
		"two columns of divs": {
			page: `<style>.c > div { height: 30px }</style>` +
				`<div style="display:flex"><div class=c><div id=x>Ada</div><div>Bob</div></div>
				<div class=c><div>` + goButton + `</div><div><button>Go</button></div></div></div>`,
			script: `set("x", "Cy")`,
		},
		"a CSS grid": {
			page: `<div style="display:grid;grid-template-columns:1fr 1fr 1fr"><span>Ada</span><span id=x>$1</span>` +
				goButton + `<span>Bob</span><span>$2</span><button>Go</button></div>`,
			script: `set("x", "$90")`,
		},
		"lines without rows": {
			page:   `<b id=x>Ada</b> ` + goButton + `<br><b>Bob</b> <button>Go</button>`,
			script: `set("x", "Cy")`,
		},
		"a row named by a button": {
			page: `<ul><li><button id=x>a.txt</button>` + goButton +
				`<li><button>b.txt</button><button>Go</button></ul>`,
			script: `set("x", "c.txt")`,
		},
		"a row named by a label": {
			page:   `<ul><li><label><input type=checkbox><span id=x>Milk</span></label>` + goButton + `</ul>`,
			script: `set("x", "Eggs")`,
		},
		"the title over a list": {
			page: `<div><div id=x style="font-weight:bold">Order of Ada</div><ul><li>Tea ` + goButton +
				`<li>Milk <button>Go</button></ul></div>`,
			script: `set("x", "Order of Bob")`,
		},
		"a pane's amount": {page: claim(""), script: `set("sum", "39.00 EUR")`},
		"a pane that is rebuilt": {
			page:   `<div id=p>` + claim("") + `</div>`,
			script: `p.innerHTML = p.innerHTML.replace("Taxi", "Sofa")`,
		},
		"a pane that is emptied": {page: claim(""), script: `set("what", ""); set("sum", "")`},
		"a pane that rotates": {
			page:   claim(""),
			script: `tick((n) => { set("what", "Item " + "abcdefghij"[n % 10]); set("sum", n + 38 + ".00 EUR"); })`,
		},
		"a pane that shows another part": {
			page:   claim(`<p id=a>Ada</p><p id=b hidden>Bob</p>`),
			script: `a.hidden = true; b.hidden = false`,
		},
		"a pane of fields": {
			page: `<div><label>Name <input id=a value=Ada></label><label>Town <input id=b value=Oslo></label>` +
				goButton + `</div>`,
			script: `a.value = "Bob"; b.value = "Rome"`,
		},
		"another draft": {
			page: `<form onsubmit="return false"><h2>Edit</h2><textarea id=x aria-label=Text>Note 1</textarea>` +
				goButton + `</form>`,
			script: `x.value = "Note 12"`,
		},
		"a pane's table": {
			page:   `<table><tr><th>Payee<td>Ada<tr><th>Amount<td id=x>38<tr><td colspan=2>` + goButton + `</table>`,
			script: `set("x", "4900")`,
		},
		"a page without panes": {
			page:   `<h1>Claims</h1><p id=what>Taxi</p><p id=sum>38 EUR</p>` + goButton,
			script: swapClaim,
		},
		"a dialog's amount": {
			page:   `<div role=dialog><h2>Pay</h2><p id=x>$12</p><input aria-label=Note>` + goButton + `</div>`,
			script: `set("x", "$840")`,
		},
		"a toolbar above": {
			page:   `<div role=toolbar>` + goButton + `</div><div>` + message + `<button>Reply</button></div>`,
			script: swapClaim,
		},
		"a bar with no role above": {
			page: `<h1>Mail</h1><div>` + goButton + `<button>Archive</button></div><article>` + message +
				`</article>`,
			script: swapClaim,
		},
		"a bar below": {
			page: `<main><section>` + message + `</section><div>` + goButton +
				`<button>Archive</button></div></main>`,
			script: swapClaim,
		},
		"a toolbar's selection": {
			page: `<div role=toolbar>` + goButton +
				`</div><table><tr><th><th>File<tr><td><input type=checkbox checked><td id=x>a.txt
				<tr><td><input type=checkbox><td>b.txt</table>`,
			script: `set("x", "c.txt")`,
		},
		"the selection under a bar": {
			page: `<div>` + goButton + `<span>1 selected</span></div>` +
				`<table><tr><td><input id=a type=checkbox checked><td>a.txt
				<tr><td><input id=b type=checkbox><td>b.txt</table>`,
			script: `b.checked = true`,
		},
		"a frame under a toolbar": {
			page:   `<div role=toolbar>` + goButton + `</div><iframe srcdoc="<h2>Lease</h2>"></iframe>`,
			script: `frames[0].document.querySelector("h2").textContent = "Loan"`,
		},
		"a question with the button's word": {
			page: `<div role=dialog><p>Go <b id=x>north</b>?</p><div><button>Stay</button>` + goButton +
				`</div></div>`,
			script: `set("x", "south")`,
		},
		"a chat's title": {
			page: `<nav><a href=/>Home</a></nav>` +
				`<div><b id=x>Ada</b><div role=log>Hello</div><input aria-label=Go></div>`,
			script: `set("x", "Bob")`,
		},
		"the page under a header": {
			page:   `<header>` + goButton + `</header><main><h1 id=x>Ticket A</h1></main>`,
			script: `set("x", "Ticket B")`,
		},
		"the breadcrumbs": {
			page:   `<nav aria-label=Breadcrumb>Shop / <b id=x>staging</b></nav>` + claim(""),
			script: `set("x", "production")`,
		},
		"a menu's row": {
			page: `<ul><li><span id=x>Ada</span><button aria-haspopup=menu aria-expanded=true>More</button>` +
				`<li>Bob<button aria-haspopup=menu>More</button></ul>
				<div role=menu><div role=menuitem onclick="go()">Go</div></div>`,
			script: `set("x", "Cy")`,
		},
		"a calendar's live caption": {
			page: `<div><div aria-live=polite id=x>March 2031</div><table role=grid><thead>` + weekdays +
				`<tbody><tr>` + days + `</table></div>`,
			script:  `set("x", "April 2031")`,
			control: "14",
		},
		"a calendar's year, in a button": {
			page: `<div><div><button>‹</button><button id=x>March 2031</button><button>›</button></div><table>` +
				weekdays + `<tr>` + days + `</table></div>`,
			script:  `set("x", "March 2032")`,
			control: "14",
		},
		"a calendar's month, in its table": {
			page:    `<table><thead><tr><th colspan=7 id=x>March</th>` + weekdays + `<tbody><tr>` + days + `</table>`,
			script:  `set("x", "April")`,
			control: "14",
		},
		"the day over time slots": {
			page: `<div><p id=x>Friday 14 March</p><ul><li>09:00 ` + goButton +
				`<li>10:00 <button>Go</button></ul></div>`,
			script: `set("x", "Friday 21 March")`,
		},
		"a link's address": {
			page:   `<a id=x href="/status?code=204&claim=1">Go</a>`,
			script: `x.search = "?code=204&claim=2"`,
		},

		"the caller turns the month": {
			page: `<div><div><button>‹</button><span id=x>March 2031</span>` +
				`<button onclick="set('x', 'April 2031')">Next</button></div>
				<table>` + weekdays + `<tr>` + days + `</table></div>`,
			steps:   []string{"click --name Next"},
			control: "14",
		},
		"the caller turns the year": {
			page: `<div>` +
				`<div><button onclick="set('x', '2032')">Next</button><span>March</span> <span id=x>2031</span></div>
				<table>` + weekdays + `<tr>` + days + `</table></div>`,
			steps:   []string{"click --name Next"},
			control: "14",
		},
		"the caller turns a month that is a select": {
			page: `<div><select id=x aria-label=Month><option>March<option>April</select><table>` + weekdays + `<tr>` +
				days + `</table>
				<button onclick="x.selectedIndex = 1">Next</button></div>`,
			steps:   []string{"click --name Next"},
			control: "14",
		},
		"the caller's press brings the next claim": {
			page:  claim("") + `<script>onclick = () => { ` + swapClaim + ` }</script>`,
			steps: []string{"click MARK"},
		},
		"the caller's press brings the next payment": {
			page:  payments(birchRow) + `<script>onclick = () => set("x", "$840.00")</script>`,
			steps: []string{"click MARK"},
		},
		"the caller's press moves the rows up": {
			page: `<table><tr><td>Admin<td id=x>Ada<td>` + goButton +
				`<tr id=y><td>Admin<td>Bob<td><button>Go</button></table>
				<script>onclick = () => { set("x", "Bob"); y.remove(); }</script>`,
			steps: []string{"click MARK"},
		},
		"the claim changes while the caller types": {
			page:  claim(`<input aria-label=Note oninput='` + swapClaim + `'>`),
			steps: []string{"fill --name Note fine"},
		},
		"the caller's filter reuses the row": {
			page: `<input aria-label=Filter oninput="set('x', this.value)"><ul><li><span id=x>Ada</span>` + goButton +
				`</ul>`,
			steps: []string{"fill --name Filter Bob"},
		},
	}, func(u *user, c recordCase) {
		batch := c.prepare(u)
		u.has(u.refused("STALE_REF", "act batch", batch...), "its element is now [#")
		u.logged(strings.Join(c.ownClicks(), "; "))
	})
}
