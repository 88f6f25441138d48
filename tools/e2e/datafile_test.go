package e2e

import (
	"strings"
	"testing"
)

const enterRecipe = `vars: {value: }
steps:
  - open: "data:text/html,<input aria-label=Value>"
  - fill: {name: Value, text: "${value}"}
  - evaluate_javascript: document.querySelector("input").value
    as: got
`

// replayedValues replays a recipe for each row of a data file, and returns the values that reached the page's field,
// joined by "|".
func (u *user) replayedValues(file string) string {
	u.writeRecipe(enterRecipe)
	u.do("record replay r.yaml -o got.csv --data", file)
	var values []string
	for line := range strings.Lines(u.do("extract file got.csv --format jsonl")) {
		_, value, _ := strings.Cut(strings.TrimSpace(line), `"got":"`)
		values = append(values, strings.TrimSuffix(value, `"}`))
	}
	return strings.Join(values, "|")
}

// Replay removes the apostrophe that protects a saved cell from being read as a formula.
func TestASavedTableIsEnteredAsThePageHadIt(t *testing.T) {
	u := newUser(t)
	u.open(`<table><tr><th>id<th>value<tr><td>a<td>+44 20 7946<tr><td>b<td>'=1+1<tr><td>c<td>1.10</table>`)
	u.do("extract table -o t.csv")
	u.do("extract table -o t.xlsx")
	u.has(u.read("t.csv"), "a,'+44 20 7946")
	for _, file := range []string{"t.csv", "t.xlsx"} {
		u.equal(u.replayedValues(file), "+44 20 7946|'=1+1|1.10")
	}
}

// In a Windows-1252 file with one column, commas and semicolons are not separators.
func TestOneColumnAsExcelSavesIt(t *testing.T) {
	u := newUser(t)
	u.equal(u.replayedValues(u.write("one.csv", "value\r\nRen\xe9e; M\xfcller\r\n1,50 \x80\r\n")),
		"Renée; Müller|1,50 €")
}

// A small page whose table would be padded to millions of cells is refused.
func TestAPageWithARaggedTableIsBounded(t *testing.T) {
	u := newUser(t)
	page := u.write("wide.html", "<table><tr>"+strings.Repeat("<th>h", 1000)+strings.Repeat("<tr><td>1", 6000))
	u.has(u.refused("BAD_REQUEST", "extract table --file", page), "the limit is 5000000")
}

// A recipe is read despite a Markdown fence, CRLF line ends and Windows-1252 text.
func TestARecipeAsNotepadSavesItFromAChat(t *testing.T) {
	u := newUser(t)
	saved := "```yaml\r\nversion: 1\r\nsteps:\r\n  - click: Ren\xe9e M\xfcller\r\n```\r\n"
	u.has(u.do("record export", u.write("r.yaml", saved)), "Renée Müller")
}
