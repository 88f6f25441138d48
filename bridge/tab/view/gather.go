package view

import (
	"context"
	"errors"
	"strconv"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// The control characters with which script/view/lines.ts and view.ts structure their text.
const (
	unitSeparator = "\x02"
	// frameSeparator precedes each field of a unit that stands for a frame: its ID, its indentation and its mark.
	frameSeparator = "\x03"
	// wrapUnit stands between the end of the page and its top, in a view that began at the scroll position.
	wrapUnit = "\x04"
)

// unit is the smallest piece of the view at which the script can resume reading: a line, or a preformatted block.
type unit struct {
	Line
	position *position
}

// position locates a unit in the script's latest reading of a document.
type position struct {
	doc   *page.Doc
	index int
	// outer is the position of the document's frame in the parent document, or nil in the outermost document.
	outer *position
	// isInPDF is true if index is that of a line of a PDF.
	isInPDF bool
}

// docView is the script's view or snapshot of one document: ViewReply and SnapshotReply in script/view.
type docView struct {
	// Units holds the units, joined by unitSeparator.
	Units string `json:"units"`
	// Partial is true if the units do not cover the whole document.
	Partial bool `json:"partial"`
	// StartsMidPage is true if the units begin at the scroll position rather than at the top.
	StartsMidPage bool `json:"rotated"`
	// ScrollDirections lists the directions in which a frame can be scrolled, such as "above,below".
	ScrollDirections string `json:"more"`
	// Gate is the kind of gate that the document shows, or "".
	Gate string `json:"gate"`
	// Parts are the blocks that the units belong to.
	Parts []part `json:"parts"`

	// Only a snapshot has these fields. Snapshot describes them.
	Elsewhere string   `json:"elsewhere"`
	Jumped    bool     `json:"jumped"`
	Removed   bool     `json:"removed"`
	Remarks   []Remark `json:"remarks"`

	// isPDF is true if the units are the lines of a PDF.
	isPDF bool
	// firstLine is the index of the first unit: in a PDF, or -1 if it precedes those of the script.
	firstLine int
}

// nesting describes where a document lies in the view.
type nesting struct {
	// level is the number of frames around the document.
	level int
	// indent is the indentation of the document's lines, in the forms that are trees.
	indent int
	// resumed is true if the reading begins in this document or in a frame inside it.
	resumed bool
}

// readFunc returns the view of one document.
type readFunc func(context.Context, *page.Doc, nesting) (docView, error)

// gatherer joins the views of a document and of all the frames in it, in reading order.
type gatherer struct {
	tab  *page.Tab
	read readFunc
	// cursorLevel is the nesting level of the document that the starting cursor points into. It is at most 0 if there
	// is no cursor.
	cursorLevel int
	// targetSize is about how much text is wanted, or 0 for all.
	targetSize int

	// The remaining fields are the result. size is the length of the units in bytes.
	units     []unit
	size      int
	elsewhere []Line
	remarks   []Remark
	parts     []part
	docs      []*page.Doc
	gate      *catalog.Gate
	// incomplete is true if the units stop before the end of the view because targetSize was reached.
	incomplete bool
	// isPDF is true if the units are the lines of a PDF.
	isPDF bool
	// These are true if the docView field of the same name was true for any document. jumped is the top document's.
	partial, startsMidPage, removed, jumped bool
}

// gather reads a document and its frames into g.
func (g *gatherer) gather(ctx context.Context, doc *page.Doc) error {
	view, err := g.read(ctx, doc, nesting{resumed: true})
	if err != nil {
		return err
	}
	g.jumped = view.Jumped
	g.isPDF = view.isPDF
	return g.addDoc(ctx, doc, view, nil, 0)
}

// addDoc appends a document's units, and reads each of its frames in the place where the frame stands.
func (g *gatherer) addDoc(ctx context.Context, doc *page.Doc, view docView, outer *position, level int) error {
	g.docs = append(g.docs, doc)
	doc.NoteShown()
	g.startsMidPage = g.startsMidPage || view.StartsMidPage
	g.removed = g.removed || view.Removed
	g.partial = g.partial || view.Partial
	if view.Gate != "" && g.gate == nil {
		g.gate = &catalog.Gate{Kind: view.Gate}
	}
	for _, text := range splitUnits(view.Elsewhere) {
		if !isFrameUnit(text) {
			g.elsewhere = append(g.elsewhere, Line{Doc: doc, Text: text})
		}
	}
	for _, remark := range view.Remarks {
		remark.Doc = doc
		g.remarks = append(g.remarks, remark)
	}
	texts := splitUnits(view.Units)
	positions := make([]position, len(texts))
	// Frames add units of their own, so starts holds the index in g.units of each of the document's units.
	starts := make([]int, 0, len(texts))
	defer func() { g.addParts(doc, view.Parts, starts) }()
	for index, text := range texts {
		starts = append(starts, len(g.units))
		positions[index] = position{doc: doc, index: max(view.firstLine+index, 0), outer: outer, isInPDF: view.isPDF}
		at := &positions[index]
		if !isFrameUnit(text) {
			g.addUnit(text, at)
			continue
		}
		if err := g.addFrame(ctx, parseFrameUnit(text), at, level+1); err != nil {
			return err
		}
		if g.incomplete {
			return nil
		}
	}
	g.incomplete = view.Partial && g.targetSize > 0
	return nil
}

func (g *gatherer) addUnit(text string, at *position) {
	g.units = append(g.units, unit{Line: Line{Doc: at.doc, Text: text}, position: at})
	g.size += len(text)
}

// addFrame appends a frame's mark and then its content. A frame that has gone or does not answer is marked unreadable,
// unless the reading resumes inside that frame, which is an error.
func (g *gatherer) addFrame(ctx context.Context, frame frameUnit, at *position, level int) error {
	if g.targetSize > 0 && g.size > g.targetSize*2 {
		// More than twice the wanted text has been gathered, so the frame is not read for this reply. Its mark is added
		// only so that a cursor can point at it.
		g.addUnit(frame.mark, at)
		g.incomplete = true
		return nil
	}
	// If the cursor points into the frame, an earlier reply has shown the frame's mark.
	resumed := len(g.units) == 0 && level <= g.cursorLevel

	frameCtx, cancel := withFrameTimeout(ctx, g.tab, frame.id)
	defer cancel()
	var view docView
	doc, err := g.tab.Doc(frameCtx, frame.id)
	if err == nil {
		view, err = g.read(frameCtx, doc, nesting{level: level, indent: frame.indent, resumed: resumed})
	}
	if err != nil {
		isUnavailable := errors.Is(err, page.ErrGone) || frameCtx.Err() != nil
		if ctx.Err() != nil || resumed || !isUnavailable {
			return err
		}
		noteSkippedFrame(ctx)
		g.addFrameMark(frame.mark, " unreadable", at)
		return nil
	}
	if !resumed {
		state := ""
		if view.ScrollDirections != "" {
			state = " more=" + view.ScrollDirections
		}
		g.addFrameMark(frame.mark, state, at)
	}
	return g.addDoc(ctx, doc, view, at, level)
}

// addFrameMark appends a frame's mark with a state inserted before its closing bracket. In a form without marks, it
// appends nothing.
func (g *gatherer) addFrameMark(mark, state string, at *position) {
	if end := strings.LastIndexByte(mark, ']'); end >= 0 {
		g.addUnit(mark[:end]+state+mark[end:], at)
	}
}

// lines returns the gathered units, split at their line breaks.
func (g *gatherer) lines() []Line {
	lines := make([]Line, 0, len(g.units))
	for _, u := range g.units {
		for text := range strings.SplitSeq(u.Text, "\n") {
			lines = append(lines, Line{Doc: u.Doc, Text: text})
		}
	}
	return lines
}

func splitUnits(units string) []string {
	if units == "" {
		return nil
	}
	return strings.Split(units, unitSeparator)
}

// frameUnit is the placeholder that the script writes where a frame's content belongs.
type frameUnit struct {
	id     protocol.FrameID
	indent int
	// mark is the line for the frame element itself.
	mark string
}

func isFrameUnit(text string) bool { return strings.HasPrefix(text, frameSeparator) }

func parseFrameUnit(text string) frameUnit {
	fields := strings.SplitN(text, frameSeparator, 4)
	indent, _ := strconv.Atoi(fields[2]) // The script always writes a number here.
	return frameUnit{id: protocol.FrameID(fields[1]), indent: indent, mark: fields[3]}
}
