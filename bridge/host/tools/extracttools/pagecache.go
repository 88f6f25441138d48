package extracttools

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"gateway/bridge/host/tools"
	"gateway/libs/catalog"
)

const (
	maxCacheEntries = 8
	cacheLifetime   = 10 * time.Minute
)

// pageCache keeps the latest results that have been delivered only in part. A call with a cursor then gets its page
// quickly, and from the same content as the earlier pages. Its zero value is ready, and it is safe for concurrent use.
type pageCache struct {
	mu sync.Mutex
	// entries is ordered from oldest to newest.
	entries []cacheEntry
}

type cacheEntry struct {
	key    string
	whole  any
	stored time.Time
}

// cacheKey identifies a result by the arguments that produce it. Sessions do not share entries.
func cacheKey(call tools.Call, parts ...string) string {
	return fmt.Sprintf("%v %q", call.Session.Caller, parts)
}

// cachedOrLoad returns the cached result if the call has a cursor into it, and otherwise calls load.
func cachedOrLoad[T any](c *pageCache, key string, cursor catalog.Word, load func() (*T, error)) (*T, error) {
	if whole, ok := c.get(key).(*T); ok && cursor != "" {
		return whole, nil
	}
	return load()
}

func (c *pageCache) get(key string) any {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, entry := range c.entries {
		if entry.key == key {
			return entry.whole
		}
	}
	return nil
}

// update keeps a whole result if pages remain after the one just delivered, and otherwise drops it.
func (c *pageCache) update(key string, delivered catalog.Formatted, whole any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = slices.DeleteFunc(c.entries, func(entry cacheEntry) bool { return entry.key == key })
	if delivered.NextCursor == "" {
		return
	}
	excess := max(0, len(c.entries)+1-maxCacheEntries)
	c.entries = append(slices.Delete(c.entries, 0, excess), cacheEntry{key, whole, time.Now()})
	time.AfterFunc(cacheLifetime, c.dropExpired)
}

func (c *pageCache) dropExpired() {
	c.mu.Lock()
	defer c.mu.Unlock()
	isExpired := func(entry cacheEntry) bool { return time.Since(entry.stored) >= cacheLifetime }
	c.entries = slices.DeleteFunc(c.entries, isExpired)
}
