package match

import (
	"reflect"
	"slices"
	"testing"

	"gateway/libs/catalog"
)

func TestHasPhrase(t *testing.T) {
	for _, c := range []struct {
		text, phrase string
		has          bool
	}{
		{"Delete shop-db", "SHOP-DB", true},
		{"Order #1042, paid", "1042", true},
		{"Alice's row", "Alice", true},
		{"Sent to ada@example.com.", "ada@example.com", true},
		{"City/Town", "City", true},
		{"削除する", "削除", true},
		{"Next ›", "›", true},
		{"Delete shop-db-staging", "Delete shop-db", false},
		{"report.pdf.bak", "report.pdf", false},
		{"j.ada@example.com", "ada@example.com", false},
		{"10.0.0.1", "10.0.0", false},
		{"$10.50", "$10", false},
		{"削除 shop-db-staging", "削除 shop-db", false},
	} {
		if HasPhrase(c.text, c.phrase) != c.has {
			t.Errorf("%q has %q: want %v", c.text, c.phrase, c.has)
		}
	}
}

func TestElementsAreRankedByTheirWorstPenalty(t *testing.T) {
	bestFirst := []FoundElement{
		{Name: "email"},
		{Name: "Email (2)"},
		{Name: "Email", BehindDialog: true},
		{Name: "Email", Container: true},
		{Name: "Confirm email"},
		{Name: "Email", BehindDialog: true, OpenedDialog: true},
		{Name: "Email", PlainText: true},
		{Name: "Email", Unsuited: true},
	}
	for i, want := range bestFirst {
		best, _ := NamedTarget{Name: "Email"}.Best(append([]FoundElement{{Name: "email-2"}}, bestFirst[i:]...))
		if !reflect.DeepEqual(best, []FoundElement{want}) {
			t.Errorf("got %+v, want %+v", best, want)
		}
	}
}

func TestASavedTargetIsFoundOnlyInItsOwnRow(t *testing.T) {
	for saved, others := range map[string][]string{
		"shop-db-staging": {"shop-db-production", "shop-db", "shop_db_staging", "shop-db-staging-2"},
		"ada@example.com": {"a.da@example.com", "ada@example.org"},
		"Order 1042":      {"Order 10420", "Order 104.2", "Orders 1042"},
		"Node db-a1":      {"Node dba-1"},
		"Ann Lee":         {"Ann Leeds", "Ann", "Joann Lee"},
		"Old report.pdf":  {"Old report-pdf", "Old report.doc"},
	} {
		recorded := table("", deleteButton, saved, "Something else")
		target := Snapshot{Own: recorded[0], Twins: recorded[1:]}.ToTarget("")
		if verdict := FindTarget(target, table("", deleteButton, others...)); len(verdict.Best) > 0 {
			t.Errorf("%s was taken for %s", others[verdict.Best[0]], saved)
		}
		verdict := FindTarget(target, table("", []string{"link Remove"}, append(others, saved)...))
		if len(verdict.Best) != 1 || verdict.Best[0] != len(others) {
			t.Errorf("%s was not found again: %+v", saved, verdict)
		}
	}
}

func TestASavedPhraseHasNoHyphens(t *testing.T) {
	if !MessageMatches("Two-factor sign-in is auto-enabled", "Two factor sign in") {
		t.Error("the message is not recognised")
	}
	if !QuestionMatches("Delete the non-empty folder?", "Delete the non empty folder") {
		t.Error("the question is not recognised")
	}
	if MessageMatches("Deleted shop-db-production", "Deleted shop-db") {
		t.Error("a part of an identifier has passed")
	}
}

func TestARewordedTargetIsReported(t *testing.T) {
	verdict := FindTarget(catalog.Target{Role: "button", Name: "Sign in"}, controls("button Sign up", "button Log in"))
	if len(verdict.Best) != 1 || verdict.Unchanged || verdict.Updated == nil || verdict.Updated.Name != "Log in" {
		t.Fatalf("got %+v", verdict)
	}
}

func TestFindTargetOnAChangedPage(t *testing.T) {
	behindDialog := func(c *Control) { c.BehindDialog = true }
	inFooter := func(c *Control) { c.Area = "contentinfo" }
	inFrame := func(c *Control) { c.Frames = []string{"Payment"} }
	withTestID := func(c *Control) { c.Fallback = map[string]string{catalog.FallbackKinds[0]: "save"} }
	save := control("button Save")
	for _, c := range []struct {
		name      string
		recorded  *Control
		page      []*Control
		best      []int
		unchanged bool
	}{
		{"unchanged", save, controls("button Cancel", "button Save"), []int{1}, true},
		{"a compatible role", save, controls("link Save"), []int{0}, false},
		{"an incompatible role", save, controls("checkbox Save"), nil, false},
		{"the exact name beats a rewording", save, controls("button Save changes", "link Save"), []int{1}, false},
		{"two rewordings", save, controls("button Save changes", "link Save now"), []int{0, 1}, false},
		{"two copies", save, controls("button Save", "button Save"), []int{0, 1}, false},
		{"one copy is covered", save, []*Control{control("button Save", behindDialog), save}, []int{1}, true},
		{"moved to the footer", save, []*Control{control("button Save", inFooter)}, nil, false},
		{"moved into a frame", save, []*Control{control("button Save", inFrame)}, nil, false},
		{
			"moved to the footer with its test id",
			control("button Save", withTestID),
			[]*Control{control("button Save", withTestID, inFooter)},
			[]int{0}, false,
		},
		{
			"the name and the test id disagree",
			control("button Save", withTestID),
			[]*Control{save, control("button Save changes", withTestID)},
			[]int{0, 1}, false,
		},
		{
			"under another heading",
			control("textbox City", underHeading("Billing address")),
			[]*Control{control("textbox City", underHeading("Shipping address"))},
			nil, false,
		},
	} {
		got := FindTarget(Snapshot{Own: c.recorded}.ToTarget(""), c.page)
		if !slices.Equal(got.Best, c.best) || got.Unchanged != c.unchanged {
			t.Errorf("%s: got %v, unchanged %v; want %v, %v", c.name, got.Best, got.Unchanged, c.best, c.unchanged)
		}
	}
}

func TestANeighbourIsNotTakenForARewording(t *testing.T) {
	target := Snapshot{Own: control("button Save"), Others: []string{"Save changes"}}.ToTarget("")
	if got := FindTarget(target, controls("button Save changes")); len(got.Best) > 0 {
		t.Errorf("the neighbour was taken for the target %+v", target)
	}
}

func TestGeneratedIDsAreNotSaved(t *testing.T) {
	for id, wantSaved := range map[string]bool{"save-button": true, ":r1:": false, "ember482": false, "btn_3": false} {
		button := control("button Save", func(c *Control) { c.Fallback = map[string]string{"id": id} })
		target := Snapshot{Own: button}.ToTarget("")
		if saved := target.Fallback["id"] == id; saved != wantSaved {
			t.Errorf("the id %q is saved: %v, want %v", id, saved, wantSaved)
		}
	}
}
