package view

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/page/pagetest"
)

// numbered joins count copies of a format with a separator. In each copy, %[1]d is its number from 1.
func numbered(format, separator string, count int) string {
	copies := make([]string, count)
	for i := range copies {
		copies[i] = fmt.Sprintf(format, i+1)
	}
	return strings.Join(copies, separator)
}

// answerPartMarks makes the script give every part the mark with ref 900.
func (p *fakePage) answerPartMarks() {
	p.Script("partMarks", func(_ string, args []json.RawMessage) any {
		marks := make([]string, len(decode[[]int](args[0])))
		for i := range marks {
			marks[i] = pagetest.ScriptText(`[@900 region ""]`)
		}
		return marks
	})
}

// snapshotOf returns a whole snapshot with lines that are separated by ";".
func (p *fakePage) snapshotOf(texts string, parts ...part) *Snapshot {
	snapshot := &Snapshot{Whole: true}
	for text := range strings.SplitSeq(pagetest.ScriptText(texts), ";") {
		snapshot.Lines = append(snapshot.Lines, Line{Doc: p.top, Text: text})
	}
	for _, block := range parts {
		block.doc = p.top
		snapshot.parts = append(snapshot.parts, block)
	}
	return snapshot
}

func TestBrief(t *testing.T) {
	const toolbar = `[@1 button "A"] [@2 button "B"] [@3 button "C"%s] [@4 button "D"] [@5 button "E"]`
	ada := &Entry{Values: []string{"Ada"}}
	month := numbered(`[@%[1]d button "%[1]d"]`, ";", 30)
	for name, c := range map[string]struct {
		before, after string
		// gone is a part of the earlier view, and opened one of the later view.
		gone, opened part
		// entry is made in the control with ref 1.
		entry *Entry
		typed bool
		want  string
	}{
		"a dialog has gone": {
			before: "a;b;c;page", after: "page", gone: part{Role: "dialog", Name: "Edit", End: 3},
			want: `- dialog "Edit" (3 lines)`,
		},
		"a card has gone": {
			before: "## Tea;4.00;Remove;page", after: "page", gone: part{End: 3}, want: `- "Tea" (3 lines)`,
		},
		"an alert has gone": {
			before: "alert: No;Try again;page", after: "page", gone: part{Role: "alert", End: 2},
			want: "- alert: No;- Try again",
		},
		"a rebuilt block has lost a line": {before: "a;b;c;d", after: "a;b;d", gone: part{End: 4}, want: "- c"},
		"many rows have gone":             {before: numbered("%d", ";", 20), want: "- 1;- 2;- 3;- … and 17 more lines"},
		"a new mark":                      {before: `[@1 button "A"]`, after: `[@2 button "A"]`, want: `+ [#1 button "A"]`},
		"the entered value": {
			before: `[@1 textbox "N" placeholder="x"]`, after: `[@1 textbox "N" value="Ada"]`, entry: ada,
		},
		"a rewritten value": {
			before: `[@1 textbox "N"]`, after: `[@1 textbox "N" value="ADA"]`, entry: ada,
			want: `~ [#1 textbox "N" value="ADA"]`,
		},
		"an invalid value": {
			before: `[@1 textbox "N"]`, after: `[@1 textbox "N" value="Ada" invalid]`, entry: ada,
			want: `~ [#1 textbox "N" value="Ada" invalid]`,
		},
		"a reset value": {before: `[@1 textbox "N"]`, after: `[@1 textbox "N"]`, entry: ada, want: `~ [#1 textbox "N"]`},
		"news beside the value": {
			before: `[@1 textbox "N"]`, after: `[@1 textbox "N" value="Ada"] taken`, entry: ada,
			want: `~ [#1 textbox "N" value="Ada"] taken`,
		},
		"a secret":             {before: `[@1 textbox "N"]`, after: `[@1 textbox "N" filled]`, entry: &Entry{IsSecret: true}},
		"a tick":               {before: `[@1 switch "N"]`, after: `[@1 switch "N" checked]`, entry: &Entry{Checked: new(true)}},
		"an area was scrolled": {before: `[@1 region "" more=below]`, after: `[@1 region "" more=above]`},
		"a toolbar": {
			before: fmt.Sprintf(toolbar, ""), after: fmt.Sprintf(toolbar, " pressed"),
			want: `~ … [#1 button "C" pressed] …`,
		},
		"a calendar": {
			after: month, opened: part{End: 30},
			want: `+ [#1 region ""] … 30 days, "1" to "30": observe with region 1`,
		},
		"the next month": {
			before: numbered(`[@10%[1]d button "%[1]d"]`, ";", 30), after: month, opened: part{End: 30},
			want: numbered(`+ [#%[1]d button "%[1]d"]`, ";", 30),
		},
		"days with prices": {
			after: numbered(`[@%[1]d button "%[1]d"] €9`, ";", 30), opened: part{End: 30},
			want: numbered(`+ [#%[1]d button "%[1]d"] €9`, ";", 30),
		},
		"thirty results": {
			after: numbered(`[@%[1]d "Invoice %[1]d"]`, ";", 30), opened: part{End: 30},
			want: numbered(`+ [#%[1]d "Invoice %[1]d"]`, ";", 30),
		},
		"a long list": {
			after:  numbered(`[@%[1]d option "%[1]d"]`, ";", 12) + `;[@13 option "x" selected]`,
			opened: part{End: 13, Floats: true},
			want: `+ [#1 region ""] … 13 options, ` + numbered(`"%d"`, ", ", 12) +
				`, "x"; chosen: "x": observe with region 1`,
		},
		"suggestions": {
			after: numbered(`[@%[1]d option "x"]`, ";", 13), opened: part{End: 13, Floats: true}, typed: true,
			want: numbered(`+ [#%d option "x"]`, ";", 13),
		},
		"a menu": {
			after: numbered(`[@%[1]d menuitem "x"]`, ";", 20), opened: part{End: 20, Floats: true},
			want: numbered(`+ [#%d menuitem "x"]`, ";", 20),
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newFakePage(t)
			p.answerPartMarks()
			c.gone.ID, c.opened.ID = 1, 2
			before, after := p.snapshotOf(c.before, c.gone), p.snapshotOf(c.after, c.opened)
			if c.entry != nil {
				entry := *c.entry
				entry.Ref = page.Ref{Doc: p.top, ID: 1}
				p.reader.NoteEntry(entry)
				// An only entry is always shown.
				p.reader.NoteEntry(Entry{Ref: page.Ref{Doc: p.top, ID: 99}})
			}
			changes := Compare(before.Lines, after.Lines)
			comparison := Comparison{Before: before, After: after, Changes: changes, EndsWithTyping: c.typed}
			if got := strings.Join(p.reader.Brief(t.Context(), comparison, 0), ";"); got != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}
