package e2e

import "testing"

// Each case reproduces a widget of a real app on the smallest possible page.
func TestWidgetsOfRealApps(t *testing.T) {
	const icon = `<svg width=24 height=24><rect width=24 height=24 /></svg>`
	each(t, map[string]func(u *user){
		"a file input cut down to a button": func(u *user) {
			u.open(`<div style="position:relative;overflow:hidden;display:inline-block;cursor:pointer">Select files
				<input type=file style="position:absolute;right:0;top:0;font-size:118px;opacity:0"
				onchange="log(files[0].name)"></div>`)
			u.do("act upload '@Choose File'", u.write("map.txt", "x"))
			u.logged("map.txt")
		},
		"a label that shows on hover": func(u *user) {
			u.open(`<style>a span { display: none } a:hover span { display: inline }</style>` +
				`<a href=# title="Edit [e]" onclick="log('hit')"><span>Edit</span>` + icon + `</a>`)
			u.do("act click @Edit")
			u.logged("hit")
		},
		"a transparent box that is scrolled away": func(u *user) {
			u.open(`<div style="height:50px;overflow:auto"><p style="height:80px">Rows</p>
				<div style="width:16px;border:1px solid;cursor:pointer">` +
				`<input type=checkbox aria-label=Pick style="opacity:0;margin:0"></div></div>`)
			u.has(u.do("act check @Pick"), "checked")
		},
		"one mark for one control": func(u *user) {
			view := u.open("<button aria-label=Save>\n<span onclick=''>" + icon + "</span>\n</button><ul>" +
				"<li role=presentation style='cursor:pointer'><button role=tab style='all:unset'>Schema</button></ul>")
			u.equal(view, `[#1 button "Save"]`+"\n"+`[#2 tab "Schema"]`)
		},
		"the order of a column": func(u *user) {
			u.open(`<div role=grid><div role=row><div role=columnheader id=h>` +
				`<div style="cursor:pointer" onclick="h.ariaSort = 'ascending'">Total</div></div></div></div>`)
			u.has(u.do("act click @Total"), "sort=ascending")
		},
		"a spinner that a style draws": func(u *user) {
			view := u.open(`<style>.is-loading::after { content: ""; display: block; width: 9px; height: 9px;
				animation: s 1s infinite } @keyframes s { to { rotate: 1turn } }</style>
				<div class=is-loading></div>`) + u.do("browser reload")
			u.has(view, "still pending")
		},
		"an app that has drawn nothing": func(u *user) {
			u.has(u.do("browser open", u.site.Page(`<script src="data:,"></script><body><div id=root></div>`)),
				"still pending")
		},
		"a debounced filter": func(u *user) {
			u.open(`<input aria-label=Filter id=f><p id=more></p><p id=rows>5000 rows</p>
				<script>let t; f.oninput = () => { more.textContent = "AND / OR"; clearTimeout(t);
				t = setTimeout(() => rows.textContent = "50 rows", 300) }</script>`)
			u.has(u.do("act fill @Filter Quito"), "+ AND / OR", "+ 50 rows")
		},
		"a debounced search on keys": func(u *user) {
			u.open(`<input type=search aria-label=Find id=f><p id=out></p><script>let t
				f.onkeyup = () => { clearTimeout(t); t = setTimeout(async () =>
				out.textContent = await (await fetch("/slow?ms=400&body=Lisbon")).text(), 300) }</script>`)
			u.has(u.do("act fill @Find Lis"), "Lisbon")
		},
		"the panes of a window": func(u *user) {
			u.open(`<body style="margin:0"><div class="pane top"><div>Menu</div></div>
				<div class="pane main" style="height:90vh">` +
				`<div><button onclick="log('hit')">New Folder</button> Name</div><section id=m></section></div>`)
			folder := u.mark("New Folder")
			u.eval(`void (m.innerHTML = "<h2>Notebook</h2>")`)
			u.do("act click", folder)
			u.logged("hit")
		},
		"headers with a handle between them": func(u *user) {
			view := u.open(`<div style="display:flex" onclick=""><div class=head>Name</div>` +
				`<div class=handle style="width:4px"></div><div class=head>Modified</div></div>`)
			u.equal(view, `[#1 clickable "Name"] [#2 clickable "Modified"]`)
		},
		"an empty cell": func(u *user) {
			view := u.open(`<div role=grid><div role=row>` +
				`<div role=gridcell class="cell cell-normal" style="height:20px" onclick=""></div></div></div>`)
			u.has(view, `[#1 gridcell ""]`)
		},
		"labels that are not linked": func(u *user) {
			u.open(`<label>Town</label> <input id=a><br><label>Street:</label> <input id=b>` +
				`<table><tr><td><b>Size</b><td><select id=c><option>S<option>L</select></table>`)
			u.do("act batch", "fill --name Town Porto", "fill --name Street Alta", "select --name Size L")
			u.equal(u.eval("[a.value, b.value, c.value].join()"), "Porto,Alta,L")
		},
		"labels that follow their fields": func(u *user) {
			u.open(`<div><input><label>Town</label></div><div><input><label>Street</label></div><p><input>` +
				`<label>Day</label><input><label>Year</label>`)
			u.do("act batch", "fill --name Town Porto", "fill --name Day 4")
			u.equal(u.eval(`[...document.querySelectorAll("input")].map((input) => input.value).join()`), "Porto,,4,")
		},
		"a button under its file input": func(u *user) {
			u.open(`<div style="position:relative;overflow:hidden;width:110px;cursor:pointer"
				onmouseover="">Select files
				<input type=file style="position:absolute;right:0;top:0;font-size:118px;opacity:0"
				onchange="log(files[0].name)"></div>`)
			u.do("act upload '@Select files'", u.write("map.txt", "x"))
			u.logged("map.txt")
		},
		"a terminal": func(u *user) {
			u.open(`<div style="width:600px"><div><textarea aria-label=Shell id=t style="opacity:0;position:absolute;` +
				`width:7px;height:15px"></textarea></div><canvas width=600></canvas></div>
				<script>let sent = ""; t.onkeydown = (e) => { sent += e.key; e.preventDefault() }</script>`)
			u.has(u.do("act fill @Shell", "ls\n"), "take a screenshot")
			u.do("act type pwd")
			u.equal(u.eval("sent"), "lsEnterpwd")
		},
		"a list of ticks that is saved as it closes": func(u *user) {
			u.open(`<div id=d role=combobox aria-controls=m aria-expanded=false>Labels</div>
				<div id=m role=listbox hidden><div role=option class=checked>bug</div>` +
				`<div role=option>question</div></div>
				<script>m.onclick = (e) => e.target.classList.toggle("checked")
				d.onclick = () => { d.ariaExpanded = m.hidden; if (m.hidden = !m.hidden) ` +
				`log([...m.querySelectorAll(".checked")].map((o) => o.textContent).join("+")) }</script>`)
			u.do("act select 1 bug question")
			u.logged("bug+question")
			u.has(u.do("act click 1"), `option "bug" checked]`)
		},
		"an editor that Escape would cancel": func(u *user) {
			u.open(`<div onkeydown="if (event.key == 'Escape') log('cancelled')"><input aria-label=Type
				onfocus="m.hidden = false"><div id=m hidden><p><a href=#>HTML</a><p><a href=#>Text</a></div></div>`)
			u.has(u.refused("NO_OPTION", "act select @Type Video"), `"HTML", "Text"`)
			u.logged("")
		},
		"a menu laid out as a table": func(u *user) {
			view := u.open(`<style>ul { display: table } li { display: table-row }
				li > div { display: table-cell }</style>
				<ul role=menu><li aria-haspopup=true><div></div><div>New</div><div></div><li role=presentation>` +
				`<div></div><div></div><div></div><li role=menuitem><div></div><div>Save</div><div></div></ul>`)
			u.equal(view, `[#1 menuitem "New" haspopup]`+"\n"+`[#2 menuitem "Save"]`)
		},
		"a table made by styles": func(u *user) {
			view := u.open(`<style>p { display: table-row } span { display: table-cell }</style>` +
				`<p><span>Assam</span><span>4</span><p><span>Sencha</span><span>6</span>`)
			u.equal(view, "Assam | 4\nSencha | 6")
		},
		"the cross of a tab, and the expander of a tree": func(u *user) {
			u.open(`<ul role=tablist><li role=tab style="display:flex;width:50px">ab<div title="Close ab">` + icon +
				`</div></ul>
				<ul role=tree><li role=treeitem><img alt=+ width=9 height=9> wiki</ul><script>
					document.onclick = (e) => log(e.target.closest("[title],img,li").localName)</script>`)
			u.do("act batch", "click --role tab", "click --name 'Close ab'", "click --role clickable --name +")
			u.logged("li; div; img")
		},
		"a dialog with no role": func(u *user) {
			view := u.open(`<input aria-label=Name><div style="position:fixed;inset:0;background:#0008">` +
				`<p style="background:#fff;margin:99px">Sure? <input aria-label=Name id=asked></div>`)
			u.has(view, `[#1 dialog "" modal]`)
			u.do("act fill --name Name demo")
			u.equal(u.eval("asked.value"), "demo")
		},
		"controls that a class disables": func(u *user) {
			view := u.open(`<style>.disabled, .inert { pointer-events: none }</style>` +
				`<p class=disabled><input aria-label=URL> <a href=#>Next</a><p class=inert><button>Go</button>`)
			u.equal(view, `[#1 textbox "URL" disabled] [#2 "Next" disabled]`+"\n"+`[#3 button "Go"]`)
		},
		"rows that scrolling has shown": func(u *user) {
			u.open(`<div id=s style="height:90px;overflow:auto">` +
				`<div style="height:9000px"><button id=b style="position:sticky;top:0">row 0</button></div></div>
				<script>s.onscroll = () => b.textContent = "row 9"</script>`)
			u.has(u.do("act scroll 1 down 300"), "row 9")
			u.lacks(u.do("act click --name 'row 9'"), "came before")
		},
		"a control that came between two calls": func(u *user) {
			u.open(`<input aria-label=Name><div id=slot></div>`)
			name := u.mark("Name")
			u.eval(`void (slot.innerHTML = "<textarea aria-label=Editor></textarea>")`)
			u.has(u.do("act fill", name, "Ada"), `value="Ada"]`+"\ncame before this action:\n+ [#", `"Editor"`)
			u.lacks(u.do("act fill", name, "Eve"), "Editor")
		},
	}, func(u *user, test func(*user)) { test(u) })
}
