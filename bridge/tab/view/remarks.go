package view

import (
	"slices"

	"gateway/bridge/tab/page"
)

// Remark says what an action has done to a mark, where its line does not show that. An example is a move to another
// list.
type Remark struct {
	Doc *page.Doc `json:"-"`
	// Ref is the script's number for the mark.
	Ref int `json:"ref"`
	// Text is script text, and so may have marks in it.
	Text string `json:"text"`
}

// WithRemarks returns c with each of the later snapshot's remarks at the end of its mark's line. That line counts as
// changed even if it is the same in both snapshots.
func (c Changes) WithRemarks(after *Snapshot) Changes {
	c.Updated = slices.Clone(c.Updated)
	remarked := map[int]string{}
	for _, remark := range after.Remarks {
		hasMark := func(line Line) bool {
			return line.Doc == remark.Doc && slices.Contains(page.Refs(line.Text), remark.Ref)
		}
		lineIndex := slices.IndexFunc(after.Lines, hasMark)
		if lineIndex < 0 || remarked[lineIndex] == remark.Text {
			continue
		}
		line := after.Lines[lineIndex]
		index := slices.IndexFunc(c.Updated, func(change Change) bool { return hasMark(change.Line) })
		if index < 0 {
			index = len(c.Updated)
			c.Updated = append(c.Updated, Change{Line: line, Sign: signChanged, at: lineIndex})
		}
		c.Updated[index].Text += " (" + remark.Text + ")"
		remarked[lineIndex] = remark.Text
	}
	return c
}
