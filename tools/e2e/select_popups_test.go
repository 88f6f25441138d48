package e2e

import "testing"

func TestSelectInSearchedListsAndGrids(t *testing.T) {
	u := newUser(t)
	// The search field does not get the focus, waits for the typing to pause, and asks a slow server.
	u.open(`<div id=city role=combobox aria-label=City onclick="popup.hidden = false">None</div>
		<div id=popup hidden><input id=query><ul id=results role=listbox></ul></div>
		<input id=plant role=combobox aria-haspopup=grid aria-controls=grid aria-label=Plant
		onclick="grid.hidden = false">
		<table id=grid role=grid hidden onclick="log(plant.value = event.target.parentNode.cells[0].textContent);
		this.hidden = true"><tr><td>Lime<td>Citrus<tr><td>Citrus<td>Genus<tr><td>Lemon<td>Citrus</table>
		<script>let timer;
		query.oninput = () => { clearTimeout(timer); timer = setTimeout(async () => {
			await fetch("/slow?ms=1500");
			results.innerHTML = "<li role=option>Paris, Texas<li role=option>Paris, France" }, 700) };
		results.onclick = (e) => { log(city.textContent = e.target.textContent); popup.hidden = true }</script>`)
	u.do("act select @City", "Paris, France")
	u.do("act select @Plant Citrus")
	u.do("act select @Plant", "Lemon Citrus")
	u.logged("Paris, France; Citrus; Lemon")
}

func TestSelectInACollapsedTree(t *testing.T) {
	u := newUser(t)
	// A click on a row's text chooses the row, even if it is a branch. A leaf claims to be collapsed.
	u.open(`<div id=box role=combobox aria-label=City onclick="tree.hidden = !tree.hidden">None</div>
		<ul id=tree role=tree hidden></ul><style>[aria-expanded=false] > ul { display: none }</style><script>
		const row = (name, ...rows) => "<li role=treeitem tabindex=-1 aria-expanded=false><svg width=12 height=12 " +
			(rows.length ? "" : "visibility=hidden") + "></svg><span>" + name + "</span><ul role=group>" +
			rows.join("") + "</ul></li>";
		tree.innerHTML = row("Europe", row("Norway", row("Bergen")), row("Paris")) + row("Texas", row("Paris"));
		tree.onkeydown = (e) => { if (e.key != "Escape") log(e.key) };
		tree.onclick = ({target}) => {
			if (target.matches("svg")) return target.parentNode.ariaExpanded = true;
			log(box.textContent = target.textContent);
			tree.hidden = true;
			for (const each of tree.querySelectorAll("li")) each.ariaExpanded = false;
		};</script>`)
	city := u.mark("City")
	u.do("act select", city, "Bergen")
	u.has(u.refused("AMBIGUOUS", "act select", city, "Paris"), `"Texas > Paris"`, `"Europe > Paris"`)
	u.do("act select", city, "Texas > Paris")
	u.logged("Bergen; Paris")
}

func TestSelectInMenus(t *testing.T) {
	u := newUser(t)
	u.open(`<button aria-haspopup=menu aria-controls=menu aria-expanded=false id=trigger>View</button>
		<div id=menu role=menu hidden style="width:100px">
		<div role=menuitemcheckbox aria-checked=true><span>✓</span> Ruler</div>
		<div role=menuitemcheckbox aria-checked=false onclick="log(this.ariaChecked = true)">Grid</div>
		<div role=menuitemradio aria-checked=false onclick="this.title = 'Not in your plan'">Dark</div>
		<div role=menuitem aria-disabled=true>Print</div>
		<div role=menuitem aria-haspopup=menu onmouseenter="setTimeout(() => zoom.hidden = false, 100)">Zoom</div></div>
		<div id=zoom role=menu hidden><div role=menuitem onclick="log('fit'); show(false)">Fit</div></div>
		<script>const show = (open) => { trigger.ariaExpanded = open; menu.hidden = !open; zoom.hidden = true };
		trigger.onclick = () => show(true);
		onkeydown = () => show(false)</script>`)
	u.has(u.do("act select @View Ruler"), "already has")
	u.do("act select @View Grid")
	u.refused("DISABLED", "act select @View Print")
	u.do("act select @View Fit")
	u.refused("NO_EFFECT", "act select @View Dark")
	u.logged("true; fit")
}

func TestCheckReadsWrappersAndRows(t *testing.T) {
	const hidden = `style="position:absolute;opacity:0;width:0;height:0"`
	u := newUser(t)
	u.open(
		`<label for=a>Alerts</label><div onclick="event.preventDefault(); log(a.ariaChecked = a.ariaChecked != 'true')">
		<input id=a type=checkbox role=switch aria-checked=false ` + hidden + `>on/off</div>
		<input type=checkbox role=switch aria-checked=false aria-label=Static>
		<div onclick="log(b.checked = !b.checked)"><input id=b type=checkbox hidden><span id=drawn>Sound</span></div>
		<ul role=tree><li role=treeitem id=row><span role=checkbox aria-checked=false
		onclick="log('row'); this.ariaChecked = true">☐</span> Norway
		<ul role=group><li role=treeitem><input type=checkbox checked> Oslo</ul></ul>`,
	)
	u.do("act batch", "check --selector #a", "check --selector #a", "uncheck --selector #a")
	u.do("act batch", "check --name Static", "uncheck --name Static")
	u.do("act batch", "check --selector #drawn", "check --selector #drawn")
	u.do("act batch", "check --selector #row", "check --selector #row")
	u.logged("true; false; true; row")
}
