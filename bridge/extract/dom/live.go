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

// Wanted says what to take of a tab. The zero value is all of it.
type Wanted struct {
	// Selector and Ref name the elements that Matched is to return.
	Selector string
	Ref      page.Ref
	// Only keeps to one element, while that is on the page.
	Only Held
}

// Held is an element that a later reading can be kept to.
type Held struct {
	Doc *page.Doc
	ID  int
}

// liveDoc has a document's elements in the order in which its script knows them.
type liveDoc struct {
	doc   *page.Doc
	nodes []*html.Node
}

// Read takes what shows in a tab, with each frame's tree inside the frame's element.
func Read(ctx context.Context, reader *view.Reader, wanted Wanted) (*Page, error) {
	p := &Page{}
	if only := wanted.Only; only.Doc != nil && !only.Doc.Gone() {
		if err := p.readDoc(ctx, reader, only.Doc, wanted, nil); err != nil || p.Root != nil {
			return p, err
		}
	}
	top, err := reader.Tab.Top(ctx)
	wanted.Only = (Held{})
	if err == nil {
		err = p.readDoc(ctx, reader, top, wanted, nil)
	}
	if p.Root == nil {
		p.Root = &html.Node{Type: html.DocumentNode}
	}
	return p, err
}

func (p *Page) readDoc(ctx context.Context, reader *view.Reader, doc *page.Doc, wanted Wanted, frame *html.Node) error {
	request := map[string]any{"selector": wanted.Selector, "ref": 0, "only": 0}
	if wanted.Ref.Doc == doc {
		request["ref"] = wanted.Ref.ID
	}
	if wanted.Only.Doc == doc {
		request["only"] = wanted.Only.ID
	}
	got, err := page.Read[struct {
		Tokens      string `json:"tokens"`
		Base        string `json:"base"`
		HasPassword bool   `json:"hasPassword"`
	}](ctx, doc, "flatten", request)
	if err != nil || got.Tokens == "" {
		return err
	}
	p.HasPassword = p.HasPassword || got.HasPassword
	own := &Page{Root: frame}
	own.rebase(got.Base)
	if frame == nil {
		own.Root = &html.Node{Type: html.DocumentNode}
		p.Root, p.Base, p.Address = own.Root, own.Base, doc.URL()
	}
	nodes := build(own.Root, got.Tokens)
	p.live = append(p.live, liveDoc{doc, nodes})
	for _, n := range nodes {
		if frame != nil {
			own.embed(n)
		}
		if id := Attr(n, "gw-frame"); id != "" {
			// Writers of text pass over a frame's content.
			n.Data, n.DataAtom = "div", atom.Div
			err := reader.InFrame(
				ctx,
				protocol.FrameID(id),
				func(ctx context.Context, inner *page.Doc) error { return p.readDoc(ctx, reader, inner, wanted, n) },
			)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// embed makes a frame's element fit into the page around it.
func (p *Page) embed(n *html.Node) {
	switch {
	case Is(n, "head"):
		n.Parent.RemoveChild(n)
	case Is(n, "html", "body"):
		n.Attr = append(n.Attr, html.Attribute{Key: "gw-was", Val: n.Data})
		n.Data, n.DataAtom = "div", atom.Div
	}
	for i, attribute := range n.Attr {
		if slices.Contains([]string{"href", "src", "data-src"}, attribute.Key) {
			n.Attr[i].Val = p.Resolve(attribute.Val)
		}
	}
}

// build reads the tokens of script/extract/flatten.ts. The HTML parser would rearrange what scripts have nested freely.
func build(parent *html.Node, tokens string) (elements []*html.Node) {
	for tokens != "" {
		end := strings.IndexAny(tokens, "\x01\x04")
		switch {
		case end != 0:
			if end < 0 {
				end = len(tokens)
			}
			parent.AppendChild(&html.Node{Type: html.TextNode, Data: tokens[:end]})
			tokens = tokens[end:]
		case tokens[0] == '\x04':
			parent, tokens = parent.Parent, tokens[1:]
		default:
			var head string
			head, tokens, _ = strings.Cut(tokens[1:], "\x03")
			parts := strings.Split(head, "\x02")
			el := &html.Node{Type: html.ElementNode, Data: parts[0], DataAtom: atom.Lookup([]byte(parts[0]))}
			for i := 2; i < len(parts); i += 2 {
				el.Attr = append(el.Attr, html.Attribute{Key: parts[i-1], Val: parts[i]})
			}
			parent.AppendChild(el)
			parent = el
			elements = append(elements, el)
		}
	}
	return elements
}

// Locate returns the document of the first of some elements, and the numbers that its script knows them by: -1 for any
// that is another's. The document is nil for a saved page.
func (p *Page) Locate(elements ...*html.Node) (*page.Doc, []int) {
	for _, live := range p.live {
		if len(elements) == 0 || !slices.Contains(live.nodes, elements[0]) {
			continue
		}
		at := make(map[*html.Node]int, len(elements))
		for _, el := range elements {
			at[el] = -1
		}
		for index, n := range live.nodes {
			if at[n] < 0 {
				at[n] = index
			}
		}
		indexes := make([]int, len(elements))
		for i, el := range elements {
			indexes[i] = at[el]
		}
		return live.doc, indexes
	}
	return nil, nil
}

// Marks numbers elements. One that cannot be numbered gets 0.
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

// Hold lets a later Read be kept to an element.
func (p *Page) Hold(ctx context.Context, el *html.Node) (Held, error) {
	doc, indexes := p.Locate(el)
	if doc == nil {
		return Held{}, nil
	}
	id, err := page.Call[int](ctx, doc, "hold", indexes[0])
	return Held{doc, id}, err
}
