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
