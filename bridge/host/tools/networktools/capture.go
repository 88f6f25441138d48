package networktools

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"gateway/bridge/host/tools"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/memory"
	"gateway/bridge/tab/capture"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const defaultHARLimit = 250

// captureLog returns the log of the call's tab, or an empty log if there is no tab. Reading a log does not need the
// tab's queue, so these tools answer even while the page is stuck.
func captureLog(call tools.Call) *capture.Log {
	if tab := call.ExistingTab(); tab != nil {
		return tab.Capture
	}
	return capture.New()
}

// lastMatching returns the last limit items that match, or all that match if limit is 0. It never returns nil.
func lastMatching[T any](items []T, limit int, matches func(T) bool) []T {
	matching := slices.DeleteFunc(append([]T{}, items...), func(item T) bool { return !matches(item) })
	return lastItems(matching, limit)
}

// lastActionTime returns when the tab's latest action began, in Unix milliseconds, or 0 if there has been none.
func lastActionTime(call tools.Call) int64 {
	if tab := call.ExistingTab(); tab != nil {
		return max(0, tab.CalledAt().UnixMilli())
	}
	return 0
}

// parseSince converts the argument since to Unix milliseconds.
func parseSince(call tools.Call, since string) (int64, error) {
	if strings.EqualFold(strings.NewReplacer("_", "", "-", "").Replace(since), "lastaction") {
		return lastActionTime(call), nil
	}
	if millis, err := strconv.ParseFloat(cmp.Or(since, "0"), 64); err == nil {
		return int64(millis), nil
	}
	millis, err := memory.ParseTime("since", since)
	if err != nil {
		return 0, problem.From(err).Try("give last_action, an age such as 90s, or milliseconds since 1970")
	}
	return millis, nil
}

func listStreams(_ context.Context, call tools.Call, args catalog.StreamsArgs) (*catalog.Streams, error) {
	matches := func(s catalog.Stream) bool {
		return (args.Type == "" || s.Type == args.Type) && (!args.ActiveOnly || !s.Closed)
	}
	return &catalog.Streams{Streams: lastMatching(captureLog(call).Streams(), 0, matches)}, nil
}

func clearCapture(_ context.Context, call tools.Call, args catalog.ClearArgs) (*catalog.Cleared, error) {
	result := &catalog.Cleared{Cleared: []string{args.Scope}}
	if args.StreamID != "" {
		if err := captureLog(call).ClearStream(string(args.StreamID)); err != nil {
			return nil, err
		}
		result.Cleared = []string{"streams"}
		result.Message = "cleared " + string(args.StreamID)
		return result, nil
	}
	if args.Scope == "" || args.Scope == "all" {
		result.Cleared = []string{"network", "streams"}
	}
	for _, scope := range result.Cleared {
		captureLog(call).Clear(scope)
	}
	result.Message = "cleared " + strings.Join(result.Cleared, " and ")
	return result, nil
}

// exportHAR returns the tab's requests as a HAR document. It writes a file if the caller asks for one, or if the
// document is too long to print.
func (t *Tools) exportHAR(ctx context.Context, call tools.Call, args catalog.HARArgs) (*catalog.Exported, error) {
	urlMatches, err := urlmatch.Compile(args.Pattern)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, tools.ReadTimeout)
	defer cancel()
	matches := func(e capture.Exchange) bool { return urlMatches(e.URL) }
	exchanges := lastMatching(captureLog(call).Requests(), tools.OrDefault(args.Limit, defaultHARLimit), matches)
	har, err := json.Marshal(capture.HAR(ctx, exchanges, args.IncludeSecrets))
	if err != nil {
		return nil, err
	}
	result := &catalog.Exported{Entries: len(exchanges)}
	if args.Path == "" && !args.Save {
		result.HAR = har
		if len(har) <= catalog.DefaultBudget {
			return result, nil
		}
	}
	saved, err := t.Files.Save(call, args.Path, "har", ".har", har)
	if err != nil {
		return nil, err
	}
	result.FilePath = saved.FilePath
	return result, nil
}
