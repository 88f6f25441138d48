package e2e

import (
	"strings"
	"testing"
)

// On a changed page, replay clicks the recorded control or nothing.
func TestReplayAfterChanges(t *testing.T) {
	// The attribute data-t, which Gateway ignores, identifies the right control. Replay must fail on a page without it.
	const witness = `<script>addEventListener("click", (e) => {
		e.preventDefault(); log(e.target.hasAttribute("data-t")); document.body.className += "x" })</script>`
	type pages struct {
		first string
		later []string
	}
	row := func(name, more string) string {
		return "<tr><td>" + name + "<td>Admin<td><button " + more + ">Delete</button>"
	}
	card := func(name, button string) string { return "<div><b>" + name + "</b><p>A tea</p>" + button + "</div>" }
	staff := func(headers string, rows ...string) string {
		return "<table><tr><th>" + headers + "<th><tr>" + strings.Join(rows, "<tr>") + "</table>"
	}
	const grid = `<div style="display:grid;grid-template-columns:auto auto auto">`
	each(t, map[string]pages{
		"a row": {
			first: "<table>" + row("Bob", "") + row("Ann", "data-t") + "</table>",
			later: []string{
				"<table>" + row("Ann", "data-t") + row("Ann Lee", "") + row("Bob", "") + "</table>",
				"<ul><li><span>Bob</span><button>Remove</button><li><span>Ann</span>" +
					"<div><button data-t>Remove</button></div></ul>",
				"<table>" + row("Ann Lee", "") + "</table>",
				"<p>Ann</p><table><tr><td>Ann<td>Admin<td>" + row("Bob", "") + "</table>",
				"<table>" + row("Ann", "") + row("Ann", "") + "</table>",
			},
		},
		"a row that another mentions": {
			first: staff("Name<th>Manager", "<td>Bob Ray<td>Ann<td><button data-t>Delete</button>",
				"<td>Cy<td>Ann<td><button>Delete</button>"),
			later: []string{
				staff("Manager<th>Name", "<td>Ann<td>Bob Ray<td><button data-t>Delete</button>"),
				staff("Name<th>Manager", "<td>Cy<td>Bob Ray<td><button>Delete</button>"),
				"<ul><li><span>Cy</span> led by <i>Bob Ray</i> <button>Delete</button></ul>",
			},
		},
		"an address": {
			first: "<table>" + row("ann.lee@x.example", "data-t") + "</table>",
			later: []string{"<table>" + row("ann-lee@x.example", "") + "</table>"},
		},
		"the only card": {
			first: card("Sencha", "<button data-t>Add</button>"),
			later: []string{card("Assam", "<button>Add</button>")},
		},
		"a list that shrinks": {
			first: "<div><div><span>Bob</span> <span>Staff</span> <button>Go</button></div>" +
				"<div><span>Ann</span> <span>Staff</span> <button data-t>Go</button></div></div>",
			later: []string{
				"<div><div><span>Ann</span> <span>Staff</span> <button data-t>Go</button></div></div>",
				"<div><div><span>Bob</span> <span>Staff</span> <button>Go</button></div></div>",
			},
		},
		"nested lists": {
			first: "<ul><li>Reds <button>Drop</button><ul><li>Ann <button data-t>Drop</button></ul>" +
				"<li>Blues <button>Drop</button><ul><li>Bob <button>Drop</button></ul></ul>",
			later: []string{
				"<ul><li>Reds <button>Drop</button><li>Blues <button>Drop</button>" +
					"<ul><li>Ann <button>Drop</button></ul></ul>",
				"<ul><li>Reds <button>Drop</button><ul><li>Ann <button>Drop</button></ul>" +
					"<li>Reds <button>Drop</button><ul><li>Ann <button>Drop</button></ul></ul>",
			},
		},
		"a flat grid": {
			first: grid + "<i>Bob</i><i>Staff</i><button>Go</button><i>Ann</i><i>Staff</i><button data-t>Go</button>",
			later: []string{
				grid + "<i>Ann</i><i>Staff</i><button data-t>Go</button>",
				grid + "<i>Ann</i><i>Staff</i><i></i><i>Bob</i><i>Staff</i><button>Go</button>",
			},
		},
		"a drawn icon": {
			first: `<button data-t><svg width=9 height=9 style=pointer-events:none><path d="M0 0h9"/></svg></button>`,
			later: []string{`<button><svg width=9 height=9><path d="M0 0v9"/></svg></button>`},
		},
		"the only row": {
			first: "<table>" + row("Ann", "data-t") + "</table>",
			later: []string{"<table>" + row("Bob", "") + "</table>"},
		},
		"a card": {
			first: card("Assam", "<button>Add</button>") + card("Sencha", "<button data-t>Add</button>"),
			later: []string{
				"<div>" + card("Sencha", "<span><button data-t>Add to cart</button></span>") + "</div>" + card("Assam",
					"<button>Add to cart</button>"),
				card("Sencha", "") + card("Assam", "<button>Add</button>"),
			},
		},
		"bare lines": {
			first: "Ann <button data-t>Go</button><br>Bob <button>Go</button>",
			later: []string{
				"Bob <button>Go</button><br>Ann <button data-t>Go</button>",
				"Ann <br>Bob <button>Go</button>",
			},
		},
		"a section": {
			first: "<h1>Settings</h1><h2>Billing</h2><button data-t>Save</button>" +
				"<h2>Shipping</h2><button>Save</button>",
			later: []string{
				"<h1>Yours</h1><section><h2>Shipping</h2><button>Save</button></section>" +
					"<section><h2>Billing details</h2><button data-t>Save changes</button></section>",
				"<h1>Settings</h1><h2>Billing</h2><h2>Shipping</h2><button>Save</button>",
			},
		},
		"a wording": {
			first: "<h1>Post</h1><button id=save data-t>Save</button>",
			later: []string{
				"<div><button>Save</button></div><h1>Post</h1><button id=save data-t>Save</button>",
				"<h1>Post</h1><a href=/x data-t>Save now</a>",
				"<h1>Post</h1><button id=save>Save as draft</button>",
				"<h1>Post</h1><button id=save>Don't save</button>",
				"<h1>Post</h1><button>Save now</button><button>Save changes</button>",
				"<h1>Post</h1><dialog open><button>Save</button></dialog>",
			},
		},
		"a banner's look-alike": {
			first: "<h1>Users</h1><p>Some</p><div><button>Previous</button> <button data-t>Next</button></div>",
			later: []string{
				"<div><button data-t>Next</button> <button>Previous</button></div><h1>Users</h1>",
				"<h1>Users</h1><div>A survey <button>Next</button> <button>Close</button></div>" +
					"<div><button>Previous</button></div>",
			},
		},
		"a neighbour that is called alike": {
			first: "<button data-t>Delete</button> <button>Remove</button>",
			later: []string{"<button>Remove</button>"},
		},
		"twins with ids": {
			first: "<button id=one>Go</button><button id=two data-t>Go</button>",
			later: []string{
				"<button id=two data-t>Go</button><button id=one>Go</button>",
				"<button id=one>Go</button>",
			},
		},
		"icons": {
			first: "<button><i class=pen></i></button><button data-t style=padding:9px><i class=bin></i></button>",
			later: []string{
				"<button data-t style=padding:9px><i class=bin></i></button><button><i class=pen></i></button>",
				"<button><i class=pen></i></button>",
			},
		},
	}, func(u *user, c pages) {
		change := u.openChangingPage(witness + c.first)
		u.do("act click", u.markBySelector("[data-t]"))
		u.do("record save r.yaml")
		for _, page := range append([]string{c.first}, c.later...) {
			change(witness + page)
			got := u.try("record replay r.yaml --timeout 0")
			if strings.Contains(page, "data-t") {
				u.logged("true")
				u.has(got.stdout, "ran 2 steps")
			} else {
				u.logged("")
				u.has(got.String(), "step 2 (r.yaml:4): nothing", "[#", "screenshot: ", "left open: tab_")
			}
		}
	})
}
