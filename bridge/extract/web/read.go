package web

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"mime"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"gateway/bridge/extract/document"
	"gateway/bridge/extract/dom"
	"gateway/libs/catalog"
)

// Reading is a URL's text.
type Reading struct {
	catalog.Byline
	// Via is rendered, markdown, or a document's type.
	Via, Markdown string
	Notes         []string
	// HasPassword is set for a page with such a field, and Remembered once the memory has it.
	HasPassword, Remembered bool
	// Unstorable is that of the response.
	Unstorable bool
}

// Read returns the main text of a response, or with narrowed set the text of its page's matched elements.
func (r *Response) Read(ctx context.Context, narrowed bool) (*Reading, error) {
	if err := r.Failure(); err != nil {
		return nil, err
	}
	if r.Page != nil {
		found, err := r.Page.Article(narrowed)
		byline := catalog.Byline{Title: found.Title, Author: found.Author, Date: found.Date, URL: r.URL}
		if narrowed {
			found.Title = ""
			found.Author = ""
			found.Date = ""
		}
		return &Reading{
			Byline: byline, Via: "rendered", Markdown: found.Markdown(r.Page.Base), HasPassword: r.Page.HasPassword,
			Unstorable: r.Unstorable,
		}, err
	}
	read, err := document.Read(ctx, r.Filename(), r.decoded())
	if err != nil {
		return nil, err
	}
	reading := &Reading{
		Byline:   catalog.Byline{Title: r.Filename(), URL: r.URL},
		Via:      read.Type,
		Markdown: read.Write("markdown"),
		Notes:    read.Notes,
	}
	reading.Unstorable = r.Unstorable
	if r.Type == "text/markdown" {
		reading.Via = "markdown"
	}
	return reading, nil
}

// decoded is the body, in UTF-8 if the server has said what else it is in.
func (r *Response) decoded() []byte {
	_, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // With none it stays as it is.
	if reader, err := charset.NewReaderLabel(
		params["charset"],
		bytes.NewReader(r.Body),
	); err == nil &&
		strings.HasPrefix(r.Type, "text/") {
		text, _ := io.ReadAll(reader) // Bad bytes are replaced, not refused.
		return text
	}
	return r.Body
}

// Text is the body of a response that is text.
func (r *Response) Text() string {
	return strings.TrimSpace(
		strings.NewReplacer("\ufeff", "", "\r\n", "\n").Replace(strings.ToValidUTF8(string(r.decoded()), "\ufffd")),
	)
}

// Forbids reports whether a page's robots meta tag or header says nofollow or noindex.
func (r *Response) Forbids(what string) bool {
	stated := r.Header.Get("X-Robots-Tag")
	if r.Page != nil {
		meta := dom.First(r.Page.Root, func(n *html.Node) bool {
			return dom.Is(n, "meta") && strings.EqualFold(dom.Attr(n, "name"), "robots")
		})
		stated += " " + dom.Attr(cmp.Or(meta, r.Page.Root), "content")
	}
	return strings.Contains(strings.ToLower(stated), what)
}
