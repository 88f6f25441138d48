package dispatch

import (
	"context"

	"gateway/libs/catalog"
)

// refreshSettings reloads config.toml if it has changed, so that the person's edits apply to the very next call. It
// also loads the stored secrets, so that they can be redacted from the reply.
func (d *Dispatcher) refreshSettings(ctx context.Context, req *request, next handler) (catalog.Result, error) {
	if err := d.Enforcer.RefreshPolicy(ctx); err != nil && !req.tool.RunsWithBadConfig {
		return nil, err
	}
	d.Secrets.Prepare(ctx)
	return next(ctx, req)
}
