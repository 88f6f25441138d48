package e2e

import (
	"testing"
)

func TestClickLandsOnItsTarget(t *testing.T) {
	const button = `<button onclick="log('hit')">Go</button>`
	const wrong = ` onclick="log('wrong')"`
	each(t, map[string]string{
		"a card with a button in its middle": `<div role=link aria-label=Go
			onclick="log('hit')" style="display:grid;place-items:center;height:200px">` +
			`<button onclick="event.stopPropagation();log('wrong')">Buy</button></div>`,
		"taller than the screen": `<button onclick="log('hit')" style="height:3000px">Go</button>`,
		"half covered": `<button onclick="log('hit')" style="width:200px">Go</button>` +
			`<div style="position:absolute;top:0;left:0;width:150px;height:60px"` + wrong + `></div>`,
		"under a tall sticky bar": `<div style="position:fixed;top:0;height:600px;width:100%"` + wrong +
			`>Bar</div><p style="height:2000px"></p>` + button + `<p style="height:2000px">`,
		"far to the right in a scroller": `<div style="overflow:auto;width:200px">` +
			`<div style="width:3000px;text-align:right">` + button + `</div></div>`,
		"pulsing for ever": `<style>button{animation:p .4s infinite alternate}@keyframes p{to{transform:scale(1.2)}}` +
			`</style>` + button,
		"moved by a script": `<div id=m style="position:absolute">` + button + `</div><script>let x = 0;
			(function step() {
			$("m").style.top = x + "px"; if ((x += 6) < 500) requestAnimationFrame(step); })()</script>`,
		"covered for a moment": button + `<div id=veil style="position:fixed;inset:0"` + wrong +
			`></div><script>setTimeout(() => $("veil").remove(), 900)</script>`,
		"shifted by the press": `<p id=gap></p>` +
			`<button onmousedown="$('gap').style.height='90px'" onclick="log('hit')">Go</button>`,
		"shifted by the pointer's arrival": `<button id=other hidden` + wrong + ` style="width:100%;` +
			`height:90px">Ad</button><button onmouseenter="$('other').hidden=false" onclick="log('hit')">Go</button>`,
		"shown only on hover": `<style>li button{opacity:0}li:hover button{opacity:1}</style><ul><li>Row ` + button +
			`</ul>`,
		"a link around floats": `<a href="javascript:log('hit')"><span style="float:left">Go</span></a>`,
		"in an SVG": `<svg width=200 height=200><path role=button aria-label=Go d="M0 0H200V30H30V200H0Z"
			onclick="log('hit')"/></svg>`,
	}, func(u *user, page string) {
		u.open(page)
		u.do("act click @Go")
		u.logged("hit")
	})
}

func TestClickThroughFrames(t *testing.T) {
	each(t, map[string]string{
		"rotated": `<iframe src="{{OTHER}}/inner"
			style="rotate:100deg;margin:150px;padding:20px;border:9px solid"></iframe>`,
		"in a skewed parent": `<div style="transform:skewX(20deg) scale(1.4,.7);margin:150px">` +
			`<iframe src="/inner"></iframe></div>`,
		"zoomed":   `<iframe src="{{OTHER}}/inner" style="zoom:1.7;margin:40px"></iframe>`,
		"far down": `<iframe src="{{OTHER}}/inner" style="margin:3000px 0" height=60></iframe>`,
		"in a closed root": `<div><template shadowrootmode=closed>` +
			`<iframe src="{{OTHER}}/inner"></iframe></template></div>`,
		"written by script": `<iframe id=f></iframe><script>fetch("/inner").then(r => r.text()).then(t => {
			$("f").contentDocument.write(t); $("f").contentDocument.close(); })</script>`,
	}, func(u *user, page string) {
		u.site.Serve("/inner", `<body onclick="document.body.append('Pressed ' + event.target.textContent)">`+
			`<button>A</button><button>B</button><br><button>C</button><button>Go</button><br><button>E</button>`)
		u.open(page)
		u.has(u.do("act click @Go"), "Pressed Go")
	})
}

func TestARefusedClickTouchesNothing(t *testing.T) {
	type testCase struct{ code, page, script string }
	const veil = `<div style="position:fixed;inset:0">Sign up now</div>`
	each(t, map[string]testCase{
		"covered": {code: "COVERED", page: `<p style="height:2000px"></p><button>Go</button>` + veil},
		"its frame is covered": {
			code: "COVERED",
			page: `<iframe srcdoc="<button onclick='parent.log(1)'>Go</button>"></iframe>` + veil,
		},
		"behind a modal": {
			code: "COVERED",
			page: `<button>Go</button><dialog id=d>Wait</dialog><script>$("d").showModal()</script>`,
		},
		"covered on approach": {
			code: "COVERED",
			page: `<button onmouseenter="$('v').hidden=false">Go</button>` +
				`<div id=v hidden style="position:fixed;inset:0"></div>`,
		},
		"disabled":         {code: "DISABLED", page: `<button disabled>Go</button>`},
		"disabled by ARIA": {code: "DISABLED", page: `<div role=button aria-disabled=true>Go</div>`},
		"hidden since":     {"NOT_VISIBLE", `<button id=b>Go</button>`, `$("b").hidden = true`},
		"never still": {
			code: "MOVING",
			page: `<button id=b style="position:absolute">Go</button>`,
			script: `let x = 0; const move = () => $("b").style.left = (x += 7) % 900 + "px"; setInterval(move, 5); ` +
				`(function each() { move(); requestAnimationFrame(each) })()`,
		},
	}, func(u *user, c testCase) {
		u.open(c.page + `<script>for (const type of ["pointerdown", "mouseup", "click"]) addEventListener(type,
			() => log(type), true)</script>`)
		mark := u.mark("Go")
		u.eval(c.script + ";0")
		u.refused(c.code, "act click", mark)
		u.logged("")
		u.equal(u.eval("scrollY"), "0")
	})
}

func TestButtonsModifiersAndTargets(t *testing.T) {
	u := newUser(t)
	u.open(`<div style="position:absolute;left:100px;top:100px;width:50px;height:50px" role=button id=b>Go</div>` +
		`<p id=plain>Plain words<input aria-label=Field onfocus="log('focus')">
		<script>for (const type of ["click", "auxclick", "contextmenu", "dblclick"])
		addEventListener(type, (e) => {
			e.preventDefault(); log(type, e.target.id, e.button, +e.shiftKey, +e.ctrlKey, e.isTrusted); })</script>`)
	cases := map[string]string{
		"click @Go --modifiers Shift,Control":  "click b 0 1 1 true",
		"click --selector '#b' --button right": "contextmenu b 2 0 0 true; auxclick b 2 0 0 true",
		"click --name go --button middle":      "auxclick b 1 0 0 true",
		"dblclick 120,120":                     "click b 0 0 0 true; click b 0 0 0 true; dblclick b 0 0 0 true",
		"click --name 'Plain words'":           "click plain 0 0 0 true",
		"focus --role textbox":                 "focus",
		"click @Go --dry-run":                  "",
	}
	for line, want := range cases {
		u.eval("logs.length = 0")
		u.do("act " + line)
		u.logged(want)
	}
	u.refused("NO_TARGET", "act click 5000,10")
}

func TestAmbiguousTargets(t *testing.T) {
	u := newUser(t)
	u.open(`<h2>Home</h2><button onclick="log('home')">Edit</button><h2>Work</h2><button ` +
		`onclick="log('work')">Edit</button><button onclick="log('all')">Edit all</button><button hidden>Edit</button>`)
	u.has(u.refused("AMBIGUOUS", "act click --name Edit"),
		`[#1 button "Edit"] in "Home"`, `[#2 button "Edit"] in "Work"`)
	u.refused("AMBIGUOUS", "act click --selector button")
	u.refused("NO_TARGET", "act click --name Edi")
	u.logged("")
	u.do("act click --name Edit --within Home")
	u.do("act click --name Edit --nth 2")
	u.do(`observe wait --condition '{"selector": "button", "text": "all"}'`)
	u.do("act click --selector button")
	u.logged("home; work; all")
}

func TestCheck(t *testing.T) {
	u := newUser(t)
	u.open(`<input type=checkbox id=t hidden>` +
		`<label for=t><a href=# onclick="log('link')">Terms and conditions</a> ok</label>
		<p><div role=switch aria-checked=false onclick="setTimeout(() => this.ariaChecked = true, 200)">Dark</div>
		<p><label><input type=checkbox onclick="return false">Stuck</label>` +
		`<label><input type=radio checked>Only</label><button>Plain</button>
		<label><input type=checkbox id=m checked>Mixed</label><script>$("m").indeterminate = true</script>`)
	u.has(u.do("act check '@Terms and conditions ok'"), " checked]")
	u.has(u.do("act check '@Terms and conditions ok'"), "already checked")
	u.has(u.do("act check @Dark"), `"Dark" checked]`)
	u.has(u.do("act check @Mixed"), `"Mixed" checked]`)
	u.refused("NO_EFFECT", "act check @Stuck")
	u.refused("NOT_EDITABLE", "act uncheck @Only")
	u.refused("NOT_EDITABLE", "act check @Plain")
	u.logged("")
}

func TestDrag(t *testing.T) {
	u := newUser(t)
	u.open(`<div draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>` +
		`<div style="cursor:grab">Glued</div>
		<section aria-label=Wall style="height:50px">Wall</section>
		<div style="margin-top:2000px;height:50px" ondragover="event.preventDefault()"
			ondrop="event.preventDefault(); log(event.dataTransfer.getData('text')); this.append(': 1')">Bin</div>`)
	u.refused("NO_EFFECT", "act drag @Card @Wall")
	u.refused("NO_EFFECT", "act drag @Glued @Wall")
	u.do("act drag @Card @Bin")
	u.logged("card")

	u.open(`<canvas width=300 height=200 style="position:absolute;left:0;top:0" onpointerdown="log(event.x, event.y)"
		onpointerup="log(event.x, event.y)"></canvas>`)
	u.do("act drag 10,20 200,150")
	u.logged("10 20; 200 150")
}

func TestDragOntoAnItemOfASortableList(t *testing.T) {
	u := newUser(t)
	u.open(`<div id=card draggable=true>Card</div><div id=item style="height:40px;position:absolute;` +
		`top:100px">Item</div><div style="margin-top:200px" ondragover="return false" ondrop="return false">Locked</div>
		<script>$("item").ondrop = () => false; $("item").ondragover = (e) => {
			if (e.offsetY != 20) $("item")[e.offsetY < 20 ? "before" : "after"]($("card")); return false; }</script>`)
	u.refused("NO_EFFECT", "act drag @Card @Locked")
	u.has(u.do("act drag @Card @Item"), "dragged")
	u.equal(u.eval(`$("item").nextElementSibling.id`), "card")
}

func TestUpload(t *testing.T) {
	const read = `<script>const read = async (files) => { for (const f of files) log(f.name, await f.text());
		document.body.append("Read"); }</script>`
	each(t, map[string]string{
		"a label": `<input type=file multiple id=f hidden onchange="read(this.files)"><label for=f>Attach</label>`,
		"an input made on the spot": `<button onclick="Object.assign(document.createElement('input'),
			{type: 'file', multiple: true, onchange() { read(this.files) }}).click()">Attach</button>`,
		"a drop zone": `<div ondragover="event.preventDefault()"
			ondrop="event.preventDefault(); read(event.dataTransfer.files)">Attach files here</div>`,
	}, func(u *user, page string) {
		u.write("a.txt", "one")
		u.write("b ü.txt", "two")
		u.open(page + read)
		u.do("act upload @Attach a.txt 'b ü.txt' --await-text Read")
		u.logged("a.txt one; b ü.txt two")
	})
}

func TestUploadRefusals(t *testing.T) {
	u := newUser(t)
	u.write("a.txt", "one")
	u.open(`<input type=file aria-label=One><button>Idle</button><form action=/elsewhere><button>Send</button></form>` +
		`<input type=file id=h hidden onchange="log(this.files[0].name)">`)
	u.has(u.refused("BAD_REQUEST", "act upload @One absent.txt"), "absent.txt")
	u.refused("BAD_REQUEST", "act upload @One .")
	u.refused("VALUE_MISMATCH", "act upload @One a.txt a.txt")
	u.refused("NO_EFFECT", "act upload @Idle a.txt")
	u.refused("NOT_EDITABLE", "act upload @Send a.txt")
	u.has(u.do("act click @One"), "file chooser")
	u.do("act upload --selector '#h' a.txt")
	u.logged("a.txt")
}

func TestScroll(t *testing.T) {
	u := newUser(t)
	u.open(`<div aria-label=Feed role=region id=feed style="height:100px;overflow:auto">` +
		`<p style="height:500px;margin:0"><button>Top</button></p><p style="height:100px;margin:0">Last post</div>
		<p style="margin-top:3000px">Footer`)
	u.equal(u.do("act scroll @Top down 200"),
		"scrolled [#1 region \"Feed\"] down 200 px, to 200 of 500\n~ [#1 region \"Feed\" more=above,below]")
	u.has(u.do("act scroll @Feed bottom"), "down 300 px, to the bottom", "+ Last post")
	u.has(u.do("act scroll @Feed down"), "did not move: it is at the bottom")
	u.equal(u.eval("scrollY"), "0")
	u.has(u.do("act scroll bottom"), "scrolled the page down", "+ Footer")
	u.has(u.do("act scroll right"), "does not scroll right")

	u.site.Serve("/inner", `<p style="height:2000px">Framed`)
	u.open(`<body style="margin:0;overflow:hidden"><nav style="float:left;width:100px;height:100vh;overflow:auto">` +
		`<p style="height:2000px">Side</nav>
		<iframe src="{{OTHER}}/inner" style="width:900px;height:700px"></iframe>`)
	u.has(u.do("act scroll down 150"), "scrolled the frame down 150 px")

	u.open(`<div id=w style="height:60px;overflow:hidden"><div id=rows style="height:200px">Row 0</div></div>` +
		`<script>$("w").onwheel = (e) => $("rows").textContent = "Row " + e.deltaY</script>`)
	u.has(u.do("act scroll 5 down 120"), "Row 120")
}
