package textfile

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestEncodings(t *testing.T) {
	plain := strings.Repeat("Ada,Oslo\n", 2000)
	for name, c := range map[string]struct{ saved, want string }{
		"UTF-8":                     {"Tea,£4", "Tea,£4"},
		"UTF-8 with a mark":         {"\ufeffRené\r\n", "René\n"},
		"UTF-8 with a late accent":  {plain + "René", plain + "René"},
		"UTF-8 with a lost letter":  {"a\ufffdb", "a\ufffdb"},
		"UTF-8 with control codes":  {"é\v\x1b[0m\x01", "é\v\x1b[0m\x01"},
		"windows-1252":              {"Ren\xe9e M\xfcller,Z\xfcrich\r\n", "Renée Müller,Zürich\n"},
		"windows-1252 signs":        {"It\x92s 5 \x80\r\n", "It’s 5 €\n"},
		"windows-1252, German":      {"M\xfcller;Hauptstra\xdfe 5;K\xf6ln\r\n", "Müller;Hauptstraße 5;Köln\n"},
		"windows-1252, late accent": {plain + "Ren\xe9\n", plain + "René\n"},
		"UTF-16, little-endian":     {"\xff\xfea\x00\xe9\x00\r\x00\n\x00", "aé\n"},
		"UTF-16, big-endian":        {"\xfe\xff\x00a\x00\xe9", "aé"},
		"old Mac line ends":         {"a\rb\r", "a\nb\n"},
		"nothing":                   {"", ""},
	} {
		if got, err := Read(strings.NewReader(c.saved), "a.txt", 1); err != nil || got != c.want {
			t.Errorf("%s: got %.60q, %v", name, got, err)
		}
	}
}

func TestWhatCannotBeDecodedIsRefused(t *testing.T) {
	for saved, want := range map[string]string{
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR":                          "is not text",
		strings.Repeat("\x93\x8c\x8b\x9e\x82\xcc\x93\x56\x8b\x43", 20): "its encoding is uncertain",
		strings.Repeat("a", 1<<20+1):                                   "over the limit",
	} {
		if got, err := Read(strings.NewReader(saved), "a.txt", 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %.20q, %v", saved, got, err)
		}
	}
}

func FuzzUTF8IsNeverChanged(f *testing.F) {
	f.Add("a ~{ b ~} £")
	f.Add("\x1b$B")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Decode([]byte(text), "a.txt")
		isPlain := utf8.ValidString(text) && !strings.ContainsAny(text, "\x00\ufeff")
		if isPlain && (err != nil || got != text) {
			t.Errorf("%q became %q, %v", text, got, err)
		}
	})
}

func TestOnlyAFenceAroundEverythingIsRemoved(t *testing.T) {
	const twoBlocks = "```\na\n```\ntext\n```\nb\n```\n"
	for text, want := range map[string]string{
		"```csv\na,b\n```\n": "\na,b\n",
		"```\na":             "```\na",
		twoBlocks:            twoBlocks,
	} {
		if got := Unfenced(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}
