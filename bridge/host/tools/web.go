package tools

import (
	"cmp"
	"context"
	"slices"

	"gateway/bridge/extract/web"
	"gateway/bridge/extract/web/search"
	"gateway/bridge/internal/urlmatch"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const defaultHits = 8

// webAddress reads a caller's URL, or with none takes that of the call's tab.
func webAddress(call Call, given string) (url string, err error) {
	if tab := call.existingTab(); given == "" && tab != nil {
		url = tab.URL()
	} else if url, err = call.address(given); err != nil {
		return "", err
	}
	if urlmatch.Canonical(url) == "" {
		return "", problem.New(problem.BadRequest, "%.100q is not a web address", url).
			Try("give an http or https URL; read_download reads files")
	}
	return url, call.Session.Setup().Rules.Refuse(url)
}

func inBackground[R any](call Call, work func(*web.Visitor) (*R, error)) (*R, error) {
	visitor := &web.Visitor{Open: call.Session.OpenBackgroundTab}
	defer visitor.Close()
	return work(visitor)
}

// paged gives a page of a result whose Content load has made whole.
func paged[R any](
	call Call,
	key []string,
	cursor catalog.Word,
	budget *int,
	content func(*R) *catalog.Written,
	load func(*web.Visitor) (*R, error),
) (*R, error) {
	whole, err := resume(call, key, cursor, func() (*R, error) { return inBackground(call, load) })
	if err != nil {
		return nil, err
	}
	result := *whole
	*content(&result), err = call.output(catalog.Output{Budget: budget}, cursor, nil).text(content(whole).Content)
	if err != nil {
		return nil, err
	}
	setAside(call, key, content(&result), whole)
	return &result, nil
}

func readURL(ctx context.Context, call Call, args catalog.ReadURLArgs) (*catalog.PageRead, error) {
	url, err := webAddress(call, args.URL)
	if err != nil {
		return nil, err
	}
	content := func(r *catalog.PageRead) *catalog.Written { return &r.Written }
	return paged(
		call,
		[]string{"read", url, args.Selector},
		args.Cursor,
		args.MaxChars,
		content,
		func(visitor *web.Visitor) (*catalog.PageRead, error) {
			got, err := visitor.Visit(ctx, web.Request{URL: url, Selector: args.Selector})
			if err != nil {
				return nil, err
			}
			reading, err := got.Read(ctx, args.Selector != "")
			if err != nil {
				return nil, err
			}
			call.remembering(catalog.PageKind, new(args.Selector == ""))(reading)
			return &catalog.PageRead{
				Status:  catalog.Status{Notices: slices.Clip(reading.Notes)},
				Byline:  reading.Byline,
				Via:     reading.Via,
				Written: catalog.Written{Content: reading.Markdown},
			}, nil
		},
	)
}

func llmSurface(ctx context.Context, call Call, args catalog.SurfaceArgs) (*catalog.Surface, error) {
	url, err := webAddress(call, args.URL)
	if err != nil {
		return nil, err
	}
	return inBackground(call, func(visitor *web.Visitor) (*catalog.Surface, error) { return visitor.Surface(ctx, url) })
}

func llmFetch(ctx context.Context, call Call, args catalog.LLMFetchArgs) (*catalog.Fetched, error) {
	url, err := webAddress(call, args.URL)
	if err != nil {
		return nil, err
	}
	content := func(f *catalog.Fetched) *catalog.Written { return &f.Written }
	return paged(
		call,
		[]string{"fetch", url, args.As},
		args.Cursor,
		args.MaxChars,
		content,
		func(visitor *web.Visitor) (*catalog.Fetched, error) {
			fetched, reading, err := visitor.Fetch(ctx, url, args.As)
			if err == nil {
				call.remembering(catalog.PageKind, nil)(reading)
			}
			return fetched, err
		},
	)
}

func searchWeb(ctx context.Context, call Call, args catalog.SearchArgs) (*catalog.Searched, error) {
	return inBackground(call, func(visitor *web.Visitor) (*catalog.Searched, error) {
		return search.Run(ctx, visitor, args.Search, cmp.Or(args.MaxResults, defaultHits), call.Progress)
	})
}
