package main

import (
	"slices"
	"testing"
)

func TestOfTwoCopiesTheOneInItsContextIsMainText(t *testing.T) {
	const first, second = "The ferry leaves at dawn.", "It comes back in the evening."
	e := newExample(page{
		URL:  "https://harbour.example/ferry",
		Type: "article",
		HTML: "<nav><p>Ferry<p>" + first + "<p>Contact us</nav><h1>Ferry</h1><p>" + first + "<p>" + second + "<p>Share",
		Body: "Ferry\n\n" + first + "\n\n" + second,
	})
	if want := []float32{0, 0, 0, 1, 1, 1, 0}; !slices.Equal(e.shares, want) {
		t.Errorf("got %v, want %v", e.shares, want)
	}
}
