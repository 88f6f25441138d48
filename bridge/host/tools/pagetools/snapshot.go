package pagetools

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"gateway/bridge/host/tools"
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	// idleTimeout is how much longer than idle_ms a snapshot waits for a page that keeps changing.
	idleTimeout   = 5 * time.Second
	bytesPerToken = 4
)

// snapshotPage returns the whole page in one format. If the page exceeds the budget, the reply has its start, and a
// file has all of it.
func (t *Tools) snapshotPage(
	ctx context.Context,
	call tools.Call,
	args catalog.SnapshotArgs,
) (*catalog.Snapshot, error) {
	if args.IdleMs > 0 {
		idle := wait.Wait{
			Conditions: []catalog.Condition{{Type: "stable", Target: "nodes", HoldMs: &args.IdleMs}},
			Timeout:    wait.Millis(&args.IdleMs, 0) + idleTimeout,
		}
		if _, err := Await(ctx, t.Tabs, call, idle); err != nil {
			return nil, err
		}
	}
	result, err := tools.ReadingPage(t.Tabs, serialisePage)(ctx, call, args)
	if err != nil {
		return nil, err
	}
	// Redact before truncating or saving, because half of a secret would not be recognised.
	whole := call.RedactWith(call.ReplyFilter(t.Redactor, catalog.SnapshotPage.Entry), result.Content)
	result.Stats.ByteLength = len(whole)
	result.Stats.EstimatedTokens = len(whole) / bytesPerToken
	budget := tools.OrDefault(args.Budget, catalog.DefaultBudget)
	result.Content, result.Truncated = truncateSnapshot(whole, result.Format, budget)
	if !result.Truncated && !args.Save {
		return result, nil
	}
	saved, err := t.Files.Save(call, "", "snapshot", snapshotExtension(result.Format), []byte(whole))
	if err != nil {
		return nil, err
	}
	result.FilePath = saved.FilePath
	if result.Truncated {
		result.Note(fmt.Sprintf("cut from %s: all is in %s", textfmt.Size(saved.Bytes), saved.FilePath))
	}
	return result, nil
}

// truncateSnapshot cuts content to a budget of characters, leaving room for the reply's notice. A budget of 0 keeps
// all.
func truncateSnapshot(content, format string, budget int) (_ string, truncated bool) {
	if budget <= 0 || utf8.RuneCountInString(content) <= budget {
		return content, false
	}
	content = textfmt.Truncate(content, max(budget-200, budget/2, 1))
	// End with a whole line, because half a line may hold half a mark's number.
	if end := strings.LastIndexByte(content, '\n'); end > 0 && !strings.HasSuffix(format, "html") {
		content = content[:end]
	}
	return content, true
}

func snapshotExtension(format string) string {
	switch format {
	case "ax_tree":
		return ".txt"
	case "markdown":
		return ".md"
	default:
		return ".html"
	}
}

func serialisePage(
	ctx context.Context,
	_ tools.Call,
	tab *session.Tab,
	args catalog.SnapshotArgs,
) (*catalog.Snapshot, error) {
	top, err := tab.Top(ctx)
	if err != nil {
		return nil, err
	}
	if args.ForceRerender {
		if err := top.Do(ctx, "nextFrame"); err != nil {
			return nil, err
		}
	}
	about, _, err := tab.Reader.Page(ctx)
	if err != nil {
		return nil, err
	}
	result := &catalog.Snapshot{Format: cmp.Or(args.Format, "ax_tree"), Title: about.Title, URL: about.URL}
	switch result.Format {
	case "html":
		result.Content, err = page.Read[string](ctx, top, "pageHTML", tools.OrDefault(args.PierceShadow, true))
	case "unrendered_html":
		var served []byte
		served, err = tab.Capture.PageSource(ctx)
		result.Content = string(served)
	default:
		var reading *catalog.ViewPart
		reading, _, err = tab.Reader.Observe(ctx, view.Request{Form: strings.TrimSuffix(result.Format, "_tree")})
		if err == nil {
			result.Content = reading.Body
		}
	}
	return result, err
}
