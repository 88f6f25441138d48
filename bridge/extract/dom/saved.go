package dom

import (
	"bytes"
	"context"
	"io"
	"regexp"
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

// Parse parses saved HTML without running or fetching anything. address is the page's URL. If address is "", the
// page's canonical link is used.
func Parse(data []byte, address string) (*Page, error) {
	return ParseContext(context.Background(), data, address)
}

// ParseContext is like Parse, but stops when ctx ends. Use it for files that may be large.
func ParseContext(ctx context.Context, data []byte, address string) (*Page, error) {
	root, err := parseHTML(ctx, data)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, problem.New(problem.BadRequest, "the content cannot be read as HTML: %v", err).
			Try("check that the file is a saved page, and not empty")
	}
	if address == "" {
		if canonical := First(root, isCanonicalLink); canonical != nil {
			address = Attr(canonical, "href")
		}
	}
	p := &Page{Root: root, Address: address}
	p.setBase(address)
	if base := First(root, Tagged("base")); base != nil {
		p.setBase(p.Resolve(Attr(base, "href")))
	}
	return p, nil
}

// parseHTML detects the encoding of data and parses it.
func parseHTML(ctx context.Context, data []byte) (*html.Node, error) {
	// A page that was saved as UTF-8 often still declares the encoding that it was served in.
	contentType := ""
	if utf8.Valid(data) {
		contentType = "text/html; charset=utf-8"
	}
	decoded, err := charset.NewReader(bytes.NewReader(data), contentType)
	if err != nil {
		return nil, err
	}
	withoutBOM := transform.NewReader(decoded, unicode.UTF8BOM.NewDecoder())
	return html.Parse(contextReader{ctx, withoutBOM})
}

func isCanonicalLink(n *html.Node) bool { return Is(n, "link") && Attr(n, "rel") == "canonical" }

// contextReader is a reader that fails once its context has ended.
type contextReader struct {
	ctx    context.Context
	source io.Reader
}

func (r contextReader) Read(buffer []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.source.Read(buffer)
}

// ParseSelector compiles a CSS selector. An invalid selector is a BadRequest error.
func ParseSelector(selector string) (cascadia.SelectorGroup, error) {
	group, err := cascadia.ParseGroup(selector)
	if err != nil {
		return nil, problem.New(problem.BadRequest, "%.100q is not a valid CSS selector: %v", selector, err).
			Try("correct the selector")
	}
	return group, nil
}

// Match applies a CSS selector to a saved page, so that Matched returns the matching elements.
func (p *Page) Match(selector string) error {
	group, err := ParseSelector(selector)
	if err != nil {
		return err
	}
	for _, n := range cascadia.QueryAll(p.Root, group) {
		n.Attr = append(n.Attr, html.Attribute{Key: "gw-match"})
	}
	return nil
}

// DropHidden makes a saved page resemble a live one. It removes the elements that the markup hides, as well as scripts,
// styles, noscript elements, unselected options, and templates other than shadow roots. It gives each checkbox and
// radio button a gw-checked attribute.
func (p *Page) DropHidden() {
	var hidden []*html.Node
	Walk(p.Root, func(n *html.Node) bool {
		if isHidden(n) {
			hidden = append(hidden, n)
			return false
		}
		if isCheckable(n) {
			n.Attr = append(n.Attr, html.Attribute{Key: "gw-checked", Val: strconv.FormatBool(Has(n, "checked"))})
		}
		return true
	})
	for _, n := range hidden {
		n.Parent.RemoveChild(n)
	}
}

var hidingStyle = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)

func isHidden(n *html.Node) bool {
	switch {
	case Is(n, "html", "body"):
		// Some pages hide all of their content until their scripts have run.
		return false
	case Is(n, "script", "style", "noscript"),
		Is(n, "template") && !Has(n, "shadowrootmode"),
		Is(n, "option") && !Has(n, "selected"):
		return true
	}
	return Has(n, "hidden") || hidingStyle.MatchString(Attr(n, "style"))
}

func isCheckable(n *html.Node) bool {
	if !Is(n, "input") {
		return false
	}
	inputType := strings.ToLower(Attr(n, "type"))
	return inputType == "checkbox" || inputType == "radio"
}
