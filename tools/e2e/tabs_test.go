//go:build unix

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

// orderPage serves the page of a named order, and returns its URL. Cancelling the order reports the event
// "NAME:REASON".
func (u *user) orderPage(name string) string {
	return u.site.Page(fmt.Sprintf(`<title>Order %[1]s</title><h1>Order %[1]s</h1><input aria-label=Reason>
		<button onclick="fetch('/report?e=%[1]s:' + document.querySelector('input').value);
		this.after('Cancelled')">Cancel order</button>
		<button onclick="this.after(confirm('Refund %[1]s?'))">Refund</button>
		<table><tr><th>Item<tr><td>%[1]s first<tr><td>%[1]s second</table><script>console.log("log of %[1]s")</script>`,
		name))
}

// openOrders opens order A in tab_1 and order B in tab_2, which is then active, and returns their views.
func (u *user) openOrders() (viewA, viewB string) {
	return u.do("browser open", u.orderPage("A")), u.do("browser open --new-tab", u.orderPage("B"))
}

func (u *user) activeTab() string {
	for _, tab := range decode[catalog.Tabs](u, "browser tabs").Tabs {
		if tab.IsActive {
			return tab.ID
		}
	}
	return ""
}

func TestEveryPageCommandTakesATab(t *testing.T) {
	type testCase struct{ line, want string }
	u := newUser(t)
	u.openOrders()
	cases := []testCase{
		{"observe", "Order A"},
		{"observe find --name Cancel", "Cancel order"},
		{"observe expect --text 'Order A'", "PASS"},
		{"observe wait --text 'Order A'", "READY"},
		{"observe element h1", "Order A"},
		{"observe console", "log of A"},
		{"observe screenshot a.png", "a.png"},
		{"extract table", "A first"},
		{"browser eval document.title", "Order A"},
		{"browser call observe", "Order A"},
		{"act batch 'fill --name Reason late' 'click --name \"Cancel order\"'", "Cancelled"},
		{"act click --name Refund", "Refund A?"},
		{"act dialog accept", "true"},
		{"browser reload", "Order A"},
		{"browser open " + u.orderPage("C"), "Order C"},
		{"browser back", "Order A"},
	}
	for _, c := range cases {
		got := u.try(c.line, "--tab", "tab_1")
		u.has(got.stdout, c.want)
		u.has(got.String(), "tab_1")
	}
	u.equal(fmt.Sprint(u.site.Events()), "[A:late]")
	u.equal(u.activeTab(), "tab_2")
	u.equal(decode[catalog.Status](u, "observe state --tab 1").UsedTab, "tab_1")
	u.refused("NO_TAB", "act click --name Refund --tab tab_9")
	u.refused("BAD_REQUEST", "act click --name Refund --tab ''")
	u.refused("BAD_REQUEST", "browser call list_tabs --tab 1")
	u.has(u.do("browser close --tab tab_1"), "closed tab_1")
}

// The browser stops drawing a tab some time after another has come in front of it.
func TestATabThatIsBehindAnotherCanBePictured(t *testing.T) {
	u := newUser(t)
	u.openOrders()
	for range 8 {
		u.has(u.do("observe screenshot a.png --tab tab_1"), "a.png")
	}
	u.equal(u.activeTab(), "tab_2")
}

func TestMarksAndCursorsFindTheirTab(t *testing.T) {
	u := newUser(t)
	viewA, viewB := u.openOrders()
	cancelA := marksNamed(viewA, "Cancel order")[0]
	cancelB := marksNamed(viewB, "Cancel order")[0]
	u.has(u.refused("STALE_REF", "act click --tab tab_2", cancelA), "is in tab_1")
	u.refused("STALE_REF", "act batch", "click "+cancelB, "click "+cancelA)
	u.do("act batch", "fill --name Reason mine", "click "+cancelA)
	u.has(u.do("observe --region", cancelA), "tab_1")

	cursor := regexp.MustCompile(`cursor (\S+)`)
	u.has(u.do("observe --cursor", cursor.FindStringSubmatch(u.do("observe --tab 1 --limit 2"))[1]), "A second")
	rest := cursor.FindStringSubmatch(u.try("extract table --tab 1 --limit 1").String())[1]
	u.has(u.do("extract table --cursor", rest), "A second")
	u.refused("STALE_REF", "extract table --tab 2 --cursor", rest)
	u.equal(u.activeTab(), "tab_2")

	// With its page gone, the mark no longer says where the first step belongs.
	u.do("browser close tab_1")
	u.refused("STALE_REF", "act batch", "click --name 'Cancel order'", "click "+cancelA)
	u.equal(fmt.Sprint(u.site.Events()), "[A:mine]")
}

func TestTwoAgentsShareAConnection(t *testing.T) {
	u := newUser(t)
	c := u.connectMCP()
	c.mustCall("new_tab", args{"url": u.orderPage("A")})
	c.mustCall("new_tab", args{"url": u.orderPage("B")})
	u.has(c.mustCall("act", args{"name": "Cancel order", "tab_id": "tab_1"}), "this was in tab_1")
	u.equal(fmt.Sprint(u.site.Events()), "[A:]")
	listed, _ := c.listTools()
	for _, tool := range catalog.All() {
		if tool.OnTab {
			u.has(fmt.Sprint(listed[tool.Name].InputSchema), "tab_id")
		}
	}
}

func TestARecipeReplaysInTheTabsThatWereUsed(t *testing.T) {
	for _, opening := range []string{"browser open", "browser open --new-tab"} {
		t.Run(opening, func(t *testing.T) {
			u := newUser(t)
			u.do("record begin")
			u.do(opening, u.orderPage("A"))
			u.do("browser open --new-tab", u.orderPage("B"))
			u.do("act batch --tab tab_1 'fill --name Reason first' 'click --name \"Cancel order\"'")
			u.do("act batch 'fill --name Reason second' 'click --name \"Cancel order\"'")
			u.do("record save ./orders.yaml")

			u.do("browser open --new-tab", u.orderPage("C"))
			u.do("browser open --new-tab", u.orderPage("D"))
			u.do("record replay ./orders.yaml --tab tab_3")
			u.equal(fmt.Sprint(u.site.Events()), "[A:first B:second A:first B:second]")
			u.equal(u.activeTab(), "tab_4")
			u.has(u.view(), "Order D")
		})
	}
}

func TestDriveWorksTheTabThatItIsGiven(t *testing.T) {
	u := newUser(t)
	u.openOrders()
	u.try("decide drive --tab tab_1", `Click "Cancel order"`)
	u.equal(fmt.Sprint(u.site.Events()), "[A:]")
	u.equal(u.activeTab(), "tab_2")
}

// The HUD and confirmations follow the tab that a call names, not the active tab.
func TestThePersonGoesByTheTabThatIsUsed(t *testing.T) {
	u := newHostOwner(t)
	u.do("browser open", u.site.Other+strings.TrimPrefix(u.site.Page(`<body style="background:red">`), u.site.URL))
	u.do("browser open --new-tab", u.site.Page(`<body style="background:blue">`))
	p := u.openHUD()
	p.showsColour(2)
	u.do("observe --tab tab_1")
	p.showsColour(0)

	needsConfirming := func(line string) string {
		got := u.try(line)
		u.has(got.stderr, "HUMAN_REQUIRED")
		return regexp.MustCompile(`confirm (c\d+)`).FindStringSubmatch(got.stderr)[1]
	}
	u.configure("[confirm]\ndomains = ['localhost']")
	u.do("browser eval 1")
	needsConfirming("browser eval 1 --tab tab_1")

	u.configure("[confirm]\ntools = ['evaluate_javascript']")
	u.do("browser confirm", needsConfirming("browser eval 2 --tab tab_2"))
	needsConfirming("browser eval 2 --tab tab_1")
	u.do("browser eval 2 --tab tab_2")
}
