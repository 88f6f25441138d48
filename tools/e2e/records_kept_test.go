package e2e

import (
	"strings"
	"testing"
)

func TestAMarkOutlivesChangesThatKeepItsRecord(t *testing.T) {
	const form = `<label>Name <input id=a></label><label>Password <input id=b></label>`
	const addItem = `const li = document.createElement("li"); li.textContent = "Event " + "abcdefghij"[n % 10];`
	const events = `<ul id=feed><li>One<li>Two<li>Three</ul>`
	each(t, map[string]recordCase{
		"another row's amount": {page: payments(birchRow), script: `set("y", "$1.00")`},
		"another row goes":     {page: payments(birchRow), script: `other.remove()`},
		"a badge comes":        {page: payments(birchRow), script: `x.insertAdjacentHTML("beforeend", "<b>new</b>")`},
		"a total over the rows": {
			page:   `<h2 id=h>2 payments, $67.00</h2><p id=p>Checked by Ada</p>` + payments(birchRow),
			script: `set("h", "3 payments, $90.00"); set("p", "Checked by Bob")`,
		},
		"a clock in the row": {page: payments(birchRow), script: `tick((n) => set("time", "09:15:0" + n))`},
		"a clock's first tick": {
			page:   payments(`<td>Birch<td id=x>09:15:00<td>$1`),
			script: `tick((n) => set("x", "09:15:" + (10 + n)), 1)`,
		},
		"an age":       {page: payments(`<td>Birch<td id=x>2 min ago<td>$1`), script: `set("x", "3 min ago")`},
		"a live price": {page: payments(birchRow), script: `tick((n) => set("x", "$12." + (10 + n)))`},
		"a live price, redrawn": {
			page:   payments(birchRow),
			script: `tick((n) => t.innerHTML = t.innerHTML.replace(/12\.\d+/, "12." + (10 + n)))`,
		},
		"a status that rotates": {
			page:   payments(`<td>Birch<td>09:15<td id=x>Idle`),
			script: `tick((n) => set("x", ["Busy", "Away", "Full"][n % 3]))`,
		},
		"a countdown in the pane": {
			page:   claim(`<p id=x>Expires in 59 s</p>`),
			script: `tick((n) => set("x", "Expires in " + (59 - n) + " s"))`,
		},
		"a meter that changes its unit": {
			page:   claim(`<p id=x>997 MB</p>`),
			script: `tick((n) => set("x", n < 3 ? 997 + n + " MB" : "1.0" + n + " GB"))`,
		},
		"a countdown in its name": {
			page:   `<button id=x onclick="go()">Go (30 s)</button>`,
			script: `tick((n) => set("x", "Go (" + (30 - n) + " s)"))`,
		},
		"a clock on the page": {
			page:   `<p id=x>12:00:00</p>` + goButton,
			script: `tick((n) => set("x", "12:00:" + (10 + n)))`,
		},
		"a feed in the pane": {
			page:   claim(events),
			script: `tick((n) => { ` + addItem + ` feed.prepend(li); feed.lastChild.remove(); })`,
		},
		"a feed that is redrawn": {
			page: claim(events),
			script: `tick((n) => { ` + addItem +
				` feed.innerHTML = li.outerHTML + feed.children[0].outerHTML + feed.children[1].outerHTML; })`,
		},
		"a feed after a lone button": {
			page:   `<h1>Events</h1>` + goButton + events,
			script: `tick((n) => { ` + addItem + ` feed.prepend(li); feed.lastChild.remove(); })`,
		},
		"a status line in the pane": {page: claim(`<p role=status id=x>Saved</p>`), script: `set("x", "Offline")`},
		"a box beside the pane": {
			page:   `<div style="border:1px solid"><b>News</b><p id=x>Rain</p></div>` + claim(""),
			script: `set("x", "Sun")`,
		},
		"text beside a form": {
			page: `<h1>Sign up</h1><p id=x>Ada has joined</p><form onsubmit="return false">` + form + goButton +
				`</form>`,
			script: `set("x", "Bob has joined")`,
		},
		"a side bar": {
			page:   `<h1>Report</h1>` + goButton + `<aside id=x>Tip: save often</aside>`,
			script: `set("x", "Tip: rest")`,
		},
		"the site's own menu": {
			page:   `<nav>` + goButton + `</nav><main><h1 id=x>Home</h1><p>Hello</p></main>`,
			script: `set("x", "About")`,
		},
		"rows under a toolbar": {
			page: `<div role=toolbar>` + goButton + `</div>` + strings.ReplaceAll(payments(birchRow),
				"Go<", "Refund<"),
			script: `set("x", "$840.00")`,
		},

		"a draft that gains a picture": {
			page: `<form onsubmit="return false"><h2>Edit</h2><textarea id=x aria-label=Text>The route:</textarea>` +
				goButton + `</form>`,
			script: `x.value += " map.png"`,
		},

		"a quantity and its total": {
			page: payments(`<td>Tea<td>` +
				`<input aria-label=Quantity value=1 oninput="set('x', '$' + this.value * 12 + '.00')"><td id=x>$12.00`),
			steps: []string{"fill --name Quantity 30"},
		},
		"a total in another pane": {
			page:  `<input aria-label=Quantity oninput="set('sum', this.value * 38 + '.00 EUR')">` + claim(""),
			steps: []string{"fill --name Quantity 3"},
		},
		"a cell that is edited": {
			page: payments(`<td id=x ondblclick="edit()">Birch<td>09:15<td>$12.00`) + `<script>function edit() {
				x.innerHTML = "<input>"; x.firstChild.focus();
				x.firstChild.onkeydown = (e) => { if (e.key == "Enter") set("x", e.target.value); }; }</script>`,
			steps: []string{"dblclick --name Birch", "type Alder", "press Enter"},
		},
		"a cell that is edited in a dialog": {
			page: payments(`<td id=x>Birch<td><button onclick="d.showModal()">Rename</button><td>$12.00`) + `<dialog ` +
				`id=d><input id=n aria-label=Name><button onclick="set('x', n.value); d.close()">OK</button></dialog>`,
			steps: []string{"click --name Rename", "fill --name Name Alder", "click --name OK"},
		},
		"a stepper": {
			page: payments(`<td>Tea<td><button>Less</button><span id=n>1</span><button onclick="set('n',
				+n.textContent + 1); set('x', '$' + n.textContent * 12 + '.00')">More</button><td id=x>$12.00`),
			steps: []string{"click --name More", "click --name More"},
		},
		"a state that the caller sets": {
			page:  payments(`<td>Birch<td id=x>Open<td><button onclick="set('x', 'Shipped')">Ship</button>`),
			steps: []string{"click --name Ship"},
		},
		"a hint that becomes an error": {
			page: `<form onsubmit="set('x', 'That is too short'); return false"><h2>Sign up</h2>` + form +
				`<p id=x>Twelve letters</p>` + goButton + `</form>`,
			steps: []string{"click MARK"},
		},
		"a heading that repeats a field": {
			page: `<section><h2 id=x>Untitled</h2><input aria-label=Title oninput="set('x', this.value)">` +
				`<input aria-label=Body>` + goButton + `</section>`,
			steps: []string{"fill --name Title Spring"},
		},
		"a switch and its state": {
			page: `<section><h2>Alerts</h2><p><span>Mail</span><span id=x>Off</span>
				<button role=switch aria-label=Mail aria-checked=false
				onclick="this.ariaChecked = true; set('x', 'On')"></button></p>` + goButton + `</section>`,
			steps: []string{"check --name Mail"},
		},
		"the state of a draft": {
			page: `<div><b>Plan</b><span id=x>Saved</span>` + goButton +
				`</div><textarea aria-label=Body oninput="set('x', 'Not saved')"></textarea>`,
			steps: []string{"fill --name Body More"},
		},
		"a size that the caller picks": {
			page: `<section><h2>Shirt</h2><p>Size: <b id=x>S</b></p><button onclick="set('x', 'XL')">XL</button><p>` +
				goButton + `</section>`,
			steps: []string{"click --name XL"},
		},
		"a count that sets another pane's total": {
			page: `<p>Mug <button onclick="set('n', 2); set('sum', '76.00 EUR')">More</button> ` +
				`<span id=n>1</span></p>` + claim(""),
			steps: []string{"click --name More"},
		},
		"the caller goes to another part of the site": {
			page: `<header>` + goButton +
				`<button onclick="set('x', 'About us')">About</button></header><main><h1 id=x>Home</h1></main>`,
			steps: []string{"click --name About"},
		},
		"a coupon": {
			page:  claim(`<input aria-label=Coupon><button onclick="set('sum', '30.00 EUR')">Apply</button>`),
			steps: []string{"fill --name Coupon TEN", "click --name Apply"},
		},
		"a meter and a counter": {
			page: `<form onsubmit="return false" oninput="set('x', 'Strong'); set('n', a.value.length + ' of 20')">` +
				`<h2>Sign up</h2><p id=n>0 of 20</p>` + form + `<p id=x>Weak</p>` + goButton + `</form>`,
			steps: []string{"fill --name Name Ada", "fill --name Password secret"},
		},
		"a field that fills another": {
			page: `<form onsubmit="return false">` + form + goButton +
				`</form><script>b.value = "old"; a.oninput = () => b.value = "new"</script>`,
			steps: []string{"fill --name Name Ada"},
		},
		"one error after another": {
			page: `<form onsubmit="set('x', x.textContent ? 'Account locked' : 'Wrong password'); return false">` +
				`<h2>Sign in</h2><p id=x></p>` + form + goButton + `</form>`,
			steps: []string{"click MARK", "click MARK"},
		},
		"the results of a search": {
			page: `<input aria-label=Query>` + goButton +
				`<p id=what>Tea</p><p id=sum>Milk</p><script>onclick = () => { ` + swapClaim + ` }</script>`,
			steps: []string{"click MARK"},
		},
		"a counter": {
			page: `<p id=x>Clicked 0 times</p>` + goButton +
				`<script>let n = 0; onclick = () => set("x", "Clicked " + ++n + " times")</script>`,
			steps: []string{"click MARK", "click MARK"},
		},
		"a pager": {
			page: `<div><button>Back</button><span id=x>March</span>` + goButton + `</div>
				<script>const months = ["April", "May", "June"]; onclick = () => set("x", months.shift())</script>`,
			steps: []string{"click MARK", "click MARK"},
		},
		"tabs with no role": {
			page: `<div><button id=a class=on onclick="go()">Go</button>` +
				`<button id=b onclick='a.className = ""; b.className = "on"; ` + swapClaim + `'>Other</button></div>
				<div><p id=what>Taxi</p><p id=sum>Details</p></div>`,
			steps: []string{"click --name Other"},
		},
		"a row that the caller selects": {
			page: `<div role=toolbar>` + goButton +
				`</div><table><tr><th><th>File<tr><td><input id=a type=checkbox checked><td>a.txt
				<tr><td><input type=checkbox aria-label=Second onclick="a.checked = false"><td>b.txt</table>`,
			steps: []string{"check --name Second"},
		},
	}, func(u *user, c recordCase) {
		batch := c.prepare(u)
		u.do("act batch", batch...)
		u.logged(strings.Join(append(c.ownClicks(), "go"), "; "))
	})
}
