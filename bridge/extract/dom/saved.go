package dom

import (
	"bytes"
	"context"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gateway/libs/problem"
)

// Parse reads saved HTML. Nothing in it is run or fetched. address is where it came from, or "".
func Parse(data []byte, address string) (*Page, error) {
	return ParseFile(context.Background(), data, address)
}

// cancellable is a reader that fails once its context has ended.
type cancellable struct {
	ctx    context.Context
	source io.Reader
}

func (c cancellable) Read(buffer []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.source.Read(buffer)
}

// ParseFile is Parse for a file that may be large. It gives up when ctx ends.
func ParseFile(ctx context.Context, data []byte, address string) (*Page, error) {
	// A page that was saved as UTF-8 often still declares what it was served as.
	reader, err := charset.NewReader(
		bytes.NewReader(data),
		map[bool]string{true: "text/html; charset=utf-8"}[utf8.Valid(data)],
	)
	var root *html.Node
	if err == nil {
		root, err = html.Parse(cancellable{ctx, transform.NewReader(reader, unicode.UTF8BOM.NewDecoder())})
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, problem.New(problem.BadRequest, "it cannot be read as HTML: %v", err).
			Try("check that the file is a saved page, and not empty")
	}
	p := &Page{Root: root}
	if canonical := First(
		root,
		func(n *html.Node) bool { return Is(n, "link") && Attr(n, "rel") == "canonical" },
	); canonical != nil &&
		address == "" {
		address = Attr(canonical, "href")
	}
	p.Address = address
	p.rebase(address)
	if base := First(root, Tagged("base")); base != nil {
		p.rebase(p.Resolve(Attr(base, "href")))
	}
	return p, nil
}

func (p *Page) rebase(address string) {
	if parsed, err := url.Parse(address); err == nil && parsed.IsAbs() {
		p.Base = parsed
	}
}

// Selector reads a CSS selector.
func Selector(selector string) (cascadia.SelectorGroup, error) {
	group, err := cascadia.ParseGroup(selector)
	if err != nil {
		return nil, problem.New(problem.BadRequest, "%.100q is not a valid CSS selector: %v", selector, err).
			Try("correct it")
	}
	return group, nil
}

// Match notes the matches of a selector in a saved page, for Matched.
func (p *Page) Match(selector string) error {
	group, err := Selector(selector)
	for _, n := range cascadia.QueryAll(p.Root, group) {
		n.Attr = append(n.Attr, html.Attribute{Key: "gw-match"})
	}
	return err
}

var hidingStyle = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)

// DropHidden takes out of a saved page what its markup says does not show.
func (p *Page) DropHidden() {
	var hidden []*html.Node
	Walk(p.Root, func(n *html.Node) bool {
		hides := Is(n, "script", "style", "noscript") || Is(n, "template") && !Has(n, "shadowrootmode") ||
			Has(n, "hidden") ||
			hidingStyle.MatchString(Attr(n, "style"))
		// A page that waits for its scripts may hide all of itself.
		hides = hides && !Is(n, "html", "body") || Is(n, "option") && !Has(n, "selected")
		if hides {
			hidden = append(hidden, n)
		} else if Is(n, "input") && slices.Contains([]string{"checkbox", "radio"}, strings.ToLower(Attr(n, "type"))) {
			n.Attr = append(n.Attr, html.Attribute{Key: "gw-checked", Val: strconv.FormatBool(Has(n, "checked"))})
		}
		return !hides
	})
	for _, n := range hidden {
		n.Parent.RemoveChild(n)
	}
}
