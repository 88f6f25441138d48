package dom

import (
	"context"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
)

// This file builds a Page from a live tab, and maps the tree's elements back to the elements in the browser.

// ReadOptions says which part of a tab to read. The zero value reads the whole page.
type ReadOptions struct {
	// Selector and Ref choose the elements that Page.Matched returns.
	Selector string
	Ref      page.Ref
	// Only limits the read to one element's subtree. If that element has gone, the whole page is read.
	Only Handle
}

// Handle identifies an element of a live page across reads. Page.Handle makes one.
type Handle struct {
	Doc *page.Doc
	ID  int
}

// liveDoc is one document of a live page: the top document or a frame's.
type liveDoc struct {
	doc *page.Doc
	// nodes holds the document's elements. The page script knows each element by its index in this slice.
	nodes []*html.Node
}

// flattened is the page script's reply to "flatten".
type flattened struct {
	// Tokens is the serialised tree, which buildTree decodes.
	Tokens      string `json:"tokens"`
	Base        string `json:"base"`
	HasPassword bool   `json:"hasPassword"`
}

// Read returns the visible content of a tab. The tree of each frame is nested inside the frame's element.
func Read(ctx context.Context, reader *view.Reader, options ReadOptions) (*Page, error) {
	p := &Page{}
	if doc := options.Only.Doc; doc != nil && !doc.Gone() {
		err := p.readDoc(ctx, reader, doc, options, nil)
		if err != nil || p.Root != nil {
			return p, err
		}
	}
	options.Only = Handle{}
	top, err := reader.Tab.Top(ctx)
	if err == nil {
		err = p.readDoc(ctx, reader, top, options, nil)
	}
	if p.Root == nil {
		p.Root = &html.Node{Type: html.DocumentNode}
	}
	return p, err
}

// readDoc adds a document and its frames to the page's tree: under the element frame, or as the root if frame is nil.
func (p *Page) readDoc(
	ctx context.Context,
	reader *view.Reader,
	doc *page.Doc,
	options ReadOptions,
	frame *html.Node,
) error {
	request := map[string]any{"selector": options.Selector, "ref": 0, "only": 0}
	if options.Ref.Doc == doc {
		request["ref"] = options.Ref.ID
	}
	if options.Only.Doc == doc {
		request["only"] = options.Only.ID
	}
	reply, err := page.Read[flattened](ctx, doc, "flatten", request)
	if err != nil || reply.Tokens == "" {
		return err
	}
	p.HasPassword = p.HasPassword || reply.HasPassword

	// Each document has its own base URL.
	part := &Page{Root: frame}
	part.setBase(reply.Base)
	if frame == nil {
		part.Root = &html.Node{Type: html.DocumentNode}
		p.Root = part.Root
		p.Base = part.Base
		p.Address = doc.URL()
	}
	nodes := buildTree(part.Root, reply.Tokens)
	p.live = append(p.live, liveDoc{doc, nodes})

	for _, n := range nodes {
		if frame != nil {
			part.adaptForEmbedding(n)
		}
		frameID := protocol.FrameID(Attr(n, "gw-frame"))
		if frameID == "" {
			continue
		}
		// The text and Markdown writers skip the content of an iframe element.
		makeDiv(n)
		err := reader.InFrame(ctx, frameID, func(ctx context.Context, inner *page.Doc) error {
			return p.readDoc(ctx, reader, inner, options, n)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// adaptForEmbedding prepares an element of the frame p to be part of the enclosing page's tree, which has its own
// head, body and base URL.
func (p *Page) adaptForEmbedding(n *html.Node) {
	switch {
	case Is(n, "head"):
		n.Parent.RemoveChild(n)
	case Is(n, "html", "body"):
		n.Attr = append(n.Attr, html.Attribute{Key: "gw-was", Val: n.Data})
		makeDiv(n)
	}
	for i, attribute := range n.Attr {
		switch attribute.Key {
		case "href", "src", "data-src":
			n.Attr[i].Val = p.Resolve(attribute.Val)
		}
	}
}

func makeDiv(n *html.Node) {
	n.Data = "div"
	n.DataAtom = atom.Div
}

// The page script (extract/flatten.ts) serialises a tree with these control characters. An element is written as
//
//	tokenOpen tag (tokenPart name tokenPart value)* tokenContent children tokenClose
//
// HTML would not do: its parser rearranges elements that scripts have nested in ways that markup cannot express.
const (
	tokenOpen    = "\x01"
	tokenPart    = "\x02"
	tokenContent = "\x03"
	tokenClose   = "\x04"
)

// buildTree decodes tokens into nodes under parent, and returns the new elements in document order.
func buildTree(parent *html.Node, tokens string) (elements []*html.Node) {
	for tokens != "" {
		switch tokens[:1] {
		case tokenOpen:
			startTag, rest, _ := strings.Cut(tokens[1:], tokenContent)
			el := decodeElement(startTag)
			parent.AppendChild(el)
			elements = append(elements, el)
			parent = el
			tokens = rest
		case tokenClose:
			parent = parent.Parent
			tokens = tokens[1:]
		default:
			end := strings.IndexAny(tokens, tokenOpen+tokenClose)
			if end < 0 {
				end = len(tokens)
			}
			parent.AppendChild(&html.Node{Type: html.TextNode, Data: tokens[:end]})
			tokens = tokens[end:]
		}
	}
	return elements
}

func decodeElement(startTag string) *html.Node {
	parts := strings.Split(startTag, tokenPart)
	el := &html.Node{Type: html.ElementNode, Data: parts[0], DataAtom: atom.Lookup([]byte(parts[0]))}
	for i := 2; i < len(parts); i += 2 {
		el.Attr = append(el.Attr, html.Attribute{Key: parts[i-1], Val: parts[i]})
	}
	return el
}

// Locate translates elements for a call to the page script. It returns the document of the first element, and each
// element's index in that document, or -1 for an element of another document. For a saved page the document is nil.
func (p *Page) Locate(elements ...*html.Node) (*page.Doc, []int) {
	if len(elements) == 0 {
		return nil, nil
	}
	for _, live := range p.live {
		if slices.Contains(live.nodes, elements[0]) {
			return live.doc, live.indexesOf(elements)
		}
	}
	return nil, nil
}

func (d liveDoc) indexesOf(elements []*html.Node) []int {
	indexOf := make(map[*html.Node]int, len(elements))
	for _, el := range elements {
		indexOf[el] = -1
	}
	for index, n := range d.nodes {
		if _, requested := indexOf[n]; requested {
			indexOf[n] = index
		}
	}
	indexes := make([]int, len(elements))
	for i, el := range elements {
		indexes[i] = indexOf[el]
	}
	return indexes
}

// Marks returns a mark for each element, so that an agent can act on it. An element that cannot have a mark, such as
// any element of a saved page, gets 0.
func (p *Page) Marks(ctx context.Context, elements ...*html.Node) ([]int, error) {
	marks := make([]int, len(elements))
	doc, indexes := p.Locate(elements...)
	if doc == nil {
		return marks, nil
	}
	refs, err := page.Call[[]int](ctx, doc, "flattenedRefs", indexes)
	for i, ref := range refs {
		if ref != 0 {
			marks[i] = page.Ref{Doc: doc, ID: ref}.Number()
		}
	}
	return marks, err
}

// Handle returns a handle to el, for ReadOptions.Only. For a saved page it returns the zero Handle.
func (p *Page) Handle(ctx context.Context, el *html.Node) (Handle, error) {
	doc, indexes := p.Locate(el)
	if doc == nil {
		return Handle{}, nil
	}
	id, err := page.Call[int](ctx, doc, "hold", indexes[0])
	return Handle{doc, id}, err
}
