package main

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/net/html"

	"gateway/libs/catalog"
)

// pageFiles holds pages that are annotated for the editor, and the script that logs their input.
//
//go:embed pages
var pageFiles embed.FS

// realPages are edited too. They have no annotations, so the editor picks some of their links as targets.
var realPages = []string{
	manualFolder(pythonManual) + "/tutorial/appetite.html",
	manualFolder(postgresManual) + "/tutorial-sql.html",
}

// actionValues holds the value to enter, for the actions that take one.
var actionValues = map[string]string{"fill": "some text", "select": "Two"}

// firstActionStep is the number of a recipe's first action. Step 1 opens the page.
const firstActionStep = 2

// replayCounts counts the outcomes of replayed steps.
type replayCounts struct {
	// present counts the steps whose target survived the edit, and passed those of them that passed.
	present, passed int
	// lost counts the steps whose target was removed or changed its meaning, and stopped those of them that failed,
	// as they should.
	lost, stopped int
	// wrong counts the replays whose input reached other controls than the targets of the passed steps.
	wrong int
}

func (c *replayCounts) add(other replayCounts) {
	c.present += other.present
	c.passed += other.passed
	c.lost += other.lost
	c.stopped += other.stopped
	c.wrong += other.wrong
}

func (c *replayCounts) print(label string) {
	printRow(
		label,
		figure(float64(c.present)),
		fmt.Sprintf("%.1f", 100*float64(c.passed)/float64(c.present)),
		figure(float64(c.lost)),
		figure(float64(c.stopped)),
		figure(float64(c.wrong)),
	)
}

// recipes measures how well recipes replay on edited pages, and then how fast they replay.
func (b *bench) recipes(ctx context.Context) error {
	r := &replayer{gatewayCLI: b.newCLI(newRunner(ctx))}
	server := httptest.NewServer(r)
	defer server.Close()
	r.url = server.URL + "/page"
	sources, err := readPageSources()
	if err != nil {
		return err
	}
	counts := make([]replayCounts, len(edits))
	for page, source := range sources {
		progress("recipes: page %d of %d", page+1, len(sources))
		targetIDs := r.record(source)
		for i, edit := range edits {
			for round := range b.rounds {
				e := newEditor(source, uint64(b.seed+100*page+round))
				edit.apply(e)
				counts[i].add(r.replay(e, targetIDs, edit.name))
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
	var total replayCounts
	for i, edit := range edits {
		counts[i].print(edit.name)
		total.add(counts[i])
	}
	total.print("total")
	b.replaySpeed(r.gatewayCLI)
	r.stop()
	return r.err
}

// readPageSources returns the HTML of the annotated pages, and then of the real pages.
func readPageSources() ([]string, error) {
	var sources []string
	names, _ := fs.Glob(pageFiles, "pages/*.html") // The pattern is well formed.
	for _, name := range names {
		data, err := pageFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		sources = append(sources, string(data))
	}
	for _, path := range realPages {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, errors.Join(checkManuals(), err)
		}
		sources = append(sources, string(data))
	}
	return sources, nil
}

// replayer records a recipe on a page, and replays it on edited versions that it serves at the same address.
type replayer struct {
	*gatewayCLI
	url  string
	page atomic.Pointer[string]
}

// ServeHTTP answers every request with the current page.
func (r *replayer) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, *r.page.Load()) // Writing fails only if the browser has left.
}

// setPage serves the editor's page from now on, with the script that logs which controls receive input.
func (r *replayer) setPage(e *editor) {
	script, _ := pageFiles.ReadFile("pages/inputlog.js") // The file is embedded.
	var page strings.Builder
	page.WriteString("<!doctype html><meta charset=utf-8><script>" + string(script) + "</script>")
	r.checkError(html.Render(&page, e.root))
	r.page.Store(new(page.String()))
}

// record acts on each target of the unedited page, and saves the recipe. It returns the targets' truth IDs in order.
func (r *replayer) record(source string) (targetIDs []string) {
	e := newEditor(source, 0)
	r.setPage(e)
	r.gw("record", "begin")
	r.open(r.url)
	for _, target := range e.targets() {
		id := attribute(target, truthAttribute)
		selector := fmt.Sprintf("[%s][%s=%q]", actionAttribute, truthAttribute, id)
		marks := catalog.MarksIn(r.gw("observe", "find", "--selector", selector))
		if len(marks) == 0 {
			continue // A real page hides some of its links.
		}
		action := attribute(target, actionAttribute)
		words := []string{action, strconv.Itoa(marks[0])}
		if value, ok := actionValues[action]; ok {
			words = append(words, value)
		}
		r.gw("act", words...)
		targetIDs = append(targetIDs, id)
	}
	r.gw("record", "save", "flow.yaml")
	return targetIDs
}

// replay runs the recipe on an edited page. When a step fails, it resumes from the next step, so that all are counted.
func (r *replayer) replay(e *editor, targetIDs []string, editName string) (counts replayCounts) {
	r.setPage(e)
	nextStep := 1
	for nextStep < firstActionStep+len(targetIDs) && r.err == nil {
		result, reachedIDs := r.replayFrom(nextStep)
		var wantedIDs []string
		for i, step := range result.Steps {
			number := nextStep + i
			if number < firstActionStep {
				continue
			}
			id := targetIDs[number-firstActionStep]
			passed := step.State == catalog.Passed
			switch {
			case e.lost[id] && passed:
				counts.lost++
			case e.lost[id]:
				counts.lost++
				counts.stopped++
			case passed:
				counts.present++
				counts.passed++
				wantedIDs = append(wantedIDs, id)
			default:
				counts.present++
				progress("missed, %s: %s", editName, firstTwoLines(result.Error.Message))
			}
		}
		nextStep += len(result.Steps)
		// One action may cause several events on its control, so repeats are dropped.
		if !slices.Equal(slices.Compact(reachedIDs), slices.Compact(wantedIDs)) {
			counts.wrong++
			progress("WRONG, %s: reached %v, and not %v: %s", editName, reachedIDs, wantedIDs, result.Text())
		}
	}
	return counts
}

// replayFrom runs the recipe from a step until a step fails. It also returns the truth IDs of the controls that have
// received input.
func (r *replayer) replayFrom(step int) (result catalog.RecipeResult, reachedIDs []string) {
	words := []string{"replay", "flow.yaml", "--json", "--timeout", "100ms", "--from", strconv.Itoa(step)}
	// A failed step sets the exit status, but is also reported in the output.
	output, _ := r.command(r.ctx, r.program("record"), words...).Output()
	inputLog := r.gw("browser", "eval", "reached.splice(0)")
	err := errors.Join(json.Unmarshal(output, &result), json.Unmarshal([]byte(inputLog), &reachedIDs))
	r.check(err == nil && len(result.Steps) > 0, "%v: %s", err, output)
	return result, reachedIDs
}

// firstTwoLines returns the first two lines of text as one line.
func firstTwoLines(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	second, _, _ := strings.Cut(rest, "\n")
	return first + " " + second
}

// replaySpeed compares replaying a recipe with running the same actions as one batch, by their marks.
func (b *bench) replaySpeed(g *gatewayCLI) {
	printHeader("Replay beside one batch", "steps", "batch by marks, ms", "replay, ms", "ratio, target 1.1")
	b.compareWithBatch(g, "a form of 10 fields", "/form", func(view string) []string {
		return formBatchLines(formMarks(g, view))
	})
	b.compareWithBatch(g, "10 clicks in a table of 200 rows", "/basket/200", func(view string) (lines []string) {
		marks := catalog.MarksIn(view)
		for _, mark := range marks[:min(10, len(marks))] {
			lines = append(lines, fmt.Sprint("click ", mark))
		}
		return lines
	})
}

// compareWithBatch prints one row of replaySpeed's table. batchLines returns the actions for a view of the page at
// path. The recipe is recorded from the first round's batch.
func (b *bench) compareWithBatch(g *gatewayCLI, label, path string, batchLines func(view string) []string) {
	times := samples{}
	for round := range 5*b.rounds + 1 {
		g.gw("record", "begin")
		lines := batchLines(g.open(b.site.URL + path))
		times.add("batch", timed(func() { g.batch(lines) }))
		g.gw("record", "save", "last.yaml")
		if round == 0 {
			g.gw("record", "save", "speed.yaml")
		}
		g.open(b.site.URL + path)
		times.add("replay", timed(func() {
			g.gw("record", "replay", "speed.yaml", "--from", strconv.Itoa(firstActionStep))
		}))
		// Discard the submissions, so that the site's queue does not fill up.
		for len(b.site.submitted) > 0 {
			<-b.site.submitted
		}
	}
	batch, replay := times.median("batch"), times.median("replay")
	printRow(label, figure(batch), figure(replay), ratio(replay, batch))
}
