package match

import (
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

// cacheSize is the number of vectors that a Cache keeps.
const cacheSize = 2048

// cacheKey includes the model, since the vectors of different models cannot be compared.
type cacheKey struct{ model, text string }

// Cache keeps recent embeddings, since most of a page's controls are still there at the next step. The zero value is
// ready to use, and is safe for concurrent use.
type Cache struct {
	once    sync.Once
	vectors *lru.Cache[cacheKey, []float32]
}

// Wrap returns an embedder that calls embed only for the texts that are not in the cache for that model.
func (c *Cache) Wrap(model string, embed Embedder) Embedder {
	c.once.Do(func() { c.vectors, _ = lru.New[cacheKey, []float32](cacheSize) }) // The size is valid.
	return func(texts []string) ([][]float32, error) {
		all := make([][]float32, len(texts))
		var uncached []string
		for i, text := range texts {
			all[i], _ = c.vectors.Get(cacheKey{model, text})
			if all[i] == nil && !slices.Contains(uncached, text) {
				uncached = append(uncached, text)
			}
		}
		if len(uncached) == 0 {
			return all, nil
		}
		fresh, err := embed(uncached)
		if err != nil {
			return nil, err
		}
		for i, text := range texts {
			if all[i] == nil {
				all[i] = fresh[slices.Index(uncached, text)]
				c.vectors.Add(cacheKey{model, text}, all[i])
			}
		}
		return all, nil
	}
}
