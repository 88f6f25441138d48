package memorytools

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"gateway/bridge/host/tools"
	"gateway/libs/catalog"
)

const (
	defaultRecallLimit = 5
	maxRecallLimit     = 100
	defaultListLimit   = 20
)

func (t *Tools) recall(ctx context.Context, call tools.Call, args catalog.RecallArgs) (*catalog.Recalled, error) {
	limit := min(cmp.Or(args.Limit, defaultRecallLimit), maxRecallLimit)
	return t.Memory.Recall(ctx, call.Session.Name, string(args.Query), args.MemoryFilter, limit)
}

func (t *Tools) browsingHistory(
	_ context.Context,
	_ tools.Call,
	args catalog.BrowsingHistoryArgs,
) (*catalog.History, error) {
	return t.Memory.History(args.MemoryFilter, tools.OrDefault(args.Limit, defaultListLimit))
}

func (t *Tools) forgetPages(_ context.Context, _ tools.Call, args catalog.ForgetArgs) (*catalog.Forgotten, error) {
	url := strings.TrimSpace(tools.OrDefault(args.URL, ""))
	filter := catalog.MemoryFilter{
		Domain: tools.OrDefault(args.Domain, ""),
		Before: tools.OrDefault(args.OlderThan, ""),
	}
	return t.Memory.Forget(url, filter)
}

func (t *Tools) importPages(
	_ context.Context,
	call tools.Call,
	args catalog.MemoryAddArgs,
) (*catalog.MemoryAdded, error) {
	return t.Memory.Import(call.Session.Caller, args)
}

// exportPages writes all pages to a temporary file, which the caller removes. If the caller is interrupted first, the
// next host removes the file.
func (t *Tools) exportPages(
	ctx context.Context,
	_ tools.Call,
	args catalog.MemoryExportArgs,
) (*catalog.MemoryExported, error) {
	file, err := t.Home.CreateTemp()
	if err != nil {
		return nil, err
	}
	count, exportErr := t.Memory.Export(ctx, cmp.Or(args.Format, "jsonl"), file)
	closeErr := file.Close()
	if err := cmp.Or(exportErr, closeErr); err != nil {
		return nil, errors.Join(err, os.Remove(file.Name()))
	}
	return &catalog.MemoryExported{FilePath: file.Name(), Pages: count}, nil
}

func (t *Tools) memoryStatus(
	ctx context.Context,
	_ tools.Call,
	args catalog.MemoryStatusArgs,
) (*catalog.MemoryState, error) {
	return t.Memory.State(ctx, args.Embed)
}
