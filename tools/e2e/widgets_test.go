package e2e

import "testing"

// Each of these is what a real app does, on the smallest page that shows it.
func TestWidgetsOfRealApps(t *testing.T) {
	const icon = `<svg width=24 height=24><rect width=24 height=24 /></svg>`
	each(t, map[string]func(u *user){
		"a file input cut down to a button": func(u *user) {
			u.open(`<div style="position:relative;overflow:hidden;display:inline-block;cursor:pointer">Select files
				<input type=file style="position:absolute;right:0;top:0;font-size:118px;opacity:0" onchange="log(files[0].name)"></div>`)
			u.do("act upload '@Choose File'", u.write("map.txt", "x"))
			u.logged("map.txt")
		},
		"a label that shows on hover": func(u *user) {
			u.open(`<style>a span { display: none } a:hover span { display: inline }</style><a href=# title="Edit [e]" onclick="log('hit')"><span>Edit</span>` + icon + `</a>`)
			u.do("act click @Edit")
			u.logged("hit")
		},
		"a transparent box that is scrolled away": func(u *user) {
			u.open(`<div style="height:50px;overflow:auto"><p style="height:80px">Rows</p>
				<div style="width:16px;border:1px solid;cursor:pointer"><input type=checkbox aria-label=Pick style="opacity:0;margin:0"></div></div>`)
			u.has(u.do("act check @Pick"), "checked")
		},
		"one mark for one control": func(u *user) {
			u.equal(u.open("<button aria-label=Save>\n<span onclick=''>"+icon+"</span>\n</button><ul><li role=presentation style='cursor:pointer'><button role=tab style='all:unset'>Schema</button></ul>"),
				`[#1 button "Save"]`+"\n"+`[#2 tab "Schema"]`)
		},
		"the order of a column": func(u *user) {
			u.open(`<div role=grid><div role=row><div role=columnheader id=h><div style="cursor:pointer" onclick="h.ariaSort = 'ascending'">Total</div></div></div></div>`)
			u.has(u.do("act click @Total"), "sort=ascending")
		},
		"a spinner that a style draws": func(u *user) {
			u.has(u.open(`<style>.is-loading::after { content: ""; display: block; width: 9px; height: 9px; animation: s 1s infinite } @keyframes s { to { rotate: 1turn } }</style>
				<div class=is-loading></div>`)+u.do("browser reload"), "still pending")
		},
		"an app that has drawn nothing": func(u *user) {
			u.has(u.do("browser open", u.site.Page(`<script src="data:,"></script><body><div id=root></div>`)), "still pending")
		},
		"a control that came between two calls": func(u *user) {
			u.open(`<input aria-label=Name><div id=slot></div>`)
			name := u.mark("Name")
			u.eval(`void (slot.innerHTML = "<textarea aria-label=Editor></textarea>")`)
			u.has(u.do("act fill", name, "Ada"), "came before this action:\n+ [#", `"Editor"`)
			u.lacks(u.do("act fill", name, "Eve"), "Editor")
		},
	}, func(u *user, test func(*user)) { test(u) })
}
