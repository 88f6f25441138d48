package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/memory"
	"gateway/bridge/tab/capture"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	defaultListed     = 50
	defaultHAREntries = 250
)

// captured returns the log of the call's tab, or an empty one. It takes no turn, so it also answers while the page cannot.
func captured(call Call) *capture.Log {
	if tab := call.existingTab(); tab != nil {
		return tab.Capture
	}
	return capture.New()
}

// latest returns the last items that pass a test, or for a limit of 0 all that do.
func latest[T any](items []T, limit int, wanted func(T) bool) []T {
	kept := slices.DeleteFunc(append([]T{}, items...), func(item T) bool { return !wanted(item) })
	if limit == 0 {
		return kept
	}
	return kept[max(0, len(kept)-limit):]
}

// lastAction is when the tab's latest action began, in milliseconds.
func lastAction(call Call) int64 {
	if tab := call.existingTab(); tab != nil {
		return max(0, tab.CalledAt().UnixMilli())
	}
	return 0
}

func since(call Call, recent catalog.Recent) (int64, error) {
	if strings.EqualFold(strings.NewReplacer("_", "", "-", "").Replace(string(recent.Since)), "lastaction") {
		return lastAction(call), nil
	}
	if millis, err := strconv.ParseFloat(cmp.Or(string(recent.Since), "0"), 64); err == nil {
		return int64(millis), nil
	}
	millis, err := memory.Moment("since", string(recent.Since))
	if err != nil {
		return 0, problem.From(err).Try("give last_action, an age such as 90s, or milliseconds since 1970")
	}
	return millis, nil
}

func consoleLogs(_ context.Context, call Call, args catalog.ConsoleArgs) (*catalog.Logs, error) {
	from, err := since(call, args.Recent)
	if err != nil {
		return nil, err
	}
	return &catalog.Logs{
		Logs: latest(captured(call).Console(), orDefault(args.Limit, defaultListed), func(entry catalog.LogEntry) bool {
			return entry.Timestamp >= from && (args.Level == "" || entry.Level == "error" || entry.Level == args.Level)
		}),
	}, nil
}

func networkTraffic(_ context.Context, call Call, args catalog.TrafficArgs) (*catalog.Traffic, error) {
	from, badTime := since(call, args.Recent)
	matches, badPattern := urlmatch.Compile(args.URLPattern)
	if err := cmp.Or(badTime, badPattern); err != nil {
		return nil, err
	}
	result := &catalog.Traffic{Traffic: []catalog.Request{}}
	for _, exchange := range latest(captured(call).Requests(), orDefault(args.Limit, defaultListed), func(e capture.Exchange) bool {
		return e.RequestTime >= from && matches(e.URL) && (args.Method == "" || e.Method == args.Method) && (args.ResourceType == "" || e.ResourceType == args.ResourceType)
	}) {
		result.Traffic = append(result.Traffic, exchange.Request)
	}
	result.Count = len(result.Traffic)
	return result, nil
}

func listStreams(_ context.Context, call Call, args catalog.StreamsArgs) (*catalog.Streams, error) {
	return &catalog.Streams{Streams: latest(captured(call).Streams(), 0, func(s catalog.Stream) bool {
		return (args.Type == "" || s.Type == args.Type) && (!args.ActiveOnly || !s.Closed)
	})}, nil
}

func clearCapture(_ context.Context, call Call, args catalog.ClearArgs) (*catalog.Cleared, error) {
	result := &catalog.Cleared{Cleared: []string{args.Scope}}
	if args.StreamID != "" {
		if err := captured(call).ClearStream(string(args.StreamID)); err != nil {
			return nil, err
		}
		result.Cleared = []string{"streams"}
		result.Message = "cleared " + string(args.StreamID)
		return result, nil
	}
	if cmp.Or(args.Scope, "all") == "all" {
		result.Cleared = []string{"network", "streams"}
	}
	for _, scope := range result.Cleared {
		captured(call).Clear(scope)
	}
	result.Message = "cleared " + strings.Join(result.Cleared, " and ")
	return result, nil
}

func exportHAR(ctx context.Context, call Call, args catalog.HARArgs) (*catalog.Exported, error) {
	matches, err := urlmatch.Compile(args.Pattern)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	exchanges := latest(
		captured(call).Requests(),
		orDefault(args.Limit, defaultHAREntries),
		func(e capture.Exchange) bool { return matches(e.URL) },
	)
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
	saved, err := call.save(args.Path, "har", ".har", har)
	if err != nil {
		return nil, err
	}
	result.FilePath = saved.FilePath
	return result, nil
}
