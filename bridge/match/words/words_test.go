package words

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"Delete shop-db-staging.":       "delete shop-db-staging",
		"report_v2.pdf, (ada@x.org)":    "report_v2.pdf ada@x.org",
		"Pay $1,200.50 at 18:30":        "pay $ 1,200.50 at 18:30",
		"Ann's and O’Brien's":           "ann s and o'brien s",
		"City/Town src/main.go app:dev": "city town src/main.go app:dev",
		"C++ or C#, -5 - 7%":            "c++ or c# -5 7 %",
		"Zoom +":                        "zoom +",
		"a,b my__file":                  "a b my__file",
		"保存する":                          "保 存 す る",
	} {
		var got []string
		for _, token := range Tokens(text) {
			got = append(got, token.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Tokens(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSingularRemovesOnlyPlurals(t *testing.T) {
	for word, want := range map[string]string{
		"files": "file", "cities": "city", "boxes": "box", "addresses": "address", "settings": "setting",
		"news": "news", "status": "status", "address": "address", "following": "following", "saved": "saved",
	} {
		if got := Singular(word); got != want {
			t.Errorf("Singular(%q) = %q, want %q", word, got, want)
		}
	}
}

// Stored indexes hold every run of letters and digits, whatever the tokenizer joins.
func TestAllKeepsTheFormOfStoredIndexes(t *testing.T) {
	alphabet := []rune("aZsé9 -_.@+:/,'’#$%&−\u00ad\u0301\ufe0f存すー한ไİ①")
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom(alphabet, unicode.Latin)).Draw(t, "text")
		var stored strings.Builder
		for _, r := range strings.ToLower(norm.NFKC.String(text)) {
			switch {
			case IsUnspaced(r) && isWordChar(r):
				stored.WriteString(" " + string(r) + " ")
			case isWordChar(r):
				stored.WriteRune(r)
			case r != '\u00ad':
				stored.WriteByte(' ')
			}
		}
		if want := strings.Fields(stored.String()); !slices.Equal(All(text), want) {
			t.Errorf("All(%q) = %q, want %q", text, All(text), want)
		}
	})
}

func TestAroundFindsOtherFormsOfAWord(t *testing.T) {
	text := strings.Repeat("Nothing here. ", 40) + "The city is old. " + strings.Repeat("Nothing here. ", 40)
	if got := Excerpt(text, "cities", 60); !strings.Contains(got, "city") {
		t.Errorf("Around = %q", got)
	}
}
