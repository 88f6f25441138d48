package view

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// A frame in another process may be stuck, and must not take the page's view with it.
const frameLimit = 5 * time.Second

// unit is a line, or the lines of a preformatted block: the smallest thing that a walk can start at.
type unit struct {
	Line
	// place is its index in the latest walk of each document, from the top one down.
	place *place
}

type place struct {
	doc   *page.Doc
	index int
	outer *place
}

// share is one document's answer.
type share struct {
	Units     string `json:"units"`
	Partial   bool   `json:"partial"`
	Rotated   bool   `json:"rotated"`
	More      string `json:"more"`
	Elsewhere string `json:"elsewhere"`
	Jumped    bool   `json:"jumped"`
	Removed   bool   `json:"removed"`
	Gate      string `json:"gate"`
}

// gatherer joins the shares of a document and of the frames in it.
type gatherer struct {
	tab *page.Tab
	// ask gets a document's share. level counts the frames around it, and depth is its indentation.
	ask func(ctx context.Context, doc *page.Doc, level, depth int, resumed bool) (share, error)
	// resumeLevels is how many frames deep the first unit lies, when going on from a cursor.
	resumeLevels int
	// enough is the size past which no further frame is entered, or 0.
	enough int

	units     []unit
	elsewhere []Line
	size      int
	docs      []*page.Doc
	gate      *catalog.Gate
	// cut is set if the units stop short of the end.
	cut, rotated, jumped, removed, screenful bool
}

func (g *gatherer) gather(ctx context.Context, doc *page.Doc) error {
	own, err := g.ask(ctx, doc, 0, 0, true)
	if err != nil {
		return err
	}
	g.jumped = own.Jumped
	return g.add(ctx, doc, own, nil, 0)
}

func (g *gatherer) add(ctx context.Context, doc *page.Doc, own share, outer *place, level int) error {
	g.docs = append(g.docs, doc)
	doc.NoteShown()
	g.rotated = g.rotated || own.Rotated
	g.removed = g.removed || own.Removed
	g.screenful = g.screenful || own.Partial
	if own.Gate != "" && g.gate == nil {
		g.gate = &catalog.Gate{Kind: own.Gate}
	}
	for _, text := range splitUnits(own.Elsewhere) {
		if !strings.HasPrefix(text, frameSign) {
			g.elsewhere = append(g.elsewhere, Line{doc, text})
		}
	}
	texts := splitUnits(own.Units)
	places := make([]place, len(texts))
	for index, text := range texts {
		places[index] = place{doc, index, outer}
		if !strings.HasPrefix(text, frameSign) {
			g.push(doc, text, &places[index])
		} else if err := g.addFrame(ctx, text, &places[index], level+1); err != nil || g.cut {
			return err
		}
	}
	g.cut = own.Partial && g.enough > 0
	return nil
}

func (g *gatherer) push(doc *page.Doc, text string, at *place) {
	g.units = append(g.units, unit{Line{doc, text}, at})
	g.size += len(text)
}

func (g *gatherer) addFrame(ctx context.Context, text string, at *place, level int) error {
	fields := strings.SplitN(text, frameSign, 4)
	id := protocol.FrameID(fields[1])
	header := fields[3]
	depth, _ := strconv.Atoi(fields[2]) // The script wrote it.
	resumed := len(g.units) == 0 && level <= g.resumeLevels
	if g.enough > 0 && g.size > g.enough*2 {
		// This unit will not fit, and says where to go on from.
		g.push(at.doc, header, at)
		g.cut = true
		return nil
	}
	limited, cancel := g.tab.WatchFrame(ctx, id)
	defer cancel()
	limited, cancel = context.WithTimeout(limited, frameLimit)
	defer cancel()
	var own share
	doc, err := g.tab.Doc(limited, id)
	if err == nil {
		own, err = g.ask(limited, doc, level, depth, resumed)
	}
	state := ""
	switch {
	case err == nil && own.More != "":
		state = " more=" + own.More
	case err == nil:
	case ctx.Err() != nil || resumed || !errors.Is(err, page.ErrGone) && limited.Err() == nil:
		return err
	default:
		state = " unreadable"
		noteSkippedFrame(ctx)
	}
	if end := strings.LastIndexByte(header, ']'); end >= 0 && !resumed {
		g.push(at.doc, header[:end]+state+header[end:], at)
	}
	if err != nil {
		return nil // The frame's line says that it could not be read.
	}
	return g.add(ctx, doc, own, at, level)
}

// lines splits the units at their line breaks.
func (g *gatherer) lines() []Line {
	lines := make([]Line, 0, len(g.units))
	for _, u := range g.units {
		for text := range strings.SplitSeq(u.Text, "\n") {
			lines = append(lines, Line{u.Doc, text})
		}
	}
	return lines
}
