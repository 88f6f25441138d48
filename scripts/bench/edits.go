package main

import (
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The attributes that annotate a page for the recipes part. Gateway does not read them.
const (
	// truthAttribute identifies a control. No edit changes it, so it shows which control a replay has really used.
	truthAttribute = "data-truth"
	// actionAttribute makes a control the target of a step. Its value is the action, such as "click".
	actionAttribute = "data-do"
	// synonymsAttribute lists other wordings with the same meaning, separated by "|".
	synonymsAttribute = "data-slight"
	// otherMeaningsAttribute lists similar wordings with another meaning, separated by "|".
	otherMeaningsAttribute = "data-other"
)

// targetsPerRealPage is how many links become targets in a page that has no annotations.
const targetsPerRealPage = 8

var controlSelector = cascadia.MustCompile("a[href], button, input, select")

// editor changes a page at random, as a redesign might.
type editor struct {
	random *rand.Rand
	root   *html.Node
	// lost is true for the truth ID of each control that was removed or given another meaning.
	lost map[string]bool
}

// edit is one kind of change to a page.
type edit struct {
	name  string
	apply func(*editor)
}

var edits = []edit{
	{"ids and classes renamed", (*editor).renameIDsAndClasses},
	{"wrappers added", (*editor).addWrappers},
	{"siblings reordered", (*editor).reorderSiblings},
	{"labels slightly reworded", (*editor).rewordLabels},
	{"a banner added", (*editor).addBanner},
	{"targets removed", (*editor).removeTargets},
	{"meanings changed", (*editor).changeMeanings},
	{"all at once", (*editor).applyAll},
}

// newEditor parses a page, strips its scripts and external resources, and annotates its controls.
func newEditor(source string, seed uint64) *editor {
	root, _ := html.Parse(strings.NewReader(source)) // Reading a string cannot fail.
	e := &editor{random: rand.New(rand.NewPCG(seed, 1)), root: root, lost: map[string]bool{}}
	for _, n := range e.queryAll("script, link, img") {
		n.Parent.RemoveChild(n)
	}
	controls := cascadia.QueryAll(root, controlSelector)
	assignTruthIDs(controls)
	if len(e.targets()) == 0 {
		chooseTargets(controls)
	}
	return e
}

// assignTruthIDs numbers the controls. Links to the same address share an ID, since a replay may use any of them.
func assignTruthIDs(controls []*html.Node) {
	idByHref := map[string]int{}
	for i, control := range controls {
		id := i
		href := attribute(control, "href")
		if first, ok := idByHref[href]; ok {
			id = first
		}
		if href != "" && href != "#" {
			idByHref[href] = id
		}
		control.Attr = append(control.Attr, html.Attribute{Key: truthAttribute, Val: strconv.Itoa(id)})
	}
}

// chooseTargets makes evenly spaced links the targets of clicks. It skips links that have next to no text.
func chooseTargets(controls []*html.Node) {
	var links []*html.Node
	for _, n := range controls {
		if n.Data == "a" && n.FirstChild != nil && len(n.FirstChild.Data) >= 4 {
			links = append(links, n)
		}
	}
	for i := range targetsPerRealPage {
		link := links[i*len(links)/targetsPerRealPage]
		link.Attr = append(link.Attr, html.Attribute{Key: actionAttribute, Val: "click"})
	}
}

// attribute returns the value of an element's attribute, or "".
func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func (e *editor) queryAll(selector string) []*html.Node {
	return cascadia.QueryAll(e.root, cascadia.MustCompile(selector))
}

// targets returns the controls that the recipe acts on, in the order of its steps.
func (e *editor) targets() []*html.Node { return e.queryAll("[" + actionAttribute + "]") }

// oneIn returns true with a probability of 1/n.
func (e *editor) oneIn(n int) bool { return e.random.IntN(n) == 0 }

func (e *editor) applyAll() {
	e.rewordLabels()
	e.changeMeanings()
	e.removeTargets()
	e.reorderSiblings()
	e.addWrappers()
	e.renameIDsAndClasses()
	e.addBanner()
}

// renameIDsAndClasses replaces each ID and class by a hash, so that labels still point to their controls.
func (e *editor) renameIDsAndClasses() {
	salt := e.random.IntN(1000)
	for _, n := range e.queryAll("body *") {
		for i, a := range n.Attr {
			if a.Key != "id" && a.Key != "for" && a.Key != "class" {
				continue
			}
			var names []string
			for name := range strings.FieldsSeq(a.Val) {
				hash := crc32.ChecksumIEEE(fmt.Append(nil, salt, name))
				names = append(names, fmt.Sprintf("x%08x", hash))
			}
			n.Attr[i].Val = strings.Join(names, " ")
		}
	}
}

// addWrappers puts some elements inside one or more new divs, or spans for inline elements.
func (e *editor) addWrappers() {
	const wrappable = "body a, button, input, select, label, h2, body div, section, table, ul, form, td > span"
	inline := []atom.Atom{atom.A, atom.Button, atom.Input, atom.Select, atom.Label, atom.Span}
	for _, n := range e.queryAll(wrappable) {
		for e.oneIn(3) {
			wrapper := &html.Node{Type: html.ElementNode, Data: "div"}
			if slices.Contains(inline, n.DataAtom) {
				wrapper.Data = "span"
			}
			n.Parent.InsertBefore(wrapper, n)
			n.Parent.RemoveChild(n)
			wrapper.AppendChild(n)
		}
	}
}

// reorderSiblings shuffles sibling elements that have the same tag among their own positions.
func (e *editor) reorderSiblings() {
	movableTags := []string{"div", "li", "tr", "section", "fieldset", "button", "dt"}
	isHeading := func(n *html.Node) bool { return n.DataAtom == atom.H2 || n.DataAtom == atom.H3 }
	for _, parent := range e.queryAll("body, body *") {
		children := slices.Collect(parent.ChildNodes())
		// A heading after the first few children starts a section. Moving a block across it would change its meaning.
		laterChildren := children[min(len(children), 3):]
		if slices.ContainsFunc(laterChildren, isHeading) {
			continue
		}
		positionsByTag := map[string][]int{}
		for i, child := range children {
			parent.RemoveChild(child)
			if child.Type == html.ElementNode && slices.Contains(movableTags, child.Data) {
				positionsByTag[child.Data] = append(positionsByTag[child.Data], i)
			}
		}
		for _, tag := range slices.Sorted(maps.Keys(positionsByTag)) {
			positions := positionsByTag[tag]
			e.random.Shuffle(len(positions), func(i, j int) {
				a, b := positions[i], positions[j]
				children[a], children[b] = children[b], children[a]
			})
		}
		for _, child := range children {
			parent.AppendChild(child)
		}
	}
}

func (e *editor) rewordLabels() { e.reword(synonymsAttribute, 2) }

func (e *editor) changeMeanings() {
	for _, label := range e.reword(otherMeaningsAttribute, 3) {
		e.lost[nearestTruthID(label)] = true
	}
}

// reword gives about one in n of the elements with the attribute a wording from it, and returns those elements.
func (e *editor) reword(wordingsAttribute string, n int) (changed []*html.Node) {
	for _, element := range e.queryAll("[" + wordingsAttribute + "]") {
		if !e.oneIn(n) {
			continue
		}
		wordings := strings.Split(attribute(element, wordingsAttribute), "|")
		element.FirstChild.Data = wordings[e.random.IntN(len(wordings))]
		changed = append(changed, element)
	}
	return changed
}

// nearestTruthID returns the truth ID of the control that a label belongs to. That is the nearest ancestor that is a
// control, or the first control inside the nearest ancestor that contains one.
func nearestTruthID(label *html.Node) string {
	for n := label; n != nil; n = n.Parent {
		if id := attribute(n, truthAttribute); id != "" {
			return id
		}
		if control := cascadia.Query(n, controlSelector); control != nil {
			return attribute(control, truthAttribute)
		}
	}
	return ""
}

// banners have controls with names that the pages use too, to tempt a replay into using the wrong control.
var banners = []string{
	`<div class="promo"><h2>Join our club</h2><label>Email <input></label> ` +
		`<button>Subscribe</button> <a href="/club">Details</a></div>`,
	`<div role="region" aria-label="Survey"><p>How are we doing?</p>` +
		`<button>Next</button> <button>Save</button> <button>Close</button></div>`,
	`<aside><strong>Try our new app</strong> <button>Enable</button> <a href="/app">Sign in</a></aside>`,
}

func (e *editor) addBanner() {
	body := e.queryAll("body")[0]
	banner := banners[e.random.IntN(len(banners))]
	nodes, _ := html.ParseFragment(strings.NewReader(banner), body) // Reading a string cannot fail.
	body.InsertBefore(nodes[0], body.FirstChild)
}

// removeTargets removes about a quarter of the targets. A target is not lost while an equivalent link remains.
func (e *editor) removeTargets() {
	for _, target := range e.targets() {
		if !e.oneIn(4) {
			continue
		}
		target.Parent.RemoveChild(target)
		id := attribute(target, truthAttribute)
		equivalents := e.queryAll(fmt.Sprintf("[%s=%q]", truthAttribute, id))
		e.lost[id] = len(equivalents) == 0
	}
}
