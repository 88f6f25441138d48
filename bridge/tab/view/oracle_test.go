package view_test

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"regexp"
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

const manual = "/usr/share/doc/python3.11/html"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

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
		Secrets: &secret.Store{Scrubber: &redact.Scrubber{}},
	})
	t.Cleanup(func() { services.Close(true) })
	return must(services.Manager.Session(policy.Caller{Session: "test"}).EnsureActiveTab(t.Context()))
}

// ariaRoles has the roles of controls, under Chromium's names for them.
var ariaRoles = func() map[string]string {
	roles := map[string]string{
		"Date":               "textbox",
		"DateTime":           "textbox",
		"InputTime":          "textbox",
		"ColorWell":          "textbox",
		"DisclosureTriangle": "button",
	}
	for role := range strings.FieldsSeq(`link button checkbox radio switch textbox searchbox combobox spinbutton slider tab menuitem
		menuitemcheckbox menuitemradio option treeitem listbox doc-backlink doc-biblioref doc-glossref doc-noteref`) {
		roles[role] = role
	}
	return roles
}()

// A person can see an element that has a box and is not transparent. The parts of a date field and
// the options of a closed select are the browser's own drawing of one control.
const seenByPeople = `function () {
	const box = this.getBoundingClientRect();
	return !this.closest("select:not([size],[multiple]) *") && !(this.getRootNode().host instanceof HTMLInputElement) &&
		box.width > 1 && box.height > 1 && box.right + scrollX > 0 && this.checkVisibility({opacityProperty: true, visibilityProperty: true});
}`

type tally struct {
	listed int
	missed []string
}

// add compares the view with Chromium's accessibility tree, in every frame.
func (total *tally) add(ctx context.Context, tab *session.Tab) {
	reading, _, err := tab.Reader.Observe(ctx, view.Request{})
	must(reading, err)
	inView := map[string]int{}
	for _, mark := range regexp.MustCompile(`\[#\d+ (?:([a-z-]+) )?("(?:[^"\\]|\\.)*")`).FindAllStringSubmatch(reading.Body, -1) {
		if mark[1] == "" {
			mark[1] = "link"
		}
		inView[mark[1]+" "+mark[2]]++
	}
	for _, doc := range tab.Docs() {
		var tree struct {
			Nodes []struct {
				Ignored bool `json:"ignored"`
				Role    struct {
					Value string `json:"value"`
				} `json:"role"`
				Name struct {
					Value string `json:"value"`
				} `json:"name"`
				Node protocol.BackendNodeID `json:"backendDOMNodeId"`
			} `json:"nodes"`
		}
		must(
			0,
			cdp.Post(doc.Session(), accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{FrameID: doc.Frame}).
				Wait(ctx, &tree),
		)
		for _, node := range tree.Nodes {
			if role := ariaRoles[node.Role.Value]; role != "" && !node.Ignored {
				control := role + " " + textfmt.Quote(strings.Join(strings.Fields(node.Name.Value), " "))
				inView[control]--
				if inView[control] >= 0 {
					total.listed++
				} else if visible(ctx, doc, node.Node) {
					total.missed = append(total.missed, tab.URL()+": "+control)
				}
			}
		}
	}
}

func visible(ctx context.Context, doc *page.Doc, node protocol.BackendNodeID) bool {
	object := must(cdp.Call(ctx, doc.Session(), dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node})).Object
	seen := must(
		cdp.Call(
			ctx,
			doc.Session(),
			runtime.CallFunctionOn,
			runtime.CallFunctionOnParams{FunctionDeclaration: seenByPeople, ObjectID: object.ObjectID},
		),
	)
	return string(seen.Result.Value) != "false"
}

func (total *tally) require(t *testing.T, share float64) {
	all := total.listed + len(total.missed)
	report := fmt.Sprintf(
		"the view lists %d of %d controls; missing:\n%s",
		total.listed,
		all,
		strings.Join(total.missed[:min(40, len(total.missed))], "\n"),
	)
	t.Log(report)
	if all == 0 || float64(total.listed) < share*float64(all) {
		t.Errorf("want %.0f%%", share*100)
	}
}

func checkPaging(t *testing.T, tab *session.Tab, form string, budget int) {
	t.Helper()
	whole, _, err := tab.Reader.Observe(t.Context(), view.Request{Form: form})
	must(whole, err)
	var joined strings.Builder
	for request := (view.Request{Form: form, Budget: budget}); ; {
		part, _, err := tab.Reader.Observe(t.Context(), request)
		must(part, err)
		if size := len([]rune(part.Printed())); size > budget && len(catalog.MarksIn(part.Body)) != 1 {
			t.Errorf(
				"%s: a page of the %s form has %d characters, over the budget of %d",
				tab.URL(),
				form,
				size,
				budget,
			)
		}
		joined.WriteString(part.Body)
		if part.NextCursor == nil || joined.Len() > len(whole.Body) {
			break
		}
		request.Cursor = *part.NextCursor
	}
	if got := joined.String(); got != whole.Body {
		at := 0
		for at < min(len(got), len(whole.Body)) && got[at] == whole.Body[at] {
			at++
		}
		at = max(0, at-80)
		t.Errorf(
			"%s: the %s form paged by %d differs:\npaged: %.240q\nwhole: %.240q",
			tab.URL(),
			form,
			budget,
			got[at:],
			whole.Body[at:],
		)
	}
}

func TestGauntletPagesMatchTheAccessibilityTreeAndPageWhole(t *testing.T) {
	tab := openTab(t)
	site := browsertest.NewSite(t)
	var total tally
	for _, c := range browsertest.Cases(t) {
		must(tab.Actor.Open(t.Context(), site.URL+c.Path(), 0))
		if tab.Dialog() != nil {
			must(
				tab.Actor.Act(
					t.Context(),
					catalog.ActArgs{Steps: []catalog.Step{{Action: "dialog", Accept: new(true)}}},
				),
			)
		}
		total.add(t.Context(), tab)
		// A scrolled page is paged from where it is scrolled to, and so in another order.
		must(cdp.Call(t.Context(), tab.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "scrollTo(0, 0)"}))
		for _, form := range []string{"markdown", "text", "ax", "som", "components"} {
			checkPaging(t, tab, form, 220)
		}
	}
	total.require(t, 1)
}

func TestNamesAndRolesMatchTheAccessibilityTree(t *testing.T) {
	tab := openTab(t)
	site := browsertest.NewSite(t)
	must(tab.Actor.Open(t.Context(), site.Page(string(must(os.ReadFile("testdata/names.html")))), 0))
	var total tally
	total.add(t.Context(), tab)
	total.require(t, 1)
}

// With GW_TEST_WHOLE_MANUAL=1 this reads every page of the manual rather than a few.
func TestPythonManual(t *testing.T) {
	tab := openTab(t)
	_, missing := os.Stat(manual)
	browsertest.Need(t, "python3.11-doc", missing)
	site := browsertest.NewSite(t)
	site.Mux.Handle("/", http.FileServer(http.Dir(manual)))
	paths := []string{
		"library/functions.html",
		"tutorial/controlflow.html",
		"py-modindex.html",
		"search.html",
		"genindex-Q.html",
		"faq/design.html",
	}
	if os.Getenv("GW_TEST_WHOLE_MANUAL") != "" {
		paths = append(must(fs.Glob(os.DirFS(manual), "*.html")), must(fs.Glob(os.DirFS(manual), "*/*.html"))...)
	}
	var total tally
	for _, path := range paths {
		must(tab.Actor.Open(t.Context(), site.URL+"/"+path, catalog.DefaultBudget))
		total.add(t.Context(), tab)
		checkPaging(t, tab, "markdown", catalog.DefaultBudget)
	}
	t.Logf("%d pages", len(paths))
	total.require(t, 0.99)
}
