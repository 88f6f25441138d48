package collect

import (
	"strings"
	"testing"

	"gateway/bridge/extract/rows"
)

const rowHeight = 20

// window returns a read with a row for each word, starting at the given row of the list. Each row has its own element.
func window(firstRow int, words string) (read []sample) {
	for i, text := range strings.Fields(words) {
		position := firstRow + i
		read = append(read, sample{Row: rows.Row{Text: text}, nodeID: position, top: position * rowHeight})
	}
	return read
}

// onElements changes the elements of a read.
func onElements(read []sample, nodeIDs ...int) []sample {
	for i := range read {
		read[i].nodeID = nodeIDs[i]
	}
	return read
}

// numbered gives the rows of a read ARIA row numbers that match their positions.
func numbered(read []sample) []sample {
	for i := range read {
		read[i].Index = read[i].top/rowHeight + 1
	}
	return read
}

func mergedText(m *merger) string {
	var texts []string
	for _, row := range m.Rows {
		texts = append(texts, row.Text)
	}
	return strings.Join(texts, " ")
}

func TestMerging(t *testing.T) {
	type reads = [][]sample
	for _, test := range []struct {
		name string
		// A nil read starts a new page.
		reads reads
		want  string
		gaps  int
	}{
		{"same read twice", reads{window(0, "a b"), window(0, "a b")}, "a b", 0},
		{"growing list", reads{window(0, "a b"), window(0, "a b c")}, "a b c", 0},
		{"overlapping windows", reads{window(0, "a b c"), window(2, "c d e")}, "a b c d e", 0},
		{"adjacent windows", reads{window(0, "a b"), window(2, "c d")}, "a b c d", 0},
		{"skipped rows", reads{window(0, "a b"), window(4, "e f")}, "a b e f", 1},
		{"equal rows", reads{window(0, "x x x"), window(2, "x x x")}, "x x x x x", 0},
		{"equal rows on reused elements", reads{window(0, "x x x"), onElements(window(2, "x x x"), 0, 1, 2)},
			"x x x x x", 0},
		{"scrolled back", reads{window(0, "a b"), window(1, "b c"), window(0, "a b c d")}, "a b c d", 0},
		{"row changes in place", reads{window(0, "a b"), window(1, "B c")}, "a B c", 0},
		{"placeholder is replaced", reads{window(0, "a Loading"), onElements(window(1, "b c"), 7, 8)}, "a b c", 0},
		{"spinner is replaced", reads{window(0, "a b spinner"), onElements(window(1, "b c d"), 1, 7, 8)}, "a b c d", 0},
		{"new rows among old ones", reads{window(0, "a b"), onElements(window(0, "a c b"), 0, 7, 1)}, "a c b", 0},
		{"equal rows on two pages", reads{window(0, "a b"), nil, window(0, "a b")}, "a b a b", 0},
		{"numbered out of order", reads{numbered(window(2, "c d")), numbered(window(0, "a b c"))}, "a b c d", 0},
		{"missing numbers", reads{numbered(window(0, "a")), numbered(window(3, "d"))}, "a d", 1},
		{"numbers restart on each page", reads{numbered(window(0, "a")), nil, numbered(window(0, "b"))}, "a b", 0},
	} {
		var m merger
		added := 0
		for _, read := range test.reads {
			if read == nil {
				m.startPage()
			} else {
				added += m.add(&rows.Set{}, read)
			}
		}
		m.sortPage()
		if got := mergedText(&m); got != test.want || m.gaps != test.gaps || added != len(m.Rows) {
			t.Errorf(
				"%s: got %q (%d added, %d gaps), want %q (%d gaps)",
				test.name,
				got,
				added,
				m.gaps,
				test.want,
				test.gaps,
			)
		}
	}
}

func TestAGridRowAccumulatesItsCells(t *testing.T) {
	var m merger
	for _, cells := range []map[string]string{{"0": "a", "1": "b"}, {"1": "", "2": "c"}} {
		m.add(&rows.Set{IsTable: true}, []sample{{Row: rows.Row{Index: 1, Cells: cells}}})
	}
	if cells := m.Rows[0].Cells; len(m.Rows) != 1 || cells["0"]+cells["1"]+cells["2"] != "abc" {
		t.Errorf("got %v, want one row with the cells a, b and c", m.Rows)
	}
}
