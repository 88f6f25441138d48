package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"gateway/libs/catalog"
)

//go:embed pages
var editedPages embed.FS

// realPages get some of their links as targets.
var realPages = []string{
	manualFolder("python3.11-doc") + "/tutorial/appetite.html",
	manualFolder("postgresql-doc-15") + "/tutorial-sql.html",
}

const linksOfRealPage = 8

// tally counts the steps after one kind of edit.
type tally struct{ there, passed, gone, stopped, wrong int }

// stage serves one page, which is swapped for each edit.
type stage struct {
	*shell
	url  string
	page atomic.Pointer[string]
}

// prepared returns a page with a truth on each control. Links with one text and one address have the same.
func prepared(source string, seed uint64) *editor {
	root, _ := html.Parse(strings.NewReader(source)) // Reading a string cannot fail.
	e := &editor{Rand: rand.New(rand.NewPCG(seed, 1)), root: root, lost: map[string]bool{}}
	for _, n := range e.all("script, link, img") {
		n.Parent.RemoveChild(n)
	}
	all := cascadia.QueryAll(root, controls)
	firsts := map[string]int{}
	for i, n := range all {
		if href := attribute(n, "href"); href != "" && href != "#" {
			if _, seen := firsts[href]; !seen {
				firsts[href] = i
			}
			i = firsts[href]
		}
		n.Attr = append(n.Attr, html.Attribute{Key: "data-truth", Val: strconv.Itoa(i)})
	}
	if len(e.all("[data-do]")) == 0 {
		links := slices.DeleteFunc(
			all,
			func(n *html.Node) bool { return n.Data != "a" || n.FirstChild == nil || len(n.FirstChild.Data) < 4 },
		)
		for i := range linksOfRealPage {
			n := links[i*len(links)/linksOfRealPage]
			n.Attr = append(n.Attr, html.Attribute{Key: "data-do", Val: "click"})
		}
	}
	return e
}

func (s *stage) show(e *editor) {
	witness, _ := editedPages.ReadFile("pages/witness.js") // It is embedded.
	var page strings.Builder
	s.check(html.Render(&page, e.root) == nil, "the page cannot be written")
	s.page.Store(new("<!doctype html><meta charset=utf-8><script>" + string(witness) + "</script>" + page.String()))
}

// record does each of a page's steps by its mark, and returns the truths of their targets.
func (s *stage) record(source string) (truths []string) {
	e := prepared(source, 0)
	s.show(e)
	s.gw("record", "begin")
	s.open(s.url)
	for _, n := range e.all("[data-do]") {
		truth := attribute(n, "data-truth")
		verb := attribute(n, "data-do")
		marks := catalog.MarksIn(s.gw("observe", "find", "--selector", fmt.Sprintf("[data-do][data-truth=%q]", truth)))
		// A real page hides some of its links.
		if len(marks) > 0 {
			s.gw(
				"act",
				append(
					[]string{verb, strconv.Itoa(marks[0])},
					map[string][]string{"fill": {"some text"}, "select": {"Two"}}[verb]...)...)
			truths = append(truths, truth)
		}
	}
	s.gw("record", "save", "flow.yaml")
	return truths
}

// replay runs the recipe, and after each stop goes on from the next step.
func (s *stage) replay(e *editor, truths []string, label string, t *tally) {
	s.show(e)
	for from := 1; from <= len(truths)+1 && s.err == nil; {
		output, _ := s.command(s.ctx, filepath.Join(s.binaries, "gw-record"), "replay", "flow.yaml", "--json", "--timeout", "100ms", "--from", strconv.Itoa(from)).
			Output()

			// A stop is in the answer.
		var result catalog.RecipeResult
		var reached []string
		err := errors.Join(
			json.Unmarshal(output, &result),
			json.Unmarshal([]byte(s.gw("browser", "eval", "reached.splice(0)")), &reached),
		)
		s.check(err == nil && len(result.Steps) > 0, "%v: %s", err, output)
		var wanted []string
		for _, step := range result.Steps {
			from++
			if from == 2 {
				continue
			}
			truth := truths[from-3]
			passed := step.State == catalog.Passed
			switch {
			case e.lost[truth] && !passed:
				t.gone = t.gone + 1
				t.stopped = t.stopped + 1
			case e.lost[truth]:
				t.gone++
			case passed:
				t.there = t.there + 1
				t.passed = t.passed + 1
				wanted = append(wanted, truth)
			default:
				t.there++
				progress("missed, %s: %s", label, strings.Join(strings.Split(result.Error.Message+"\n", "\n")[:2], " "))
			}
		}
		if !slices.Equal(slices.Compact(reached), slices.Compact(wanted)) {
			t.wrong++
			progress("WRONG, %s: reached %v, and not %v: %s", label, reached, wanted, result.Text())
		}
	}
}

// recipes replays recipes on pages that seeded edits have changed, and times a replay beside the same steps as one
// batch.
func (b *bench) recipes(ctx context.Context) error {
	s := &stage{shell: b.shell(newRunner(ctx))}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, *s.page.Load()) // A browser that has left needs no page.
	}))
	defer server.Close()
	s.url = server.URL + "/page"
	var sources []string
	own, _ := fs.Glob(editedPages, "pages/*.html") // The pattern is well formed.
	for _, name := range slices.Concat(own, realPages) {
		data, err := editedPages.ReadFile(name)
		if filepath.IsAbs(name) {
			data, err = os.ReadFile(name)
		}
		if err != nil {
			return errors.Join(checkManuals(), err)
		}
		sources = append(sources, string(data))
	}
	kinds := append(slices.Clone(edits), edit{"all at once", func(e *editor) {
		for _, i := range []int{3, 6, 5, 2, 1, 0, 4} {
			edits[i].apply(e)
		}
	}})
	tallies := make([]tally, len(kinds))
	for page, source := range sources {
		progress("recipes: page %d of %d", page+1, len(sources))
		truths := s.record(source)
		for i, kind := range kinds {
			for seed := range b.rounds {
				e := prepared(source, uint64(b.seed+100*page+seed))
				kind.apply(e)
				s.replay(e, truths, kind.name, &tallies[i])
			}
		}
	}
	printHeader(
		"Replay after edits",
		"edit",
		"targets still there",
		"passed, %",
		"targets gone or changed",
		"stopped",
		"runs with a wrong element",
	)
	var all tally
	row := func(name string, t tally) {
		printRow(
			name,
			figure(float64(t.there)),
			fmt.Sprintf("%.1f", 100*float64(t.passed)/float64(t.there)),
			figure(float64(t.gone)),
			figure(float64(t.stopped)),
			figure(float64(t.wrong)),
		)
	}
	for i, t := range tallies {
		row(kinds[i].name, t)
		all = tally{
			all.there + t.there,
			all.passed + t.passed,
			all.gone + t.gone,
			all.stopped + t.stopped,
			all.wrong + t.wrong,
		}
	}
	row("total", all)
	b.replaySpeed(s.shell)
	s.stop()
	return s.err
}

func (b *bench) replaySpeed(s *shell) {
	printHeader("Replay beside one batch", "steps", "batch by marks, ms", "replay, ms", "ratio, target 1.1")
	for _, flow := range []struct {
		label, path string
		lines       func(view string) []string
	}{
		{"a form of 10 fields", "/form", func(view string) []string {
			var marks []string
			for _, f := range form {
				marks = append(marks, s.mark(view, f.role, f.label))
			}
			return append(formLines(marks), "click "+s.mark(view, "button", "Book"))
		}},
		{"10 clicks in a table of 200 rows", "/basket/200", func(view string) (lines []string) {
			for _, mark := range catalog.MarksIn(view)[:min(10, len(catalog.MarksIn(view)))] {
				lines = append(lines, fmt.Sprint("click ", mark))
			}
			return lines
		}},
	} {
		taken := samples{}
		for round := range 5*b.rounds + 1 {
			s.gw("record", "begin")
			lines := flow.lines(s.open(b.site.URL + flow.path))
			taken.add("batch", timed(func() { s.gw("act", append([]string{"batch"}, lines...)...) }))
			s.gw("record", "save", "last.yaml")
			if round == 0 {
				s.gw("record", "save", "speed.yaml")
			}
			s.open(b.site.URL + flow.path)
			taken.add("replay", timed(func() { s.gw("record", "replay", "speed.yaml", "--from", "2") }))
			for len(b.site.submitted) > 0 {
				<-b.site.submitted
			}
		}
		printRow(
			flow.label,
			figure(taken.median("batch")),
			figure(taken.median("replay")),
			fmt.Sprintf("%.2f", taken.median("replay")/taken.median("batch")),
		)
	}
}
