package record

// IsEmpty reports whether the trail has no steps.
func (t *Recording) IsEmpty() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.steps) == 0
}
