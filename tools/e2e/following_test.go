package e2e

import "testing"

// blockEditor makes each line an element of its own. Like real block editors, it replaces a block when a Markdown marker
// is typed, moves the focus only a moment after Enter, and splits pasted lines into blocks.
const blockEditor = `<main><div id=doc></div></main><script>
	function block(tag, text) {
		const el = Object.assign(document.createElement(tag), {contentEditable: true, role: "textbox", ariaLabel: tag});
		el.textContent = text;
		el.style.minHeight = "20px";
		return el;
	}
	const blocks = () => [...doc.children].map((el) => el.localName + ":" + el.textContent.replace(/\s/g, " ")).join();
	doc.append(block("p", ""));
	doc.onkeydown = (e) => {
		if (e.key != "Enter") return;
		e.preventDefault();
		e.target.blur();
		setTimeout(() => doc.appendChild(block("p", "")).focus(), 150);
	};
	doc.oninput = ({target}) => {
		if (/^##\s$/.test(target.textContent)) {
			const heading = block("h2", "");
			target.replaceWith(heading);
			requestAnimationFrame(() => heading.focus());
		}
		if (/^>\s$/.test(target.textContent)) target.textContent = "";
	};
	doc.onpaste = (e) => {
		e.preventDefault();
		const lines = e.clipboardData.getData("text/plain").split("\n").filter((line) => line != "dropped");
		e.target.replaceWith(...lines.map((line) => line[0] == "#" ? block("h2", line.slice(3)) : block("p", line)));
		doc.lastChild.focus();
	};</script>`

func TestTypingFollowsTheFocusInABlockEditor(t *testing.T) {
	u := newUser(t)
	u.open(blockEditor)
	reply := u.do("act batch", "click --role textbox", "type One", "press Enter", "type '## Two words'", "press Enter",
		"type --keys '## Three'", "press Enter", "type '- as it is'", "press Enter", "type 'Five\n## Six'")
	u.has(reply, "which has formatted the text")
	u.equal(u.eval("blocks()"), "p:One,h2:Two words,h2:Three,p:- as it is,p:Five,h2:Six")

	// Text that the editor has lost is no formatting.
	u.do("act press Enter")
	u.refused("VALUE_MISMATCH", "act type", "> quoted")
	u.do("act press Enter")
	u.refused("VALUE_MISMATCH", "act type", "kept\ndropped")
}

func TestTextThatBecomesChipsHasBeenTaken(t *testing.T) {
	u := newUser(t)
	u.open(`<div><div><span id=chips></span><input aria-label=Tags onkeydown="if (event.key == ',') {
		event.preventDefault();
		if (this.value != 'banned') chips.appendChild(document.createElement('b')).textContent = this.value;
		this.value = '' }"></div></div>`)
	u.has(u.do("act fill --name Tags red,"), `has added "red" to its list`)
	u.has(u.do("act type green,blue"), `has added "green" to its list, and still holds "blue"`)
	u.equal(u.eval("chips.innerHTML"), "<b>red</b><b>green</b>")
	u.refused("VALUE_MISMATCH", "act fill --name Tags banned,pink,grey")
}

// Each calendar closes in one way only, and lies over the button below its field.
func TestAFieldsPopupMakesWayForTheNextTarget(t *testing.T) {
	u := newUser(t)
	u.open(`<style>section { position: relative; height: 110px } button { display: block; margin-top: 20px }
		[hidden] { display: none } aside { position: absolute; top: 24px; width: 200px; height: 70px; background: tan }
		</style><script>
		for (const way of ["blur", "press", "escape", "never"]) {
			const section = document.documentElement.appendChild(document.createElement("section"));
			section.innerHTML = "<input aria-label=" + way + "><aside hidden><a href=#today>Today</a></aside>" +
				"<button onclick='log(this.textContent)'>after-" + way + "</button>";
			const [field, calendar] = section.children;
			const close = (event) => { calendar.hidden ||= event == way };
			field.oninput = () => calendar.hidden = false;
			field.onblur = () => close("blur");
			field.onkeydown = (e) => close(e.key.toLowerCase());
			addEventListener("mousedown", (e) => calendar.contains(e.target) || close("press"));
			addEventListener("DOMContentLoaded", () => document.body.append(section));
		}</script><body>`)
	for _, way := range []string{"blur", "press", "escape"} {
		u.do("act batch", "fill --name "+way+" 2031-03-14", "click --name after-"+way)
	}
	u.logged("after-blur; after-press; after-escape")
	u.has(u.do("act batch", "fill --name never 2031-03-14", "click --name Today"), "clicked")
}

// The press selects the card and shows its details, whether or not the drag then does anything.
func TestWhatAPressChangesIsNoEffectOfADrag(t *testing.T) {
	u := newUser(t)
	u.open(`<p id=card style="user-select:none">Card</p><p id=wall>Wall</p><p id=bin>Bin</p><p id=details></p><script>
		card.onpointerdown = () => { card.className = "selected pressed"; details.textContent += "Details " };
		onpointerup = (e) => { card.className = "selected"; if (e.target == bin) bin.textContent = "Bin: 1" };
		</script>`)
	u.refused("NO_EFFECT", "act drag --selector #card --to-selector #wall")
	u.has(u.do("act drag --selector #card --to-selector #bin"), "Bin: 1")
}

func TestPortsAreNamedByTheirNodeAndSide(t *testing.T) {
	u := newUser(t)
	view := u.open(
		`<style>i { position: absolute; width: 10px; height: 10px; background: red; cursor: crosshair }</style>
		<svg width=400 height=120><g cursor=move transform="translate(20,20)"><rect onmousedown=0 width=100 height=60 />
		<text x=10 y=25 fill=white pointer-events=none>Switch</text>
		<rect onmousedown="window.from = 'second'" x=95 y=35 width=10 height=10 />
		<rect onmousedown=0 x=95 y=15 width=10 height=10 /><rect onmousedown=0 x=-5 y=25 width=10 height=10 /></g></svg>
		<div style="position:relative; cursor:grab; width:100px; height:40px; margin:20px">Sink<i onmousedown=0
		onmouseup="log(from, 'sink'); this.after('!')" style="left:45px; top:-5px"></i></div>`,
	)
	u.has(view, `"Switch (left)"`, `"Switch (right 1)"`, `"Sink (top)"`)
	u.do("act drag --name 'Switch (right 2)' --to-name 'Sink (top)'")
	u.logged("second sink")
}

func TestFillChoosesInADropdownThatTakesNoText(t *testing.T) {
	u := newUser(t)
	u.open(
		`<div id=box role=combobox aria-label=Size aria-controls=list tabindex=0 onclick="list.hidden = false">Any</div>
		<div id=list role=listbox hidden onclick="box.textContent = event.target.textContent; this.hidden = true">
		<div role=option>Small</div><div role=option>Large</div></div>`,
	)
	u.has(u.do("act fill --name Size Large"), `selected "Large"`)
	u.equal(u.eval("box.textContent"), "Large")
}
