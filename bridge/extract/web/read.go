package web

import (
	"bytes"
	"context"
	"io"
	"mime"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"gateway/bridge/extract/article"
	"gateway/bridge/extract/document"
	"gateway/bridge/extract/dom"
	"gateway/libs/catalog"
)

// Reading is the text of a page or document, with its metadata.
type Reading struct {
	catalog.Byline
	Markdown string
	// PageType is "" for a document, and for a part of a page.
	PageType string
	// Via says where the text came from: "rendered", "markdown", or a document's type, such as "pdf".
	Via string
	// Notes tells the caller about content that was left out.
	Notes []string
	// HasPassword is true if the page has a password field.
	HasPassword bool
	// Unstorable is copied from the Response.
	Unstorable bool
	// Remembered is true once the memory has stored the text.
	Remembered bool
}

// Read returns the main text of a page, or the whole text of a document. If narrowed is true, it returns the text of
// the page's matched elements instead. An HTTP error status is an error.
func (r *Response) Read(ctx context.Context, narrowed bool) (*Reading, error) {
	if err := r.Failure(); err != nil {
		return nil, err
	}
	if r.Page != nil {
		return r.readPage(narrowed)
	}
	doc, err := document.Read(ctx, r.Filename(), r.decodedBody())
	if err != nil {
		return nil, err
	}
	reading := &Reading{
		Byline:     catalog.Byline{Title: r.Filename(), URL: r.URL},
		Via:        doc.Type,
		Markdown:   doc.Write("markdown"),
		Notes:      doc.Notes,
		Unstorable: r.Unstorable,
	}
	if r.Type == "text/markdown" {
		reading.Via = "markdown"
	}
	return reading, nil
}

func (r *Response) readPage(narrowed bool) (*Reading, error) {
	found, err := r.Page.Article(narrowed)
	byline := catalog.Byline{Title: found.Title, Author: found.Author, Date: found.Date, URL: r.URL}
	if narrowed {
		// The title and byline do not belong above a part of the page.
		found = article.Article{Body: found.Body}
	}
	var notes []string
	if found.LacksContent {
		notes = []string{"the page has no main content, so this is all of its text; to use it, open it in a tab"}
	}
	return &Reading{
		Notes:       notes,
		PageType:    found.PageType,
		Byline:      byline,
		Via:         "rendered",
		Markdown:    found.Markdown(r.Page.Base),
		HasPassword: r.Page.HasPassword,
		Unstorable:  r.Unstorable,
	}, err
}

// decodedBody returns the body, converted to UTF-8 if it is text and the Content-Type names a known charset.
func (r *Response) decodedBody() []byte {
	if !strings.HasPrefix(r.Type, "text/") {
		return r.Body
	}
	_, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // On failure there is no charset.
	reader, err := charset.NewReaderLabel(params["charset"], bytes.NewReader(r.Body))
	if err != nil {
		return r.Body
	}
	text, _ := io.ReadAll(reader) // The decoder replaces invalid bytes instead of failing.
	return text
}

// Text returns the body as trimmed, valid UTF-8, with Unix line endings and no byte order mark.
func (r *Response) Text() string {
	text := strings.ToValidUTF8(string(r.decodedBody()), "\ufffd")
	return strings.TrimSpace(strings.NewReplacer("\ufeff", "", "\r\n", "\n").Replace(text))
}

// HasRobotsDirective reports whether the X-Robots-Tag header or the robots meta tag has a directive such as "nofollow".
func (r *Response) HasRobotsDirective(directive string) bool {
	directives := r.Header.Get("X-Robots-Tag")
	if r.Page != nil {
		if meta := dom.First(r.Page.Root, isRobotsMeta); meta != nil {
			directives += " " + dom.Attr(meta, "content")
		}
	}
	return strings.Contains(strings.ToLower(directives), directive)
}

func isRobotsMeta(n *html.Node) bool {
	return dom.Is(n, "meta") && strings.EqualFold(dom.Attr(n, "name"), "robots")
}
