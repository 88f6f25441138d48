package match

import (
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

const cached = 2048

// Cache keeps vectors, since most of a page's controls are still there at the next step.
type Cache struct {
	once    sync.Once
	vectors *lru.Cache[[2]string, []float32]
}

// Around returns an embedder that asks a model only for what it does not have.
func (c *Cache) Around(model string, embed Embedder) Embedder {
	c.once.Do(func() { c.vectors, _ = lru.New[[2]string, []float32](cached) }) // The size is valid.
	return func(texts []string) ([][]float32, error) {
		all := make([][]float32, len(texts))
		var wanted []string
		for i, text := range texts {
			all[i], _ = c.vectors.Get([2]string{model, text})
			if all[i] == nil && !slices.Contains(wanted, text) {
				wanted = append(wanted, text)
			}
		}
		if len(wanted) == 0 {
			return all, nil
		}
		fresh, err := embed(wanted)
		if err != nil {
			return nil, err
		}
		for i, text := range texts {
			if all[i] == nil {
				all[i] = fresh[slices.Index(wanted, text)]
				c.vectors.Add([2]string{model, text}, all[i])
			}
		}
		return all, nil
	}
}
