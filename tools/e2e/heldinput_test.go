package e2e

import "testing"

// logInput makes a page log each of the given events, with its target's id, and its key or pointer type.
func logInput(types string) string {
	return `<script>for (const type of "` + types + `".split(" ")) addEventListener(type, (e) => log(...[type,
		e.target.id, e.key, e.shiftKey && e.key != "Shift" && "+Shift", e.pointerType == "touch" && "touch",
	].filter(Boolean)))</script>`
}

// loggedAndCleared is logged, and then empties the log.
func (u *user) loggedAndCleared(want string) {
	u.Helper()
	u.equal(u.eval(`logs.splice(0).join("; ")`), want)
}

func TestHeldButton(t *testing.T) {
	u := newUser(t)
	u.open(logInput("mousedown mouseup click drop") + `<button id=a>A</button> <button id=b>B</button>
		<button id=erase onpointerdown="t = setTimeout(() => this.replaceWith('Erased'), 100)"
			onpointerup="clearTimeout(t)">Erase</button>
		<p id=card draggable=true>Card</p>
		<p id=bin ondragover="event.preventDefault()" ondrop="event.preventDefault()">Bin</p>`)
	u.has(u.do("act click --name Erase --hold 400ms"), "for 400 ms", "Erased")
	u.eval("logs.length = 0")

	u.has(u.try("act mousedown --name A").String(), "still held: the left button")
	u.lacks(u.try("act mouseup").String(), "still held")
	u.do("act batch 'mousedown --name A' 'mouseup --name B'")
	u.loggedAndCleared("mousedown a; mouseup a; click a; mousedown a; mouseup b; click")
	u.do("act batch 'mousedown --name Card' 'mousemove --name Bin' mouseup")
	u.has(u.eval(`logs.splice(0).join("; ")`), "mousedown card; drop bin")

	// A failure releases the button where it went down, without a click.
	failure := u.refused("BAD_REQUEST", "act batch 'mousedown --name A' 'mousemove --name B' 'click --name B'")
	u.has(failure, "while the left button is held", "released the left button")
	u.loggedAndCleared("mousedown a; mouseup a")
	u.refused("NO_EFFECT", "act mouseup")

	// What has come under the pointer meanwhile does not get that release.
	u.eval(`a.onmousedown = () => { b.style = "position:fixed; inset:0; width:300px; height:300px" }`)
	u.refused("BAD_REQUEST", "act batch 'mousedown --name A' 'click --name B'")
	u.loggedAndCleared("mousedown a; mouseup a")
}

func TestHeldKeys(t *testing.T) {
	u := newUser(t)
	u.open(logInput("keydown keyup click") + `<button id=a>A</button> <a href="?next">Next</a>`)
	u.has(u.try("act keydown Shift").String(), "still held: Shift")
	u.do("act batch 'click --name A' 'press x' 'keyup Shift' 'press x --hold 20ms'")
	u.loggedAndCleared("keydown Shift; click a +Shift; keydown a X +Shift; keyup a X +Shift; keyup a Shift; " +
		"keydown a x; keyup a x")

	// The release after a failure does not press the button.
	u.has(u.refused("STALE_REF", "act batch 'keydown Space' 'click 999'"), "released Space")
	u.loggedAndCleared("keydown a  ; keyup a  ")
	reply := u.try("act batch 'keydown x' 'click --name Next' 'keyup x'").String()
	u.has(reply, "released x", "the page was replaced", "x is not held")
}

// A press and a release in separate steps need the same confirmations as a click or a key press.
func TestHeldInputNeedsConfirmation(t *testing.T) {
	u := newHostOwner(t)
	u.configure("[confirm]\ncontrols = [\"pay\"]\n")
	u.open(logInput("mouseup submit") + `<form id=f onsubmit="return false" style="width:200px"><input aria-label=Sum>
		<button id=pay style="position:absolute; left:8px; top:8px; width:60px; height:40px">Pay</button></form>
		<p style="margin-top:60px"><button id=other>Other</button></p>`)
	u.askedConfirmation("act click --selector body --offset 5,5")
	u.askedConfirmation("act keydown --name Sum Enter")
	u.askedConfirmation("act keydown --name Pay Space")
	u.askedConfirmation("act batch 'mousedown --name Other' 'mousemove --name Pay' mouseup")
	u.has(u.refused("STALE_REF", "act mousemove 999"), "released the left button")
	u.loggedAndCleared("mouseup other")

	// One confirmation covers both halves of a click.
	u.do("browser confirm " + u.askedConfirmation("act mousedown --name Pay"))
	u.do("act batch 'mousedown --name Pay' mouseup")
	u.loggedAndCleared("mouseup pay; submit f")

	u.do("act mousedown --name Other")
	u.do("browser pause")
	u.do("browser resume")
	u.has(u.refused("NO_EFFECT", "act mouseup"), "because the person took the session")
	u.loggedAndCleared("mouseup other")
}

func TestTouchInput(t *testing.T) {
	u := newUser(t)
	u.open("")
	u.do(`browser call emulate '{"device": "iPhone X"}'`)
	u.open(
		logInput(
			"pointerdown touchstart touchend contextmenu click",
		) + `<meta name=viewport content="width=device-width">
		<button id=a>A</button>
		<p id=row ontouchstart="t = setTimeout(() => this.append(' menu'), 100)" ontouchend="clearTimeout(t)">Row</p>
		<p id=slides style="height:80px; touch-action:none" ontouchstart="x = event.touches[0].clientX"
			ontouchend="if (event.changedTouches[0].clientX < x - 100) this.append(' swiped')">Slide</p>
		<p style="position:relative"><button onpointerup="pay.hidden = false">Shy</button>
			<b id=pay hidden style="position:absolute; inset:0" onclick="log('wrong')"></b></p>`,
	)
	u.has(u.do("act click --name A"), "tapped")
	u.loggedAndCleared("pointerdown a touch; touchstart a; touchend a; click a touch")
	u.has(u.do("act click --selector #row --hold 500ms"), "Row menu")
	u.loggedAndCleared("pointerdown row touch; touchstart row; contextmenu row touch; touchend row")
	u.has(u.do("act drag --selector #slides --from-offset 300,40 --to-selector #slides --offset 20,40"), "swiped")
	u.eval("logs.length = 0")
	u.has(u.try("act click --name Shy").String(), "would have reached another element")
	u.lacks(u.eval("logs.join()"), "click")
}
