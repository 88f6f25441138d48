package style

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/source"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const maxAttributeLength = 40

// Sources lead from a served style sheet to what the developer wrote.
type Sources struct {
	Resolver *source.Resolver
	// Fetch requests a file from the page's server.
	Fetch func(ctx context.Context, url string) ([]byte, error)
}

// sheets finds the source lines of declarations. It reads a style sheet when it is first needed.
type sheets struct {
	Sources
	session *cdp.Session
	vite    viteServer
	// mu guards headers, which the connection's reader fills.
	mu      sync.Mutex
	headers map[string]*css.StyleSheetHeader
	loaded  map[string]*sheet
}

type sheet struct {
	source.File
	// name describes a sheet that has no file, whose URL is then "".
	name string
	// startLine and startColumn are where a style element's text begins in its page.
	startLine, startColumn int
	// viteFile is set for a sheet that Vite has injected.
	viteFile *viteFile
}

// enable turns on the browser's CSS domain, which then announces every style sheet before it replies.
func (s *sheets) enable(ctx context.Context) error {
	s.headers = map[string]*css.StyleSheetHeader{}
	s.loaded = map[string]*sheet{}
	stop := s.session.Tap(css.StyleSheetAdded.Method, func(event *cdp.Event) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if header := cdp.Params[css.EventStyleSheetAdded](event).Header; header != nil {
			s.headers[string(header.StyleSheetID)] = header
		}
	})
	defer stop()
	// Asking for the document enables the DOM domain, which the CSS domain and node ids need.
	document := s.session.Start(dom.GetDocument.Method, map[string]int{"depth": 0})
	return cdp.WaitAll(ctx, document, s.session.Start(css.Enable.Method, struct{}{}))
}

// locate returns the source of a declaration in a style sheet. If it has none, origin says where it is from.
func (s *sheets) locate(ctx context.Context, d *declaration) (_ *catalog.SourceLocation, origin string) {
	id := d.block.style.StyleSheetID
	if id == "" {
		return nil, "a rule that a script has added or changed"
	}
	if s.loaded[id] == nil {
		s.loaded[id] = s.load(ctx, id)
	}
	found := s.loaded[id]
	if found.URL == "" && found.MapURL == "" {
		return nil, found.name
	}
	if d.place == nil {
		file := s.Resolver.Served(source.Position{URL: found.URL}).File
		return nil, "added by a script to " + cmp.Or(found.name, file)
	}
	line, column := int(d.place.StartLine), int(d.place.StartColumn)
	location := s.Resolver.InFile(ctx, &found.File, line, column)
	switch {
	case found.viteFile != nil:
		found.viteFile.correct(ctx, &location, found.Text, s.Fetch)
	case location.IsMapped:
	case found.URL == "":
		return nil, found.name
	default:
		location.Line += found.startLine
		if line == 0 {
			location.Column += found.startColumn
		}
		if found.startLine > 0 && s.vite.base != "" {
			location.Note = "the served line: Vite adds lines to the page's head"
		}
	}
	return &location, ""
}

func (s *sheets) load(ctx context.Context, id string) *sheet {
	s.mu.Lock()
	header := s.headers[id]
	s.mu.Unlock()
	if header == nil {
		return &sheet{name: "a style sheet that has just been added"}
	}
	// Without the text, only the quoted line is missing.
	text, _ := cdp.Call(ctx, s.session, css.GetStyleSheetText,
		css.GetStyleSheetTextParams{StyleSheetID: protocol.StyleSheetID(id)})
	found := &sheet{File: source.File{Text: text.Text, MapURL: header.SourceMapURL}}
	isFile := header.SourceURL != "" && !header.IsInline && !strings.HasPrefix(header.SourceURL, "data:")
	switch {
	case isFile || header.HasSourceURL:
		found.URL = header.SourceURL
	case header.IsConstructed:
		found.name = "a style sheet that a script has constructed"
	case header.IsInline && s.isInPageSource(ctx, header, text.Text):
		found.URL = header.SourceURL
		found.startLine, found.startColumn = int(header.StartLine), int(header.StartColumn)
	default:
		s.describeOwner(ctx, header, found)
	}
	return found
}

// isInPageSource reports whether a style element is in the page's HTML. The browser says the same of one that a script
// has written with innerHTML, and gives it the position of that script, or none.
func (s *sheets) isInPageSource(ctx context.Context, header *css.StyleSheetHeader, text string) bool {
	if header.StartLine == 0 && header.StartColumn == 0 {
		return false
	}
	var html struct {
		Content string `json:"content"`
	}
	params := pagedomain.GetResourceContentParams{FrameID: header.FrameID, URL: header.SourceURL}
	if cdp.Post(s.session, pagedomain.GetResourceContent, params).Wait(ctx, &html) != nil || html.Content == "" {
		return true
	}
	lines := strings.Split(html.Content, "\n")
	if int(header.StartLine) >= len(lines) {
		return false
	}
	line := lines[int(header.StartLine)]
	firstLine, _, _ := strings.Cut(text, "\n")
	// A script's position is at the end of the script. Columns count UTF-16 units, which are never more than bytes.
	rest := line[min(int(header.StartColumn), len(line)):]
	endsScript := strings.HasSuffix(strings.ToLower(line[:len(line)-len(rest)]), "</script>")
	return !endsScript && strings.Contains(rest, strings.TrimSpace(firstLine))
}

// describeOwner names a sheet after the element that a script has made for it, whose attributes often name the tool.
func (s *sheets) describeOwner(ctx context.Context, header *css.StyleSheetHeader, found *sheet) {
	tag := "style"
	owner, err := cdp.Call(ctx, s.session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: header.OwnerNode})
	if err == nil && owner.Node != nil {
		tag = owner.Node.LocalName
		isNamed := false
		for pair := range slices.Chunk(owner.Node.Attributes, 2) {
			name, value := pair[0], pair[1]
			if name == viteFileAttribute {
				found.viteFile = s.vite.file(value)
				found.URL = found.viteFile.url
			}
			if !isNamed && (name == "id" || strings.HasPrefix(name, "data-")) {
				tag += fmt.Sprintf(" %s=%s", name, textfmt.Quote(textfmt.Truncate(value, maxAttributeLength)))
				isNamed = true
			}
		}
	}
	found.name = "a script's <" + tag + ">"
}
