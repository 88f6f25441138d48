package e2e

import "testing"

func TestFillSaysWhenThePageCompletesTheText(t *testing.T) {
	u := newUser(t)
	u.open(`<input aria-label=City
		oninput="const typed = this.value.length; this.value = 'Berlin'; this.setSelectionRange(typed, 6)">`)
	u.has(u.do("act fill @City Ber"), `which the page has completed to "Berlin"`)
}

func TestSeveralLinesArriveWhole(t *testing.T) {
	const body = `document.querySelector("iframe").contentDocument.body`
	u := newUser(t)
	u.open(`<iframe srcdoc="<body contenteditable aria-label=Steps><p>Old</p>"></iframe>`)
	u.do("act fill @Steps", "Boil the water.\nAdd 300 ml.")
	u.do("act type", " Stir.\nWait.")
	u.do("act type", " Serve.")
	u.equal(u.eval(body+`.innerText.replace(/\n+/g, "|").replace(/\s/g, " ")`),
		"Boil the water.|Add 300 ml. Stir.|Wait. Serve.")
}

func TestTypingFollowsAnEditorThatReplacesItsBlock(t *testing.T) {
	const editor = `<div id=doc><p id=first contenteditable role=textbox aria-label=Empty></p></div><script>
		function replace(later) {
			const block = Object.assign(document.createElement("p"),
		{contentEditable: true, role: "textbox", ariaLabel: "Paragraph"});
			block.textContent = $("first").textContent;
			$("first").replaceWith(block);
			later(() => { block.focus(); getSelection().collapse(block, 1); });
		}</script>`
	each(t, map[string]string{
		"at once":       `$("first").oninput = () => replace((focus) => focus())`,
		"a frame later": `$("first").oninput = () => replace(requestAnimationFrame)`,
	}, func(u *user, script string) {
		u.open(editor + `<script>` + script + `</script>`)
		u.do("act type @Empty", "Two words")
		u.equal(u.eval(`$("doc").textContent.replace(/\s/g, " ")`), "Two words")
	})
}

// If a field disappears during a fill, the fill succeeds only if the field had the whole text first.
func TestAFieldThatGoesMustHaveHeldTheText(t *testing.T) {
	const next = `<input id=next aria-label=Next hidden>`
	u := newUser(t)
	u.open(`<input aria-label=Code oninput="if (this.value.length == 4) { this.value = ''; this.remove(); }">`)
	u.has(u.do("act fill @Code 1234"), "took the text and has since gone")

	u.open(`<input aria-label=Code onkeydown="0"
		oninput="this.remove(); $('next').hidden = false; $('next').focus()">` + next)
	u.refused("NO_EFFECT", "act fill @Code 1234")
	u.equal(u.eval(`$("next").value + "|"`), "|")

	u.open(`<input aria-label=Date onbeforeinput="this.remove(); return false">`)
	u.refused("NO_EFFECT", "act fill @Date 03/14/2031")
}

func TestAHoverThatChangesItsTargetHasWorked(t *testing.T) {
	each(t, map[string]string{
		"its text": `<button onmouseenter="this.textContent = 'Unfollow'">Following</button>`,
		"its element": `<p onmouseover="this.onmouseover = null; this.innerHTML = '<button>Unfollow</button>'">` +
			`<button>Following</button>`,
	}, func(u *user, page string) {
		u.open(page)
		u.has(u.do("act hover @Following"), "hovered", "Unfollow")
	})
}

func TestThePartsOfADateAreFilledOneByOne(t *testing.T) {
	u := newUser(t)
	// As in date pickers of component libraries, the key that selects all takes the parts away.
	u.open(`<div id=date style="cursor:text;width:300px;height:40px"
		onkeydown="if (event.ctrlKey) this.textContent = 'MM/DD'">
		<span><span contenteditable role=spinbutton aria-label=Month>MM</span>/</span>
		<span><span contenteditable role=spinbutton aria-label=Day>DD</span></span></div>`)
	u.do("act batch 'fill --name Month 03' 'fill --name Day 14'")
	u.equal(u.eval(`$("date").innerText.replace(/\s/g, "")`), "03/14")
}

func TestANumberThatChangesOnLeavingStopsTheBatch(t *testing.T) {
	u := newUser(t)
	u.open(`<input id=f aria-label=Price onchange="this.value = parseFloat(this.value.replace(',', '')).toFixed(2)">
		<button onclick="log($('f').value)">Send</button>`)
	u.refused("VALUE_MISMATCH", "act batch 'fill 1 1,99' 'click --name Send'")
	u.logged("")
	u.do("act batch 'fill 1 1.5' 'click --name Send'")
	u.logged("1.50")
}

func TestAControlThatIsRedrawnUnderThePressGetsOneClick(t *testing.T) {
	each(t, map[string]string{
		"by the page itself": `<p id=p><button onclick="log('go')">Go</button></p>
			<script>addEventListener("mousedown", () => redrawOnce(), {once: true});
			const redrawOnce = () => { const channel = new MessageChannel();
			channel.port1.onmessage = () => $("p").innerHTML += ""; channel.port2.postMessage(0); };</script>`,
		"by its own handler": `<p id=p><button onmousedown="log('go'); $('p').innerHTML += ''">Go</button></p>`,
	}, func(u *user, page string) {
		u.open(page)
		u.do("act click @Go")
		u.logged("go")
	})
}
