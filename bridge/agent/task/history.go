package task

import (
	"slices"

	"gateway/bridge/model/llm"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// These limits keep the conversation within a model's context window. The sizes are those that resultSize gives.
const (
	// maxResultLength limits the characters of one tool result.
	maxResultLength = 2 * catalog.DefaultBudget
	// maxHistorySize is the size of all results together at which old ones are dropped.
	maxHistorySize = 4 * catalog.DefaultBudget
	// maxSignedHistorySize replaces maxHistorySize while the conversation has signed thinking. The server then hides old
	// results itself, so this only keeps a request within the API's limits on bytes and images.
	maxSignedHistorySize = 30 * catalog.DefaultBudget
	// keptHistorySize is the most that remains after results have been dropped.
	keptHistorySize = 5 * catalog.DefaultBudget / 2
	// keptViews is the most results with a page that remain. Two let the model compare a page with the one before.
	keptViews = 2
	// droppedResult replaces a result that is over these limits.
	droppedResult = "[an old result, dropped]"

	// minImageSize is the length of a text that costs about as many tokens as a screenshot.
	minImageSize = 6000
	// imageBytesPerSize scales a large image's bytes, so that maxSignedHistorySize stays well below 32 MB of base64.
	imageBytesPerSize = 32
)

// resultSize returns the bytes of a result's text, plus an equivalent for each of its images.
func resultSize(call *llm.Call) int {
	size := len(call.Result)
	for _, image := range call.Images {
		size += max(minImageSize, len(image.Data)/imageBytesPerSize)
	}
	return size
}

// splitCalls returns a conversation's calls in order, divided by whether the model has read their results.
func splitCalls(turns []*llm.Turn) (read, unread []*llm.Call) {
	firstUnread := len(turns) - 1
	for i, turn := range turns {
		if turn.FromModel {
			firstUnread = i
		}
	}
	for i, turn := range turns {
		if i < firstUnread {
			read = append(read, turn.Calls...)
		} else {
			unread = append(unread, turn.Calls...)
		}
	}
	return read, unread
}

// dropOldResults replaces old tool results with droppedResult if the conversation has grown too large. It drops many at
// once and otherwise changes nothing, because each edit restarts the server's prompt cache and invalidates signed
// thinking. Results that the model has not read yet always stay.
func dropOldResults(turns []*llm.Turn) {
	read, unread := splitCalls(turns)
	calls := slices.Concat(read, unread)
	limit := maxHistorySize
	if slices.ContainsFunc(turns, func(turn *llm.Turn) bool { return turn.HasSignedThinking }) {
		limit = maxSignedHistorySize
	}
	totalSize := 0
	for _, call := range calls {
		totalSize += resultSize(call)
	}
	if totalSize <= limit {
		return
	}
	var views, newerSize int
	hasDropped := false
	for i, call := range slices.Backward(calls) {
		size := resultSize(call)
		newerSize += size
		if call.View {
			views++
		}
		isOld := (call.View && views > keptViews) || newerSize > keptHistorySize
		if isOld && i < len(read) && size > len(droppedResult) {
			call.Result = droppedResult
			call.Images = nil
			hasDropped = true
		}
	}
	if hasDropped {
		for _, turn := range turns {
			turn.HasSignedThinking = false
		}
	}
}

// dropUnreadImages removes the images that the model has not seen yet, and tells it so in their results. It reports
// whether there were any.
func dropUnreadImages(turns []*llm.Turn) (found bool) {
	_, unread := splitCalls(turns)
	for _, call := range unread {
		if len(call.Images) > 0 {
			call.Images = nil
			call.Result += "\nYou cannot see this picture, because your server has refused it. Work with the page's text."
			found = true
		}
	}
	return found
}

// handOver prepares a conversation for another model. The earlier model's replies become reports in text, because a
// server refuses another model's reasoning, and may refuse tool calls that have none.
func handOver(turns []*llm.Turn) {
	for i, turn := range turns {
		if !turn.FromModel {
			continue
		}
		report := &llm.Turn{Calls: turn.Calls}
		if turn.Text != "" {
			report.Text = "Not the user, but the model that had this task before you, wrote: " + textfmt.Quote(
				turn.Text,
			)
		}
		for _, call := range report.Calls {
			call.Images = nil
		}
		turns[i] = report
	}
}
