package tools

import (
	"context"

	"gateway/bridge/extract/web"
)

// FetchSource requests a source file from the web through the browser, within the person's limits.
func FetchSource(ctx context.Context, call Call, url string) ([]byte, error) {
	files := sourceFiles{session: call.Session, visitor: web.Visitor{Open: call.Session.OpenBackgroundTab}}
	defer files.visitor.Close()
	return files.Fetch(ctx, url)
}
