package extracttools

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"gateway/libs/catalog"
)

func TestOnlyACursorContinuesACachedResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // The clock is simulated.
		var cache pageCache
		morePages := catalog.Formatted{NextCursor: "10"}
		store := func(key string) { cache.update(key, morePages, new("cached")) }
		expect := func(when string, cursor catalog.Word, want string) {
			t.Helper()
			got, _ := cachedOrLoad(&cache, "key", cursor, func() (*string, error) { return new("loaded"), nil })
			if *got != want {
				t.Errorf("%s: the result was %s, want %s", when, *got, want)
			}
		}

		store("key")
		expect("with a cursor", "10", "cached")
		expect("without a cursor", "", "loaded")
		cache.update("key", catalog.Formatted{}, new("cached"))
		expect("after the last page", "10", "loaded")

		store("key")
		for i := range maxCacheEntries {
			expect("while there is room", "10", "cached")
			store(fmt.Sprint("other", i))
		}
		expect("once newer results have filled the cache", "10", "loaded")

		store("key")
		time.Sleep(cacheLifetime + time.Second)
		expect("after its lifetime", "10", "loaded")
	})
}

func TestSheetIndex(t *testing.T) {
	names := []string{"Totals", "1"}
	for sheet, want := range map[string]int{"totals": 0, "1": 1, "2": 1, "0": -1, "Other": -1} {
		if got := sheetIndex(sheet, names); got != want {
			t.Errorf("sheetIndex(%q) = %d, want %d", sheet, got, want)
		}
	}
}
