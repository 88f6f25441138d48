package memory

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"gateway/bridge/browsertest"
)

func TestPassagesLoseNothing(t *testing.T) {
	browsertest.Property(t, func(t *rapid.T) {
		text := ""
		for range rapid.IntRange(0, 12).Draw(t, "runs") {
			piece := rapid.SampledFrom([]string{"word ", "x", "。", "潮", "\n", "It ends. ", "🍵"}).Draw(t, "piece")
			text += strings.Repeat(piece, rapid.IntRange(1, 900).Draw(t, "count"))
		}
		parts := splitPassages(text)
		for _, part := range parts {
			if !utf8.ValidString(part) || utf8.RuneCountInString(part) > passageSize*6/5 || (part == "" && text != "") {
				t.Fatalf("a part is %q", part)
			}
		}
		if strings.Join(parts, "") != text {
			t.Fatal("the parts are not the text")
		}
	})
}

func TestPassagesEndAtTheStrongestBreak(t *testing.T) {
	filler := func(words int) string { return strings.Repeat("word ", words) }
	for _, test := range []struct{ name, text, wantEnding string }{
		{"line beats sentence", filler(190) + "line\n" + filler(5) + "stop. " + filler(200), "line\n"},
		{"sentence beats word", filler(190) + "stop. " + filler(200), "stop. "},
		{"distant line loses", filler(20) + "line\n" + filler(380), "word "},
		{"Chinese sentence", strings.Repeat("潮", 240) + "。" + strings.Repeat("潮", 260), "。"},
	} {
		parts := splitPassages(test.text)
		if len(parts) != 2 || !strings.HasSuffix(parts[0], test.wantEnding) {
			t.Errorf("%s: got %q, want two passages, the first ending in %q", test.name, parts, test.wantEnding)
		}
	}
}
