package extracttools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gateway/bridge/extract/document"
	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/pagedata"
	"gateway/bridge/extract/rows"
	"gateway/bridge/host/tools"
	"gateway/bridge/session"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// extraction is one call of extract, once its page has been read.
type extraction struct {
	args catalog.ExtractArgs
	page *dom.Page
	// globals are the page's JavaScript variables that hold data. Only app_data reads them, and only from a live page.
	globals map[string]string
	// pdf is set instead of page if the tab shows a PDF, whose URL is pdfURL.
	pdf    view.PDF
	pdfURL string
	out    output
	result *catalog.Extracted
}

// extract reads the call's tab, or a saved page, and runs the extractor of the requested kind on it.
func (t *Tools) extract(ctx context.Context, call tools.Call, args catalog.ExtractArgs) (*catalog.Extracted, error) {
	args.Kind = cmp.Or(args.Kind, "list")
	if args.File == "" {
		return tools.ReadingPage(t.Tabs, t.extractFromTab)(ctx, call, args)
	}
	p, err := t.readSavedPage(ctx, call, args)
	if err != nil {
		return nil, err
	}
	return t.extractFrom(ctx, call, extraction{args: args, page: p})
}

// extractFrom runs the extractor of the requested kind. Each extractor fills in e.result.
func (t *Tools) extractFrom(ctx context.Context, call tools.Call, e extraction) (*catalog.Extracted, error) {
	e.result = &catalog.Extracted{Kind: e.args.Kind}
	_, position := catalog.SplitCursor(string(e.args.Cursor))
	e.out = t.newOutput(call, e.args.Output, catalog.Word(position), &e.result.Status)
	if tab := call.ExistingTab(); tab != nil && e.args.File == "" {
		e.out.tabID = tab.ID()
	}
	var err error
	switch e.args.Kind {
	case "article":
		if e.pdf != nil {
			err = e.pdfArticle(ctx)
		} else {
			err = e.article()
		}
	case "tables":
		err = e.tables()
	case "app_data":
		err = e.appData()
	case "schema_org":
		err = e.schemaOrg()
	case "list", "table":
		err = e.rows(ctx)
	default:
		err = fmt.Errorf("the catalog has the kind %q, but no extractor handles it", e.args.Kind)
	}
	if err != nil {
		return nil, err
	}
	return e.result, nil
}

// isEmbeddedData reports whether a kind extracts the data that a page embeds for programs, rather than its content.
func isEmbeddedData(kind string) bool { return kind == "app_data" || kind == "schema_org" }

func (t *Tools) readSavedPage(ctx context.Context, call tools.Call, args catalog.ExtractArgs) (*dom.Page, error) {
	path, err := t.Access.Path(call, args.File)
	if err != nil {
		return nil, err
	}
	p, err := document.ReadPage(ctx, path, args.URL)
	if err != nil {
		return nil, err
	}
	if args.Selector != "" {
		if err := p.Match(args.Selector); err != nil {
			return nil, err
		}
	}
	if args.Kind != "article" && !isEmbeddedData(args.Kind) {
		p.DropHidden()
	}
	return p, nil
}

func (t *Tools) extractFromTab(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.ExtractArgs,
) (*catalog.Extracted, error) {
	part, err := selectedPart(tab, args.RowSelection)
	if err != nil {
		return nil, err
	}
	e := extraction{args: args}
	e.pdf, err = pdfToExtract(ctx, tab, args)
	if err != nil {
		return nil, err
	}
	if e.pdf != nil {
		e.pdfURL = tab.URL()
		return t.extractFrom(ctx, call, e)
	}
	if isEmbeddedData(args.Kind) {
		e.page, e.globals, err = pagedata.Read(ctx, tab.Tab, args.Kind == "app_data")
	} else {
		e.page, err = dom.Read(ctx, tab.Reader, part)
	}
	if err != nil {
		return nil, err
	}
	return t.extractFrom(ctx, call, e)
}

// selectedPart returns the part of the page that a call's selector or mark names.
func selectedPart(tab *session.Tab, args catalog.RowSelection) (part dom.ReadOptions, err error) {
	part.Selector = args.Selector
	if args.Ref != nil {
		part.Ref, err = tab.Reader.ResolveMark(*args.Ref)
	}
	return part, err
}

func (e extraction) article() error {
	found, err := e.page.Article(e.args.Narrowed())
	if err != nil {
		return err
	}
	if found.LacksContent {
		return problem.New(problem.NoTarget, "the page has no main content, only menus, links or a form").
			Try("gw-observe (the tool observe) shows those with marks; the selector body gives all of its text")
	}
	e.result.Count = 1
	e.result.PageType = found.PageType
	e.result.Byline = catalog.Byline{Title: found.Title, Author: found.Author, Date: found.Date, URL: e.page.Address}
	e.result.Formatted, err = e.out.article(e.page, found, e.result.Byline)
	return err
}

func (e extraction) appData() (err error) {
	sources := pagedata.Sources(e.page, e.globals)
	if len(sources) == 0 {
		return rows.NotFound(e.page, "no app data was found")
	}
	e.result.Sources = sources
	e.result.Count = len(sources)
	e.result.Formatted, err = writeValues(e.out, "app data", sources)
	return err
}

func (e extraction) schemaOrg() (err error) {
	result := e.result
	isWantedType := func(name string) bool { return strings.EqualFold(name, e.args.Type) }
	all := pagedata.Items(e.page)
	for _, item := range all {
		result.Types = append(result.Types, item.Types...)
		if e.args.Type == "" || slices.ContainsFunc(item.Types, isWantedType) {
			result.Items = append(result.Items, item)
		}
	}
	result.Types = slices.Compact(slices.Sorted(slices.Values(result.Types)))
	if len(all) == 0 {
		return rows.NotFound(e.page, "no schema.org item was found")
	}
	if len(result.Items) == 0 {
		types := strings.Join(result.Types, ", ")
		return problem.New(problem.NoTarget, "no schema.org item is a %.60s; the page has %.300s", e.args.Type, types).
			Try("ask for one of those")
	}
	if limit := e.rowLimit(); limit > 0 && len(result.Items) > limit {
		result.Note(fmt.Sprintf("these are the first %d of %d items: raise limit", limit, len(result.Items)))
		result.Items = result.Items[:limit]
	}
	result.Total = len(all)
	result.Count = len(result.Items)
	result.Formatted, err = writeValues(e.out, "schema.org items", result.Items)
	return err
}
