package e2e

import (
	"fmt"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
)

// popupsPage has a control in each row of 100 pixels. Its right edge, where a date has its icon, is at x=400.
const popupsPage = stillCaret + `<style>body { margin: 0 } form > *, iframe { display: block; box-sizing: border-box; margin: 0;
	width: 400px; height: 100px; font-size: 50px; border: 0 }</style>
	<form onchange="log(event.target.name)" onsubmit="event.preventDefault(); report(new FormData(this))">
	<select name=country aria-label=Country onblur="log('blur')"><optgroup label=Europe><option>Norway<option hidden>Nowhere
	<option disabled>Peru<option>Portugal</optgroup><option>&lt;b>Laos</select>
	<input name=day aria-label=Day type=date value=2031-03-14 min=2031-03-10>
	<input name=colour aria-label=Colour type=color>
	<input name=file aria-label=Passport type=file oncancel="log('cancel')">
	<button>Order</button><textarea aria-label=Reference>ABC-123</textarea></form><p id=out></p>
	<script>const report = async (form) => $("out").textContent = "Ordered " +
		(await Promise.all([...form.values()].map((value) => value.text?.() ?? value))).join(" ")</script>`

// seesPopup waits until the HUD shows a pop-up of the page that has an element.
func (p person) seesPopup(selector string) {
	p.Helper()
	p.do("observe wait --timeout 20s --selector", ".popup "+selector)
}

// tabTo presses a key until the HUD's focused element has a text or a label that begins with name.
func (p person) tabTo(key, name string) {
	p.Helper()
	for range 30 {
		p.do("act press", key)
		isThere := p.eval(
			fmt.Sprintf(`(({ariaLabel, textContent}) => (ariaLabel ?? textContent).trim().startsWith(%q))`+
				`(document.activeElement)`, name),
		)
		if isThere == "true" {
			return
		}
	}
	p.Fatalf("%s does not reach %q", key, name)
}

func (u *user) awaitHandBack() {
	u.Helper()
	browsertest.Eventually(u.T, "the hand-back", func() bool { return !u.heldByPerson() })
}

func TestThePersonUsesTheBrowsersPopups(t *testing.T) {
	u := newHostOwner(t)
	frame := u.site.Page(`<body style="margin:0"><select aria-label=Size style="width:400px;height:100px">` +
		`<option>Small<option>Large</select>`)
	u.open(
		popupsPage + `<iframe style="position:fixed;left:600px;top:0" src="` + strings.Replace(
			frame,
			u.site.URL,
			u.site.Other,
			1,
		) + `"></iframe>
		<button style="position:fixed;left:600px;top:200px;width:400px;height:100px" onclick="showOpenFilePicker()
		.then(([picked]) => picked.getFile()).then((file) => file.text()).then((text) => this.after(text))">Open</button>`,
	)
	u.do("record begin")
	p := u.openHUD()

	// The option that the list shows is chosen before the session is handed back.
	p.do("act click", p.pointInPicture(200, 50))
	p.seesPopup("optgroup")
	p.equal(p.eval(`[...document.querySelectorAll(".popup option:enabled")].map((o) => o.text).join()`),
		"Norway,Portugal,<b>Laos")
	p.do("act press ArrowDown")
	p.do("act dblclick --name 'Hand back'")
	p.sees("Idle")
	u.has(u.try("browser tabs").stderr, `"Country" value="Portugal"`)
	u.logged("country")

	p.do("act click", p.pointInPicture(370, 150))
	p.seesPopup(".calendar")
	p.equal(p.eval(`document.querySelector(".calendar [aria-label*='March 9']").disabled`), "true")
	p.press("March 20, 2031")
	p.do("act click", p.pointInPicture(200, 250))
	p.seesPopup("[type=color]")
	p.do("act batch", "fill --name 'Colour code' '#ff8800'", "press Enter")
	p.do("act click", p.pointInPicture(100, 330))
	p.seesPopup("[type=file]")
	p.press("Cancel")
	p.do("act click", p.pointInPicture(100, 330))
	p.seesPopup("[type=file]")
	p.do("act upload --selector '.popup input'", p.write("passport.txt", "P-77"))
	p.do("observe wait --timeout 20s --gone .popup")
	p.do("act click", p.pointInPicture(800, 50))
	p.seesPopup("option")
	p.do("act click --selector '.popup option:last-child'")
	p.do("act click", p.pointInPicture(800, 250))
	p.do("observe wait --timeout 20s --selector '.dialog [type=file]'")
	p.do("act upload --selector '.dialog input'", p.write("letter.txt", "Dear Ada"))
	u.repeatUntil("Dear Ada", "observe")

	// The HUD's browser is shared with other tests, and so is its clipboard.
	p.eval(`navigator.clipboard.writeText = async (text) => { window.copied = text }; 0`)
	p.do("act click", p.pointInPicture(200, 550))
	p.do("act batch 'press Control+a' 'press Control+x'")
	browsertest.Eventually(t, "the copy", func() bool { return p.eval("window.copied ?? ''") == "ABC-123" })
	p.eval(`navigator.clipboard.writeText = () => Promise.reject(new Error("refused")); 0`)
	p.press("Copy the selected text")
	p.repeatUntil("ABC-123", "observe find --name 'The text'")
	p.press("Close")

	p.press("Hand back")
	u.awaitHandBack()
	u.has(u.do("act click @Order --await-text Ordered"), "Ordered Portugal 2031-03-20 #ff8800 P-77")
	u.has(u.view(), `"Size" value="Large"`)
	u.has(u.eval("logs.join()"), "day,colour,cancel,file")
	u.do("record save r.yaml")
	u.has(u.read("r.yaml"), "Portugal", "2031-03-20", "#ff8800", "Large")
}

// The text beside the live picture changes all the time, and so may the text beside any page's canvas.
func TestAClickAtAPointIgnoresTheTextAroundIt(t *testing.T) {
	u := newUser(t)
	u.open(`<ul><li><canvas width=300 height=300 onpointerover="$('log').textContent = 'Bob has joined'"
		onclick="log('clicked')"></canvas><p id=log>Ada has joined<li><canvas onclick=0></canvas><p>Nobody</ul>`)
	u.do("act click 150,150")
	u.logged("clicked")
}

// The browser shows the option that keys have moved to in an open list, but changes the value only when the list closes.
func TestAnOpenListMisleadsNoAgent(t *testing.T) {
	u := newUser(t)
	u.open(popupsPage)
	u.do("act click @Country")
	u.has(u.do("act press ArrowDown"), "its list is open")
	u.do("browser pause")
	u.do("browser resume")
	u.has(u.try("observe").String(), `"Country" value="Portugal"`)
	u.logged("country")
}

func TestATakeOverByKeyboardAlone(t *testing.T) {
	u := newHostOwner(t)
	u.open(
		stillCaret + `<form onsubmit="event.preventDefault(); if (confirm('Sure?')) this.after('Sent ' + [...new FormData(this)])">
		<input name=name><select name=country><option>Norway<option>Peru<option>Portugal</select><button>Send</button>`,
	)
	asked := u.runInBackground("browser", "ask", "Send the form")
	p := u.openHUD()
	p.sees("Send the form")
	p.tabTo("Tab", "Take over")
	p.do("act press Enter")
	p.sees("You have control")
	p.tabTo("Tab", "The page")
	p.do("act batch 'press Enter' 'press Tab' 'press A' 'press l' 'press Tab' 'press Space'")
	p.seesPopup("select:focus")
	p.do("act batch 'press End' 'press Enter' 'press Tab' 'press Enter'")
	p.do("observe wait --timeout 20s --selector '.dialog :focus'")
	p.do("act press Enter")
	p.do("observe wait --timeout 20s --text 'Typing goes to the page'")
	p.do("act press Shift+Escape")
	p.tabTo("Shift+Tab", "Hand back")
	p.do("act press Enter")
	p.sees("the agent still waits for your answer")
	p.do("observe wait --timeout 20s --selector '.banner:has(input:focus) .primary:enabled'")
	p.do("act batch 'press o' 'press k' 'press Enter'")
	u.has(asked().stdout, "the person has finished", `"ok"`, "Sent name,Al,country,Portugal")
}

func TestTheHUDKeepsThePersonsPlace(t *testing.T) {
	u := newHostOwner(t)
	u.open(`<body style="background:red">`)
	other := u.with("GW_SESSION=second")
	other.open(`<body style="background:blue">`)
	other.do("browser open --new-tab", u.site.Page(`<body style="background:lime">`))
	p := u.openHUD()
	p.showsColour(1)
	p.do("act click --selector", ".tab:first-child > button:first-child")
	p.showsColour(2)
	u.do("observe")
	p.do("browser reload")
	p.showsColour(2)

	p.do("browser emulate --width 390 --height 500")
	p.eval("scrollTo(0, 9999)")
	asked := u.runInBackground("browser", "ask", "Sign in")
	p.sees("asks for your help")
	p.equal(p.eval(`scrollY > 200 && document.querySelector(".banner").getBoundingClientRect().top >= 0`), "true")
	p.do("act fill --name 'Note for the agent' 'The code is'")
	// The next request replaces this one, and has the shortest timeout.
	timedOut := u.try("browser ask 'Sign in now' --timeout 5s")
	u.has(asked().stderr, "CANCELLED")
	u.has(timedOut.stderr, "has not answered in 5 s")
	p.sees("has timed out")
	p.do("act type --name 'Note for the agent' ' 42'")
	p.press("Send the note")
	p.do("observe wait --timeout 20s --gone .banner")
	u.has(u.try("browser tabs").stderr, `after it had ended: "The code is 42"`)
}
