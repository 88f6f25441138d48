package match

import (
	"slices"
	"testing"
)

func TestFitOfAButtonsName(t *testing.T) {
	for _, c := range []struct {
		name, wanted string
		fit          NameFit
	}{
		{"Username:", "username", SameName},
		{"Username", "Username:", SameName},
		{"Name *", "Name", SameName},
		{"* Name", "Name", SameName},
		{"Name*:", "Name", SameName},
		{"Email (required)", "Email", SameName},
		{"Save as…", "Save as...", SameName},
		{"Save Ctrl+S", "Save", SameName},
		{"Undo (⌘Z)", "Undo", SameName},
		{"Don’t save", "Don't save", SameName},
		{"…", "...", SameName},
		{"Inbox (12)", "Inbox", AnnotatedName},
		{"+ Add", "Add", AnnotatedName},
		{"Next ›", "Next", AnnotatedName},
		{"E-mail", "Email", AnnotatedName},
		{"Login", "Log in", AnnotatedName},
		{"Close dialog", "Close", AnnotatedName},
		{"Dismiss this popup", "Dismiss", AnnotatedName},
		{"Close account", "Close", LongerName},
		{"Save changes", "Save", LongerName},
		{"Add another line", "Add", LongerName},
		{"All posts", "Posts", LongerName},
		{"Terms and conditions", "Terms", LongerName},
		{"Address line 2", "Address line", LongerName},
		{"Delete Ann Lee", "Delete", LongerName},
		{"Inbox (12)", "Inbox (3)", OtherName},
		{"C++", "C", OtherName},
		{"shop db", "shop-db", OtherName},
		{"Sign in", "Log in", OtherName},
		{"Unpublish", "Publish", OtherName},
		{"Delete all", "Delete", OtherName},
		{"Don't save", "Save", OtherName},
		{"Save as…", "Save", OtherName},
		{"Save and add another", "Save", OtherName},
		{"Save & close", "Close", OtherName},
		{"Sign in with Google", "Sign in", OtherName},
		{"Cancel order", "Order", OtherName},
	} {
		if got := (NamedTarget{Name: c.wanted}).Fit(FoundElement{Name: c.name, Command: true}); got != c.fit {
			t.Errorf("%q for %q: got fit %d, want %d", c.name, c.wanted, got, c.fit)
		}
	}
}

func TestOnlyACommandIsChangedByAVerb(t *testing.T) {
	checkbox := FoundElement{Name: "Enable notifications"}
	if got := (NamedTarget{Name: "Notifications"}).Fit(checkbox); got != LongerName {
		t.Errorf("got fit %d", got)
	}
}

func TestOnlyAFieldsNameMayDifferInNumber(t *testing.T) {
	for _, c := range []struct {
		element FoundElement
		wanted  string
		fit     NameFit
	}{
		{FoundElement{Name: "Notes:", Field: true}, "Note", LongerName},
		{FoundElement{Name: "Comment", Field: true}, "comments", LongerName},
		{FoundElement{Name: "Delete rows", Command: true}, "Delete row", OtherName},
		{FoundElement{Name: "db-1s", Field: true}, "db-1", OtherName},
	} {
		if got := (NamedTarget{Name: c.wanted}).Fit(c.element); got != c.fit {
			t.Errorf("%q for %q: got fit %d, want %d", c.element.Name, c.wanted, got, c.fit)
		}
	}
}

func TestABadgeIsNoPartOfAName(t *testing.T) {
	if got := (NamedTarget{Name: "Issues"}).Fit(FoundElement{Name: "Issues 3", Badge: "3"}); got != AnnotatedName {
		t.Errorf("got fit %d", got)
	}
}

func TestSuggestions(t *testing.T) {
	controls := []Naming{
		{Name: "Help", Suited: true},
		{Name: "Log files", Suited: true},
		{Name: "Sign in", Suited: true},
		{Name: "", Aliases: []string{"debugTab"}, Suited: true},
		{Name: "Continue", Suited: true, AtHand: true},
	}
	for wanted, want := range map[string][]string{
		"Log in": {"Sign in", "Log files"},
		"Debug":  {"", "Continue"},
		"Zebra":  {"Continue"},
	} {
		if got := NewSuggester(wanted, "click").BestNames(controls, 2); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", wanted, got, want)
		}
	}
}
