package main

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// editor changes a page as a redesign would. Each control has data-truth, which no edit touches and Gateway does not
// read.
type editor struct {
	*rand.Rand
	root *html.Node
	// lost has the controls that are gone, or mean something else now.
	lost map[string]bool
}

type edit struct {
	name  string
	apply func(*editor)
}

var edits = []edit{
	{
		"ids and classes renamed",
		(*editor).rename,
	},
	{"wrappers added", (*editor).wrap},
	{"siblings reordered", (*editor).reorder},
	{"labels slightly reworded", func(e *editor) { e.reword("data-slight", 2) }},
	{"a banner added", (*editor).banner},
	{"targets removed", (*editor).remove},
	{"meanings changed", func(e *editor) { e.reword("data-other", 3) }},
}

func (e *editor) all(selector string) []*html.Node {
	return cascadia.QueryAll(e.root, cascadia.MustCompile(selector))
}

func attribute(n *html.Node, name string) string {
	if at := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); at >= 0 {
		return n.Attr[at].Val
	}
	return ""
}

func (e *editor) rename() {
	salt := e.IntN(1000)
	for _, n := range e.all("body *") {
		for i, a := range n.Attr {
			if a.Key == "id" || a.Key == "for" || a.Key == "class" {
				var names []string
				for name := range strings.FieldsSeq(a.Val) {
					names = append(names, fmt.Sprintf("x%08x", crc32.ChecksumIEEE(fmt.Append(nil, salt, name))))
				}
				n.Attr[i].Val = strings.Join(names, " ")
			}
		}
	}
}

func (e *editor) wrap() {
	for _, n := range e.all("body a, button, input, select, label, h2, body div, section, table, ul, form, td > span") {
		for e.IntN(3) == 0 {
			wrapper := &html.Node{Type: html.ElementNode, Data: "div"}
			if slices.Contains(
				[]atom.Atom{atom.A, atom.Button, atom.Input, atom.Select, atom.Label, atom.Span},
				n.DataAtom,
			) {
				wrapper.Data = "span"
			}
			n.Parent.InsertBefore(wrapper, n)
			n.Parent.RemoveChild(n)
			wrapper.AppendChild(n)
		}
	}
}

// reorder shuffles the children that have one tag, among their own places.
func (e *editor) reorder() {
	for _, parent := range e.all("body, body *") {
		byTag := map[string][]int{}
		children := slices.Collect(parent.ChildNodes())
		// Under a heading, a block's place is its meaning.
		if slices.ContainsFunc(
			children[min(len(children), 3):],
			func(n *html.Node) bool { return n.DataAtom == atom.H2 || n.DataAtom == atom.H3 },
		) {
			continue
		}
		for i, child := range children {
			parent.RemoveChild(child)
			if slices.Contains([]string{"div", "li", "tr", "section", "fieldset", "button", "dt"}, child.Data) &&
				child.Type == html.ElementNode {
				byTag[child.Data] = append(byTag[child.Data], i)
			}
		}
		for _, tag := range slices.Sorted(maps.Keys(byTag)) {
			at := byTag[tag]
			e.Shuffle(len(at), func(i, j int) { children[at[i]], children[at[j]] = children[at[j]], children[at[i]] })
		}
		for _, child := range children {
			parent.AppendChild(child)
		}
	}
}

// reword gives one in so many of the texts that have other wordings one of those.
func (e *editor) reword(kind string, oneIn int) {
	for _, n := range e.all("[" + kind + "]") {
		wordings := strings.Split(attribute(n, kind), "|")
		if e.IntN(oneIn) > 0 {
			continue
		}
		n.FirstChild.Data = wordings[e.IntN(len(wordings))]
		if kind == "data-other" {
			control := n
			for ; cascadia.Query(control, controls) == nil && attribute(control, "data-truth") == ""; control = control.Parent {
			}
			e.lost[cmp.Or(attribute(control, "data-truth"), attribute(cmp.Or(cascadia.Query(control, controls), control), "data-truth"))] = true
		}
	}
}

var controls = cascadia.MustCompile("a[href], button, input, select")

var banners = []string{
	`<div class="promo"><h2>Join our club</h2><label>Email <input></label> <button>Subscribe</button> <a href="/club">Details</a></div>`,
	`<div role="region" aria-label="Survey"><p>How are we doing?</p><button>Next</button> <button>Save</button> <button>Close</button></div>`,
	`<aside><strong>Try our new app</strong> <button>Enable</button> <a href="/app">Sign in</a></aside>`,
}

func (e *editor) banner() {
	body := e.all("body")[0]
	nodes, _ := html.ParseFragment(
		strings.NewReader(banners[e.IntN(len(banners))]),
		body,
	) // Reading a string cannot fail.
	body.InsertBefore(nodes[0], body.FirstChild)
}

func (e *editor) remove() {
	for _, n := range e.all("[data-do]") {
		if e.IntN(4) == 0 {
			n.Parent.RemoveChild(n)
			e.lost[attribute(n, "data-truth")] = len(
				e.all(fmt.Sprintf("[data-truth=%q]", attribute(n, "data-truth"))),
			) == 0
		}
	}
}
