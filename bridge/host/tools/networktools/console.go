package networktools

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/tab/capture"
	"gateway/libs/catalog"
)

// sourcesTimeout limits the reading of scripts and source maps for one reply. Later frames keep their served positions.
const sourcesTimeout = 15 * time.Second

func consoleLogs(ctx context.Context, call tools.Call, args catalog.ConsoleArgs) (*catalog.Logs, error) {
	window, err := newListWindow(call, args.Recent)
	if err != nil {
		return nil, err
	}
	result := &catalog.Logs{Logs: []catalog.LogEntry{}}
	tab := call.ExistingTab()
	if tab == nil {
		return result, nil
	}
	messages := slices.DeleteFunc(tab.Capture.Console(), func(message capture.ConsoleMessage) bool {
		// Errors are listed at every level.
		levelMatches := args.Level == "" || message.Level == "error" || message.Level == args.Level
		return !levelMatches || !window.includes(message.Timestamp, message.Page)
	})
	result.OtherSites = window.otherSites
	fold := func() {
		if !args.All {
			messages = foldRepeats(messages, consoleKey, func(m *capture.ConsoleMessage) *int { return &m.Count })
		}
	}
	fold()
	messages = lastItems(messages, window.limit)
	tab.Capture.Expand(ctx, messages)
	// Objects can be compared only once they are written out.
	fold()
	result.Logs = describeMessages(ctx, call, messages, args.All)
	return result, nil
}

// consoleKey is the same for messages that repeat one another.
func consoleKey(message capture.ConsoleMessage) string {
	key := fmt.Sprint(message.Page.Number, message.Level, message.Message, message.ObjectIDs())
	for _, frame := range message.Frames[:min(1, len(message.Frames))] {
		key += fmt.Sprint(frame.URL, frame.Line, frame.Column)
	}
	return key
}

// describeMessages takes the messages' stacks through their source maps, and marks where a new page begins.
func describeMessages(
	ctx context.Context,
	call tools.Call,
	messages []capture.ConsoleMessage,
	withAllFrames bool,
) []catalog.LogEntry {
	ctx, cancel := context.WithTimeout(ctx, sourcesTimeout)
	defer cancel()
	tab := call.ExistingTab()
	sources := tools.NewSourceResolver(call, tab)
	defer sources.Close()
	entries := make([]catalog.LogEntry, len(messages))
	pages := make([]capture.PageLoad, len(messages))
	// The latest messages come first, in case the time runs out.
	for i, message := range slices.Backward(messages) {
		entries[i] = message.LogEntry
		entries[i].Trace = sources.Stack(ctx, message.Frames, withAllFrames)
		pages[i] = message.Page
	}
	for i, mark := range navigationMarks(pages, tab.Capture.CurrentPage()) {
		entries[i].PageMark = mark
	}
	return entries
}
