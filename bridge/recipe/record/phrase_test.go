package record

import (
	"strings"
	"testing"
)

func TestReplyPhrase(t *testing.T) {
	before := func() []string { return []string{"Basket updated"} }
	tests := []struct{ name, lines, want string }{
		{"numbers and names go", "Order 4711 placed for Ada.", "Order placed for"},
		{"quotations go", `Renamed to "notes" today`, "Renamed to today"},
		{"entered data goes", "Added milk to the list", "Added to the list"},
		{"only the first clause", "Saved. We will write soon", "Saved"},
		{"nothing after a colon", "Your code: abc def", "Your code"},
		{"only a few words", "Thank you very much for this", "Thank you very much"},
		{"a heading's prefix goes", "## Thanks", "Thanks"},
		{"a live region among much content", "One\nTwo\nThree\nstatus: Sent [#4 button Undo]", "Sent"},
		{"much content is no message", "One\nTwo\nThree", ""},
		{"a control is no message", "Next [#4 button Undo]", ""},
		{"a table row is no message", "Tea | 3", ""},
		{"a long line is no message", strings.Repeat("word ", 50), ""},
		{"progress is no outcome", "status: Saving your changes", ""},
		{"words that were there before prove nothing", "status: Basket updated", ""},
	}
	for _, test := range tests {
		if got := replyPhrase(strings.Split(test.lines, "\n"), before, []string{"Milk"}); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestADialogsPhraseKeepsEveryClause(t *testing.T) {
	got := dialogPhrase(`Delete "Q3 plan" from milk, and its 12 files? this cannot be undone.`, []string{"milk"})
	if want := "Delete from and its files this cannot be undone"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
