package e2e

import "testing"

func TestSelect(t *testing.T) {
	const list = `<script>
		const names = ["Niger", "Nigeria", "Norway"], pick = (name) => { log(name); $("l").innerHTML = ""; };
		const show = (names, role = "option") =>
		$("l").innerHTML = names.map((n) => "<li role=" + role + " onclick='choose(this.textContent)'>" + n).join("");
		onkeydown = (e) => { if (e.key == "Escape") $("l").innerHTML = ""; };</script><p>Niger is in Africa</p>`
	each(t, map[string]string{
		"native": `<select aria-label=Country onchange="log(this.value)"><option>Nigeria<option>Niger` +
			`<option>Norway</select>`,
		"a button and a list": `<div role=combobox aria-label=Country id=c
			onclick="setTimeout(() => show(names), 200)">None</div><ul id=l role=listbox></ul>
			<script>const choose = (n) => pick($("c").textContent = n)</script>`,
		"no roles at all": `<div id=c aria-label=Country onclick="show(names, 'none')">None</div><ul id=l></ul>` +
			`<script>const choose = (n) => pick($("c").textContent = n)</script>`,
		"searched on a server": `<input role=combobox aria-label=Country aria-controls=l id=c
			oninput="fetch('/slow?ms=100').then(() =>
			show(this.value ? names.filter((n) => n.startsWith(this.value[0])) : []))">
			<ul id=l role=listbox></ul><script>const choose = (n) => pick($("c").value = n)</script>`,
		"a virtual list": `<div role=combobox aria-label=Country id=c onclick="$('s').hidden = false; draw()">None</div>
			<div id=s hidden style="height:60px;overflow:auto" onscroll="draw()">` +
			`<div style="height:600px"><ul id=l role=listbox style="position:sticky;top:0;margin:0"></ul></div></div>
			<script>const draw = () => show($("s").scrollTop > 400 ? names : ["Chad", "Mali"]), choose = (n) => {
				$("s").hidden = true; pick($("c").textContent = n); }</script>`,
	}, func(u *user, page string) {
		u.open(page + list)
		u.has(u.refused("NO_OPTION", "act select @Country Nig"), `"Nigeria"`)
		u.logged("")
		u.do("act select @Country Niger")
		u.logged("Niger")
	})
}

func TestSelectEdges(t *testing.T) {
	u := newUser(t)
	u.open(`<select multiple aria-label=Tops><option selected>Ham<option value=e>Egg<option>Fig` +
		`<option disabled>Eel</select>
		<select aria-label=Stuck onchange="this.selectedIndex = 0"><option>A<option>B</select>
		<div role=combobox aria-label=Deaf onclick="$('l').hidden = false">None</div>` +
		`<div role=listbox id=l hidden><div role=option>One</div></div>`)
	u.has(u.do("act select @Tops e fig"), `value="Egg, Fig"`)
	u.refused("DISABLED", "act select @Tops Eel")
	u.refused("VALUE_MISMATCH", "act select @Stuck B")
	u.refused("NO_EFFECT", "act select @Deaf One")
}

// Select works in multi-value widgets whose input only takes keys, and shows no value.
func TestWidgetsThatKeepAnInputForTheKeys(t *testing.T) {
	const list = `<ul id=l role=listbox aria-multiselectable=true hidden><li role=option>Niger` +
		`<li role=option aria-selected=true>India</ul><script>
		$("box").onclick = () => $("l").hidden = false;
		$("l").onclick = ({target: {textContent: name}}) => { log(name); $("l").hidden = true;
			$(name) ? $(name).remove() : $("box").insertAdjacentHTML("afterbegin",
			"<b id=" + name + ">" + name + "</b> "); };</script>`
	chips := func(input string) string {
		return `<div class=w><div id=box style="border:1px solid;height:30px">` +
			`<input role=combobox aria-label=Country aria-controls=l style="border:0;` + input + `"></div></div>` +
			`<div class=w><div>Another field</div></div>` + list
	}
	each(t, map[string]string{
		"that shows":           chips(""),
		"that is out of sight": chips("opacity:0;width:1px;position:relative;left:-100px"),
	}, func(u *user, page string) {
		u.open(page)
		mark := u.mark("Country")
		u.do("act select", mark, "Niger", "India")
		u.do("act select", mark, "Niger")
		u.logged("Niger; India")
	})
}

func TestControlsThatALibraryHasHidden(t *testing.T) {
	u := newUser(t)
	const hidden = `style="position:absolute;width:1px;height:1px;clip:rect(0 0 0 0)"`
	u.open(`<label for=s>Size</label><select id=s tabindex=-1 ` + hidden + ` onchange="log('native')"><option>S` +
		`<option>M</select>
		<span><span id=c role=combobox onclick="$('l').hidden = false">S</span></span>
		<ul id=l role=listbox hidden onclick="log($('c').textContent = event.target.textContent);
			this.hidden = true"><li role=option>S<li role=option>M</ul>
		<div style="width:20px;height:20px;background:blue">` +
		`<input type=range aria-label=Volume ` + hidden + ` oninput="log(this.value)"></div>`)
	u.do("act select --name Size M")
	u.do("act fill @Volume 70")
	u.logged("M; 70")
}

func TestSelectingTheChosenOptionDoesNothing(t *testing.T) {
	// The widgets drop their choice when it is chosen again.
	const list = `<ul id=l role=listbox hidden><li role=option aria-selected=true>Guinea-Bissau` +
		`<li role=option>Guinea</ul><script>
		const slot = $("c").localName == "input" ? "value" : "textContent";
		$("c").onclick = () => $("l").hidden = false;
		$("l").onclick = ({target: {textContent: name}}) => { log(name); $("l").hidden = true;
			$("c")[slot] = $("c")[slot] == name ? "" : name; };</script>`
	each(t, map[string]string{
		"native": `<select aria-label=Country onchange="log(this.value)"><option>Guinea-Bissau<option>Guinea</select>`,
		"a read-only input": `<input id=c readonly aria-label=Country aria-haspopup=listbox value=Guinea-Bissau>` +
			list,
		"a searched input": `<input id=c role=combobox aria-label=Country aria-controls=l value=Guinea-Bissau>` + list,
		"a button":         `<button id=c role=combobox aria-label=Country>Guinea-Bissau</button>` + list,
		"no role":          `<div id=c aria-label=Country>Guinea-Bissau</div>` + list,
	}, func(u *user, page string) {
		u.open(page)
		mark := u.mark("Country")
		u.has(u.do("act select", mark, "Guinea-Bissau"), "already has")
		u.logged("")
		u.has(u.do("act select", mark, "Guinea"), `selected "Guinea"`)
		u.has(u.do("act select", mark, "Guinea"), "already has")
		u.logged("Guinea")
	})
}

// Select still clicks the option when its text has only been typed into the combobox.
func TestTypedTextIsNotYetAChoice(t *testing.T) {
	u := newUser(t)
	u.open(`<input role=combobox aria-label=Country aria-controls=l oninput="$('l').hidden = false">
		<ul id=l role=listbox hidden onclick="log('chosen'); this.hidden = true">` +
		`<li role=option aria-selected=true>Niger</ul>`)
	u.do("act batch 'fill 1 Niger' 'select 1 Niger'")
	u.logged("chosen")
}

func TestSelectFailsIfThePageTakesAnotherOption(t *testing.T) {
	u := newUser(t)
	u.open(`<div role=combobox aria-label=Size id=c onclick="$('l').hidden = false">None</div>
		<ul id=l role=listbox hidden onclick="$('c').textContent = 'Small'; this.hidden = true"><li role=option>Small` +
		`<li role=option>Large</ul>`)
	u.refused("NO_EFFECT", "act select @Size Large")
}
