package pagetools

import (
	"cmp"
	"context"

	"gateway/bridge/host/tools"
	"gateway/bridge/session"
	"gateway/bridge/tab/screenshot"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// takeScreenshot saves a picture of the page. If the page is to be compared with an earlier picture, a difference makes
// the call fail, as an unmet expectation does.
func (t *Tools) takeScreenshot(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.ScreenshotArgs,
) (*catalog.Captured, error) {
	if args.Compare == "" {
		return SaveScreenshot(ctx, call, tab, args)
	}
	path, err := t.Access.Path(call, args.Compare)
	if err != nil {
		return nil, err
	}
	baseline, err := screenshot.ReadBaseline(path, args.Compare)
	if err != nil {
		return nil, err
	}
	tab.NoteShownSecrets(ctx)
	var result *catalog.Captured
	err = call.Session.WhileDrawn(ctx, tab, func() (err error) {
		result, err = screenshot.Compare(ctx, tab.Reader, args, baseline)
		return err
	})
	if err != nil {
		return nil, err
	}
	err = cmp.Or(
		savePicture(call, result.Screenshot, "screenshot"),
		savePicture(call, result.Comparison.Difference, "difference"),
	)
	if err != nil {
		return nil, err
	}
	if result.Comparison.IsSame {
		return result, nil
	}
	return result, problem.New(problem.Unmet, "the page differs from %s", args.Compare).
		Try("if the change is intended, take a new screenshot to compare with")
}
