package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

// readAllPages follows the cursors of a view to its end, and returns the text of each part. It calls between before
// each part after the first.
func (u *user) readAllPages(budget int, between func()) (texts []string) {
	for cursor := []string(nil); ; between() {
		part := decode[catalog.View](u, fmt.Sprint("observe --budget ", budget), cursor...)
		size := len([]rune(part.Text()))
		if !part.OK || size > budget {
			u.Fatalf("a page of %d characters: %v", size, part.Error)
		}
		texts = append(texts, part.Body)
		if part.NextCursor == nil {
			return texts
		}
		cursor = []string{"--cursor", *part.NextCursor}
	}
}

const longList = `<div id=list></div><script>
	const render = () => { $("list").innerHTML = Array.from({length: 300},
	(_, i) => "<p>Row " + i + " <button>Edit " + i + "</button>").join(""); };
	render();</script>`

func TestPagingAScrolledPage(t *testing.T) {
	u := newUser(t)
	u.open(longList + `<div><p style="position:fixed;bottom:0;left:0;right:0;margin:0;background:#eee">Banner</div>`)
	u.eval(`$("list").children[200].scrollIntoView()`)
	first := u.do("observe --budget 2000")
	u.equal(u.do("observe --budget 2000"), strings.TrimSuffix(first, "\n"))
	if !strings.HasPrefix(viewBody(first), "Banner\nRow 200 ") {
		t.Errorf("the view does not begin with the banner and then where the page is scrolled to:\n%s", first)
	}
	paged := strings.Split(strings.Join(u.readAllPages(2000, func() { u.eval("scrollBy(0, -700)") }), ""), "\n")
	whole := strings.Split(u.view()+"\n", "\n")
	slices.Sort(paged)
	slices.Sort(whole)
	u.equal(strings.Join(paged, "|"), strings.Join(whole, "|"))
	u.has(u.do("observe --budget 2000 --cursor 0"), "\nRow 0 ")
}

func TestPagingWhileThePageChanges(t *testing.T) {
	each(t, map[string]string{
		"rows come in above": `$("list").insertAdjacentHTML("afterbegin", "<p>News")`,
		"it is rebuilt":      `render()`,
	}, func(u *user, change string) {
		u.open(longList)
		before := u.view()
		u.equal(strings.Join(u.readAllPages(2500, func() { u.eval(change) }), ""), before)
	})
}

func TestPagingLongLinesAndFrames(t *testing.T) {
	u := newUser(t)
	u.site.Serve("/inner", prelude+longList)
	u.open("<p>" + strings.Repeat(`wörd <a href=#>a [link]</a> `, 200) +
		"<p>" + strings.Repeat("語", 2000) +
		`</p><iframe src="{{OTHER}}/inner"></iframe><pre>` + strings.Repeat("  line\n", 500) + "</pre><p>End")
	u.equal(strings.Join(u.readAllPages(900, func() {}), ""), u.view())
	cursor := *decode[catalog.View](u, "observe").NextCursor
	u.do("browser reload")
	u.refused("STALE_REF", "observe --cursor", cursor)
	u.refused("BAD_REQUEST", "observe --cursor nonsense")
}
