package consent

import (
	"encoding/json"
	"slices"
	"testing"
	"testing/synctest"

	"gateway/bridge/tab/act"
	"gateway/bridge/tab/page/pagetest"
	"gateway/bridge/tab/view"
)

func TestBannersInFramesComeFirst(t *testing.T) {
	b := pagetest.New(t)
	top := b.Navigate("https://shop.test/")
	frame := b.AddFrame("banner", pagetest.MainFrame, "https://consent.test/")
	b.AddFrame("advertisement", pagetest.MainFrame, "https://ads.test/")
	texts := map[string]string{pagetest.MainFrame: "Cookie policy", "banner": "We use cookies"}
	b.Script("bannerText", func(frame string, _ []json.RawMessage) any { return texts[frame] })

	want := []banner{{doc: frame, text: "We use cookies"}, {doc: top, text: "Cookie policy"}}
	if got := findBanners(t.Context(), b.Tab, false); !slices.Equal(got, want) {
		t.Errorf("found %v, want %v", got, want)
	}
}

func TestWhenABannerIsRefusedAutomatically(t *testing.T) {
	loadNextPage := func(b *pagetest.Browser) { b.Navigate("https://shop.test/next") }
	tests := map[string]struct {
		before func(*testing.T, *Refuser, *pagetest.Browser)
		want   bool
	}{
		"on a new page": {func(*testing.T, *Refuser, *pagetest.Browser) {}, true},
		"not with automatic mode off": {
			func(_ *testing.T, r *Refuser, _ *pagetest.Browser) { r.SetAutomatic(false) }, false,
		},
		"not after an action": {func(_ *testing.T, r *Refuser, _ *pagetest.Browser) { r.PageTouched() }, false},
		"after an action on the previous page": {
			func(_ *testing.T, r *Refuser, b *pagetest.Browser) {
				r.PageTouched()
				loadNextPage(b)
			}, true,
		},
		"not a second time": {func(t *testing.T, r *Refuser, _ *pagetest.Browser) { r.newBanners(t.Context()) }, false},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := pagetest.New(t)
				defer b.Tab.MarkClosed() // This ends the polling.
				b.Navigate("https://shop.test/")
				b.Script("bannerText", func(string, []json.RawMessage) any { return "We use cookies" })
				refuser := Observe(&act.Actor{Reader: &view.Reader{Tab: b.Tab}})
				refuser.SetAutomatic(true)

				test.before(t, refuser, b)
				if got := len(refuser.newBanners(t.Context())) > 0; got != test.want {
					t.Errorf("there is a banner to refuse: %t, want %t", got, test.want)
				}
			})
		})
	}
}
