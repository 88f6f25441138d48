package tools

import "context"

type askingKey struct{}

// WithAskingWatcher returns a context in which each request for the person's help calls watch: with 1 when the request
// opens, and with -1 when it ends. That includes the requests of a recipe's steps and rows.
func WithAskingWatcher(ctx context.Context, watch func(change int)) context.Context {
	return context.WithValue(ctx, askingKey{}, watch)
}

// NoteAsking tells the context's watcher, if it has one, that the person is being asked. Call end afterwards.
func NoteAsking(ctx context.Context) (end func()) {
	watch, isWatched := ctx.Value(askingKey{}).(func(int))
	if !isWatched {
		return func() {}
	}
	watch(1)
	return func() { watch(-1) }
}
