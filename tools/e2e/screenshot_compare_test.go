package e2e

import (
	"image/png"
	"regexp"
	"strings"
	"testing"
)

func TestScreenshotsAreCompared(t *testing.T) {
	u := newUser(t)
	// The caret does not blink here, so it is in every picture that does not hide it.
	u.open(`<!doctype html><body style="font: 14px sans-serif">
		<input aria-label=Note style="outline: none; caret-animation: manual">
		<p>Sencha <span id=price>6.20</span></p><div style="height: 90px; overflow: auto"><p style="height: 200px"></div>
		<button id=buy style="background: #2563eb; color: white; border: 0; padding: 8px">Buy</button>
		<div style="height: 900px"></div>`)
	u.do("observe screenshot plain.png")
	u.do("observe screenshot rough.jpg --quality 40")
	u.do("observe screenshot small.jpg --max-width 768")
	u.do("observe screenshot whole.png --full-page")
	before := u.read("plain.png")
	comparisons := []string{"whole.png --full-page", "plain.png", "rough.jpg", "small.jpg"}

	u.eval(`document.querySelector('input').focus()`)
	for _, words := range comparisons {
		u.has(u.do("observe screenshot --compare "+words), "no difference from ")
	}

	u.eval(`price.textContent = '6,20'; buy.style.background = '#1d4ed8'`)
	var reply string
	for _, words := range comparisons {
		reply = u.refused("CONDITION_UNMET", "observe screenshot --compare "+words)
		u.has(reply, "in 2 areas", `in span#price "6,20"`, u.mark("Buy")+` button "Buy"]`)
		u.lacks(reply, "Note")
	}
	path := regexp.MustCompile(`difference: (.*)`).FindStringSubmatch(reply)[1]
	size, err := png.DecodeConfig(strings.NewReader(u.read(path)))
	if err != nil || size.Width != 768 {
		t.Errorf("the difference picture is %d pixels wide (error: %v), want 768", size.Width, err)
	}

	u.write("notes.png", "some text")
	u.write("cut.png", before[:len(before)/2])
	for words, want := range map[string]string{
		"whole.png":           "the sizes differ: whole.png is ",
		"missing.png":         "there is no such file",
		"notes.png":           "it is not a PNG or JPEG picture",
		"cut.png":             "damaged or cut short",
		"plain.png plain.png": "does not write plain.png",
	} {
		u.has(u.refused("BAD_REQUEST", "observe screenshot --compare "+words), want)
	}
	if u.read("plain.png") != before {
		t.Error("the baseline has changed")
	}
}
