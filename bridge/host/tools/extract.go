package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gateway/bridge/extract/article"
	"gateway/bridge/extract/document"
	"gateway/bridge/extract/dom"
	"gateway/bridge/extract/pagedata"
	"gateway/bridge/extract/rows"
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func extract(ctx context.Context, call Call, args catalog.ExtractArgs) (*catalog.Extracted, error) {
	args.Kind = cmp.Or(args.Kind, "list")
	if args.File == "" {
		return reading(extractLive)(ctx, call, args)
	}
	p, err := savedPage(ctx, call, args)
	if err != nil {
		return nil, err
	}
	return extractFrom(ctx, call, p, nil, args)
}

func isPageData(kind string) bool { return kind == "app_data" || kind == "schema_org" }

func savedPage(ctx context.Context, call Call, args catalog.ExtractArgs) (*dom.Page, error) {
	path, err := call.path(args.File)
	if err != nil {
		return nil, err
	}
	p, err := document.ReadPage(ctx, path, args.URL)
	if err == nil && args.Selector != "" {
		err = p.Match(args.Selector)
	}
	if err == nil && args.Kind != "article" && !isPageData(args.Kind) {
		p.DropHidden()
	}
	return p, err
}

func extractLive(
	ctx context.Context,
	call Call,
	tab *session.Tab,
	args catalog.ExtractArgs,
) (*catalog.Extracted, error) {
	var p *dom.Page
	var globals map[string]string
	wanted, err := partOf(tab, args.Rows)
	if err == nil && isPageData(args.Kind) {
		p, globals, err = pagedata.Read(ctx, tab.Tab, args.Kind == "app_data")
	} else if err == nil {
		p, err = dom.Read(ctx, tab.Reader, wanted)
	}
	if err != nil {
		return nil, err
	}
	return extractFrom(ctx, call, p, globals, args)
}

func partOf(tab *session.Tab, args catalog.Rows) (wanted dom.Wanted, err error) {
	wanted.Selector = args.Selector
	if args.Ref != nil {
		var ref page.Ref
		ref, err = tab.Reader.Marker(*args.Ref)
		wanted.Ref = ref
	}
	return wanted, err
}

func rowsWanted(kind string, args catalog.Rows) (rows.Wanted, error) {
	fields, err := rows.ParseFields(args.Fields)
	return rows.Wanted{
		Kind:     kind,
		Narrowed: args.Narrowed(),
		Around:   args.Ref != nil,
		Fields:   fields,
		Nth:      args.Nth,
	}, err
}

func extractFrom(
	ctx context.Context,
	call Call,
	p *dom.Page,
	globals map[string]string,
	args catalog.ExtractArgs,
) (result *catalog.Extracted, err error) {
	result = &catalog.Extracted{Kind: args.Kind}
	_, place := catalog.SplitCursor(string(args.Cursor))
	out := call.output(args.Output, catalog.Word(place), &result.Status)
	if tab := call.existingTab(); tab != nil && args.File == "" {
		out.tabID = tab.ID()
	}
	switch args.Kind {
	case "article":
		err = extractArticle(p, args, out, result)
	case "tables":
		err = extractTables(p, args, out, result)
	case "app_data":
		result.Sources = pagedata.Sources(p, globals)
		if len(result.Sources) == 0 {
			return nil, rows.NoneFound(p, "no app data was found")
		}
		result.Count = len(result.Sources)
		result.Written, err = values(out, "app data", result.Sources)
	case "schema_org":
		err = extractItems(p, args, out, result)
	default:
		err = extractRows(ctx, p, args, out, result)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

func extractArticle(p *dom.Page, args catalog.ExtractArgs, out output, result *catalog.Extracted) error {
	found, err := p.Article(args.Narrowed())
	if err != nil {
		return err
	}
	result.Count, result.Byline = 1, bylineOf(p, found)
	result.Written, err = out.article(p, found, result.Byline)
	return err
}

func bylineOf(p *dom.Page, found article.Article) catalog.Byline {
	return catalog.Byline{Title: found.Title, Author: found.Author, Date: found.Date, URL: p.Address}
}

func extractItems(p *dom.Page, args catalog.ExtractArgs, out output, result *catalog.Extracted) (err error) {
	all := pagedata.Items(p)
	for _, item := range all {
		result.Types = append(result.Types, item.Types...)
		if args.Type == "" ||
			slices.ContainsFunc(item.Types, func(name string) bool { return strings.EqualFold(name, args.Type) }) {
			result.Items = append(result.Items, item)
		}
	}
	result.Types = slices.Compact(slices.Sorted(slices.Values(result.Types)))
	switch {
	case len(all) == 0:
		return rows.NoneFound(p, "no schema.org item was found")
	case len(result.Items) == 0:
		return problem.New(problem.NoTarget, "no schema.org item is a %.60s; the page has %.300s", args.Type, strings.Join(result.Types, ", ")).
			Try("ask for one of those")
	}
	if limit := rowLimit(args.Limit, defaultRows, args.Output); limit > 0 && len(result.Items) > limit {
		result.Note(fmt.Sprintf("these are the first %d of %d items: raise limit", limit, len(result.Items)))
		result.Items = result.Items[:limit]
	}
	result.Total = len(all)
	result.Count = len(result.Items)
	result.Written, err = values(out, "schema.org items", result.Items)
	return err
}
