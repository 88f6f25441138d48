package dispatch

import (
	"context"

	"gateway/libs/catalog"
)

// listPictures copies the pictures of a result's view to its status, where every tool's result has them.
func (d *Dispatcher) listPictures(ctx context.Context, req *request, next handler) (catalog.Result, error) {
	result, err := next(ctx, req)
	if view := catalog.ViewIn(result); view != nil {
		result.Outcome().Pictures = view.PagePictures
	}
	return result, err
}
