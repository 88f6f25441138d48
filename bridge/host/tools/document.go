package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	// A page that never rests is taken as it is, this long after it should have.
	restLimit     = 5 * time.Second
	bytesPerToken = 4
)

func snapshotPage(ctx context.Context, call Call, args catalog.SnapshotArgs) (*catalog.Snapshot, error) {
	if args.IdleMs > 0 {
		resting := catalog.Condition{Type: "stable", Target: "nodes", HoldMs: &args.IdleMs}
		if _, _, _, err := await(
			ctx,
			call,
			wait.Wait{Conditions: []catalog.Condition{resting}, Timeout: wait.Millis(&args.IdleMs, 0) + restLimit},
		); err != nil {
			return nil, err
		}
	}
	result, err := reading(serialise)(ctx, call, args)
	if err != nil {
		return nil, err
	}
	// Before it is cut or saved, since half of a secret would not be found.
	result.Content = call.announcingMasks(
		result.Content,
		call.ReplyFilter(catalog.SnapshotPage.Entry).Text(result.Content),
	)
	whole := result.Content
	budget := orDefault(args.Budget, catalog.DefaultBudget)
	result.Stats.ByteLength = len(whole)
	result.Stats.EstimatedTokens = len(whole) / bytesPerToken
	result.Truncated = budget > 0 && utf8.RuneCountInString(whole) > budget
	if result.Truncated {
		result.Content = textfmt.Truncate(whole, max(budget-200, budget/2, 1))
		// Half a line may be half a mark.
		if end := strings.LastIndexByte(result.Content, '\n'); end > 0 && !strings.HasSuffix(result.Format, "html") {
			result.Content = result.Content[:end]
		}
	}
	if result.Truncated || args.Save {
		saved, err := call.save(
			"",
			"snapshot",
			cmp.Or(map[string]string{"ax_tree": ".txt", "markdown": ".md"}[result.Format], ".html"),
			[]byte(whole),
		)
		if err != nil {
			return nil, err
		}
		result.FilePath = saved.FilePath
		if result.Truncated {
			result.Note(fmt.Sprintf("cut from %s: all is in %s", textfmt.Size(saved.Bytes), saved.FilePath))
		}
	}
	return result, nil
}

func serialise(ctx context.Context, _ Call, tab *session.Tab, args catalog.SnapshotArgs) (*catalog.Snapshot, error) {
	top, err := tab.Top(ctx)
	if err == nil && args.ForceRerender {
		err = top.Do(ctx, "nextFrame")
	}
	if err != nil {
		return nil, err
	}
	about, _, err := tab.Reader.Page(ctx)
	if err != nil {
		return nil, err
	}
	result := &catalog.Snapshot{Format: cmp.Or(args.Format, "ax_tree"), Title: about.Title, URL: about.URL}
	switch result.Format {
	case "html":
		result.Content, err = page.Read[string](ctx, top, "pageHTML", orDefault(args.PierceShadow, true))
	case "unrendered_html":
		var served []byte
		served, err = tab.Capture.Served(ctx)
		result.Content = string(served)
	default:
		var whole *catalog.Reading
		whole, _, err = tab.Reader.Observe(ctx, view.Request{Form: strings.TrimSuffix(result.Format, "_tree")})
		if err == nil {
			result.Content = whole.Body
		}
	}
	return result, err
}

func getElement(ctx context.Context, _ Call, tab *session.Tab, args catalog.ElementArgs) (*catalog.Element, error) {
	most := orDefault(args.Budget, catalog.DefaultBudget)
	if args.Only == "" {
		most = (most + 3) / 4
	}
	ref, err := tab.Reader.Locate(ctx, args.Target(), "read")
	var target any = ref.ID
	if problem.Is(err, problem.NotVisible) {
		target = args.Selector
		ref.Doc, err = tab.Top(ctx)
	}
	if err != nil {
		return nil, err
	}
	element, err := page.Read[*catalog.Element](ctx, ref.Doc, "details", target, orDefault(args.Nth, 0), most)
	if err != nil {
		return nil, err
	}
	placement, err := view.PlacementOf(ctx, ref.Doc)
	if err != nil {
		return nil, err
	}
	element.Box = placement.Rect(element.Box)
	element.Only = args.Only
	return element, nil
}

func fingerprint(ctx context.Context, call Call, tab *session.Tab, _ catalog.NoArgs) (*catalog.Identity, error) {
	top, err := tab.Top(ctx)
	if err != nil {
		return nil, err
	}
	profile, err := page.Call[map[string]json.RawMessage](ctx, top, "identity")
	if err != nil {
		return nil, err
	}
	profile["headless"], _ = json.Marshal(tab.Headless) // Neither can fail.
	profile["emulated"], _ = json.Marshal(call.Session.Setup().Emulation.Settings())
	return &catalog.Identity{Profile: profile}, nil
}

var paperInches = map[string][2]float64{
	"A4":     {8.27, 11.69},
	"A3":     {11.69, 16.54},
	"Letter": {8.5, 11},
	"Legal":  {8.5, 14},
}

func savePDF(ctx context.Context, call Call, tab *session.Tab, args catalog.PDFArgs) (*catalog.Saved, error) {
	paper := paperInches[cmp.Or(args.Paper, "A4")]
	reveal := tab.ConcealSecrets(ctx, "PDF")
	defer reveal()
	var printed pagedomain.PrintToPDFResult
	err := tab.Session.Start(pagedomain.PrintToPDF.Method, map[string]any{
		"paperWidth":        paper[0],
		"paperHeight":       paper[1],
		"landscape":         args.Landscape,
		"printBackground":   true,
		"preferCSSPageSize": args.Paper == "" && !args.Landscape,
	}).Wait(ctx, &printed)
	if err != nil {
		return nil, err
	}
	return call.save(args.Path, "page", ".pdf", printed.Data)
}
