package capture

import "slices"

// buffer is a list that evicts its oldest items to stay within a count and a total size.
type buffer[T comparable] struct {
	maxItems, maxBytes int
	// items are oldest first. sizes holds the size of each item, and bytes their sum.
	items []T
	sizes []int
	bytes int
}

func (b *buffer[T]) add(item T, size int) {
	b.items = append(b.items, item)
	b.sizes = append(b.sizes, 0)
	b.growAt(len(b.items)-1, size)
}

// grow adds to the size of an item, unless the item has been evicted.
func (b *buffer[T]) grow(item T, size int) {
	if i := slices.Index(b.items, item); i >= 0 {
		b.growAt(i, size)
	}
}

func (b *buffer[T]) growAt(i, size int) {
	b.sizes[i] += size
	b.bytes += size
	for len(b.items) > b.maxItems || b.bytes > b.maxBytes {
		b.removeAt(0)
	}
}

func (b *buffer[T]) removeAt(i int) {
	b.bytes -= b.sizes[i]
	b.items = slices.Delete(b.items, i, i+1)
	b.sizes = slices.Delete(b.sizes, i, i+1)
}

// remove deletes the items that match.
func (b *buffer[T]) remove(matches func(T) bool) {
	for i := len(b.items) - 1; i >= 0; i-- {
		if matches(b.items[i]) {
			b.removeAt(i)
		}
	}
}

func (b *buffer[T]) clear() { b.remove(func(T) bool { return true }) }

// latest returns the newest item that matches, or the zero value if none does.
func (b *buffer[T]) latest(matches func(T) bool) T {
	for _, item := range slices.Backward(b.items) {
		if matches(item) {
			return item
		}
	}
	var zero T
	return zero
}
