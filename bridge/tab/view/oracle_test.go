package view_test

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/browsertest"
	"gateway/bridge/chromium/cdp"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/secret"
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/textfmt"
)

// These tests run in a real browser, and check the view against Chromium's own accessibility tree.

const pythonManual = "/usr/share/doc/python3.11/html"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// openTab starts a browser for the test, and returns a blank tab.
func openTab(t *testing.T) *session.Tab {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	folder := t.TempDir()
	t.Setenv("GW_CHROME", must(browsertest.LoopbackBrowser(folder)))
	t.Setenv("GW_HEADLESS", "1")
	services := session.New(session.Config{
		Home:    home.Dir(folder),
		Policy:  policy.New(home.Dir(folder), nil),
		Secrets: &secret.Store{Redactor: &redact.Redactor{}},
	})
	t.Cleanup(func() { services.Close(true) })
	return must(services.Manager.Session(policy.Caller{Session: "test"}).EnsureActiveTab(t.Context()))
}

// controlRoles are the ARIA roles that the view must list.
var controlRoles = strings.Fields(`link button checkbox radio switch textbox searchbox combobox spinbutton slider tab
	menuitem menuitemcheckbox menuitemradio option treeitem listbox
	doc-backlink doc-biblioref doc-glossref doc-noteref`)

// chromiumRoles maps Chromium's own names for some controls to the roles that the view gives them.
var chromiumRoles = map[string]string{
	"Date":               "textbox",
	"DateTime":           "textbox",
	"InputTime":          "textbox",
	"ColorWell":          "textbox",
	"DisclosureTriangle": "button",
}

// isVisibleScript reports whether a person can see an element as a control: it has a box and is not transparent. The
// parts of a date field and the options of a closed select do not count, since the browser draws them as one control.
const isVisibleScript = `function () {
	const box = this.getBoundingClientRect();
	const isPart = this.closest("select:not([size],[multiple]) *") ||
		this.getRootNode().host instanceof HTMLInputElement;
	const hasBox = box.width > 1 && box.height > 1 && box.right + scrollX > 0;
	return !isPart && hasBox && this.checkVisibility({opacityProperty: true, visibilityProperty: true});
}`

// roleAndName matches the start of a mark. A link has no role.
var roleAndName = regexp.MustCompile(`\[#\d+ (?:([a-z-]+) )?("(?:[^"\\]|\\.)*")`)

// axNode is a node of Chromium's accessibility tree.
type axNode struct {
	Ignored bool                   `json:"ignored"`
	Role    axValue                `json:"role"`
	Name    axValue                `json:"name"`
	Node    protocol.BackendNodeID `json:"backendDOMNodeId"`
}

type axValue struct {
	Value string `json:"value"`
}

func observe(t *testing.T, tab *session.Tab, request view.Request) *catalog.ViewPart {
	t.Helper()
	reading, _, err := tab.Reader.Observe(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return reading
}

func evaluate(t *testing.T, tab *session.Tab, script string) {
	must(cdp.Call(t.Context(), tab.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: script}))
}

func accessibilityTree(t *testing.T, doc *page.Doc) []axNode {
	var tree struct {
		Nodes []axNode `json:"nodes"`
	}
	params := accessibility.GetFullAXTreeParams{FrameID: doc.Frame}
	if err := cdp.Post(doc.Session(), accessibility.GetFullAXTree, params).Wait(t.Context(), &tree); err != nil {
		t.Fatal(err)
	}
	return tree.Nodes
}

func isVisible(ctx context.Context, doc *page.Doc, node protocol.BackendNodeID) bool {
	object := must(cdp.Call(ctx, doc.Session(), dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node})).Object
	params := runtime.CallFunctionOnParams{FunctionDeclaration: isVisibleScript, ObjectID: object.ObjectID}
	answer := must(cdp.Call(ctx, doc.Session(), runtime.CallFunctionOn, params))
	return string(answer.Result.Value) != "false"
}

// coverage counts how many of the accessibility tree's visible controls the view lists.
type coverage struct {
	listed int
	missed []string
}

// add compares the view of the tab's current page with the accessibility trees of all its frames.
func (c *coverage) add(t *testing.T, tab *session.Tab) {
	inView := map[string]int{}
	for _, mark := range roleAndName.FindAllStringSubmatch(observe(t, tab, view.Request{}).Body, -1) {
		inView[cmp.Or(mark[1], "link")+" "+mark[2]]++
	}
	var nameless []string
	for _, doc := range tab.Docs() {
		for _, node := range accessibilityTree(t, doc) {
			role := cmp.Or(chromiumRoles[node.Role.Value], node.Role.Value)
			if node.Ignored || !slices.Contains(controlRoles, role) {
				continue
			}
			name := strings.Join(strings.Fields(node.Name.Value), " ")
			control := role + " " + textfmt.Quote(name)
			switch {
			case inView[control] > 0:
				inView[control]--
				c.listed++
			case !isVisible(t.Context(), doc, node.Node):
			case name == "":
				nameless = append(nameless, role)
			default:
				c.missed = append(c.missed, tab.URL()+": "+control)
			}
		}
	}
	for _, role := range nameless {
		if takeMarkWithRole(inView, role) {
			c.listed++
		} else {
			c.missed = append(c.missed, tab.URL()+": a nameless "+role)
		}
	}
}

// takeMarkWithRole removes one of the marks with a role from the counts, and reports whether there was one. The view
// names a control that the browser leaves nameless by the text around it.
func takeMarkWithRole(inView map[string]int, role string) bool {
	for control, count := range inView {
		if count > 0 && strings.HasPrefix(control, role+" ") {
			inView[control]--
			return true
		}
	}
	return false
}

// require fails the test unless the view lists at least the given share of the controls.
func (c *coverage) require(t *testing.T, share float64) {
	all := c.listed + len(c.missed)
	examples := strings.Join(c.missed[:min(40, len(c.missed))], "\n")
	t.Logf("the view lists %d of %d controls; missing:\n%s", c.listed, all, examples)
	if all == 0 || float64(c.listed) < share*float64(all) {
		t.Errorf("want %.0f%%", share*100)
	}
}

// checkPaging checks that the pages of a view keep to the budget, and join to give the whole view.
func checkPaging(t *testing.T, tab *session.Tab, form string, budget int) {
	t.Helper()
	subject := fmt.Sprintf("%s in the %s form with a budget of %d", tab.URL(), form, budget)
	whole := observe(t, tab, view.Request{Form: form}).Body
	joined := ""
	request := view.Request{Form: form, Budget: budget}
	for len(joined) <= len(whole) {
		part := observe(t, tab, request)
		size := len([]rune(part.Printed()))
		// A single mark is never cut, however long it is.
		if size > budget && len(catalog.MarksIn(part.Body)) != 1 {
			t.Errorf("%s: a page has %d characters", subject, size)
		}
		joined += part.Body
		if part.NextCursor == nil {
			break
		}
		request.Cursor = *part.NextCursor
	}
	if joined != whole {
		common := 0
		for common < min(len(joined), len(whole)) && joined[common] == whole[common] {
			common++
		}
		from := max(0, common-80)
		t.Errorf("%s differs:\npaged: %.240q\nwhole: %.240q", subject, joined[from:], whole[from:])
	}
}

func TestGauntletPagesMatchTheAccessibilityTreeAndPageWhole(t *testing.T) {
	tab := openTab(t)
	site := browsertest.NewSite(t)
	var total coverage
	otherForms := []string{"text", "ax", "som", "components"}
	for i, c := range browsertest.Cases(t) {
		must(tab.Actor.Open(t.Context(), site.URL+c.Path(), 0))
		if tab.Dialog() != nil {
			accept := catalog.Step{Action: "dialog", Accept: new(true)}
			must(tab.Actor.Act(t.Context(), catalog.ActArgs{Steps: []catalog.Step{accept}}))
		}
		total.add(t, tab)
		// A scrolled page is paged from where it is scrolled to, and so in another order.
		evaluate(t, tab, "scrollTo(0, 0)")
		checkPaging(t, tab, "markdown", 220)
		checkPaging(t, tab, otherForms[i%len(otherForms)], 220)
	}
	total.require(t, 1)
}

func TestNamesAndRolesMatchTheAccessibilityTree(t *testing.T) {
	tab := openTab(t)
	site := browsertest.NewSite(t)
	must(tab.Actor.Open(t.Context(), site.Page(string(must(os.ReadFile("testdata/names.html")))), 0))
	var total coverage
	total.add(t, tab)
	total.require(t, 1)
}

// With GW_TEST_WHOLE_MANUAL=1 this reads every page of the manual rather than a few.
func TestPythonManual(t *testing.T) {
	tab := openTab(t)
	_, missing := os.Stat(pythonManual)
	browsertest.Need(t, "python3.11-doc", missing)
	site := browsertest.NewSite(t)
	site.Mux.Handle("/", http.FileServer(http.Dir(pythonManual)))
	paths := []string{
		"library/functions.html",
		"tutorial/controlflow.html",
		"py-modindex.html",
		"search.html",
		"genindex-Q.html",
		"faq/design.html",
	}
	if os.Getenv("GW_TEST_WHOLE_MANUAL") != "" {
		files := os.DirFS(pythonManual)
		paths = append(must(fs.Glob(files, "*.html")), must(fs.Glob(files, "*/*.html"))...)
	}
	var total coverage
	for _, path := range paths {
		must(tab.Actor.Open(t.Context(), site.URL+"/"+path, catalog.DefaultBudget))
		total.add(t, tab)
		checkPaging(t, tab, "markdown", catalog.DefaultBudget)
	}
	t.Logf("%d pages", len(paths))
	total.require(t, 0.99)
}
