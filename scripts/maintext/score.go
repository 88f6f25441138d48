package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"gateway/bridge/extract/article"
	"gateway/bridge/extract/maintext"
	"gateway/bridge/security/redact"
)

// result is how the finder did on one page.
type result struct {
	page
	overlap
	// text is the main text that was found, and foundType the type of page.
	text, foundType string
	took            time.Duration
}

// score finds a page's main text, and compares it with the right one.
func score(model *maintext.Model, p page, compare func(extracted, right string) overlap) result {
	start := time.Now()
	doc, address := p.parse()
	found := article.FindWith(model, doc, address)
	article.Markdown(found.Body, address)
	took := time.Since(start)
	text := article.Text(found.Body)
	// The command gives no text for such a page.
	if found.LacksContent {
		text = ""
	}
	return result{p, compare(text, p.Body), text, found.PageType, took}
}

func scoreArticles(command *cli.Command, path string) error {
	pages, err := readPages(path)
	if err != nil {
		return err
	}
	if len(pages) == 0 {
		return errors.New("no pages to score")
	}
	var results []result
	var alarms []string
	for _, p := range pages {
		results = append(results, score(maintext.Trained(), p, compareRuns))
		doc, _ := p.parse()
		if words := redact.FindInstruction(article.Text(doc)); words != "" {
			alarms = append(alarms, fmt.Sprintf("    %q in %s\n", words, p.URL))
		}
	}
	printWorst(command, results)
	precision, recall := averages(results)
	f1 := harmonicMean(precision, recall)
	fmt.Printf("%d articles: precision %.3f, recall %.3f, F1 %.3f\n", len(results), precision, recall, f1)
	printTimes(results)
	fmt.Printf("flagged as giving instructions to an agent: %d\n%s", len(alarms), strings.Join(alarms, ""))
	return nil
}

// printByType prints the mean F1 of each type of page, and how often the type was recognised.
func printByType(results []result) {
	fmt.Println("| type of page | pages | F1 | type recognised |\n| --- | --: | --: | --: |")
	printRow := func(name string, includes func(result) bool) {
		var pages, f1, recognised float64
		for _, r := range results {
			if !includes(r) {
				continue
			}
			pages++
			f1 += r.f1()
			if r.foundType == r.Type {
				recognised++
			}
		}
		fmt.Printf("| %s | %.0f | %.3f | %.0f%% |\n", name, pages, f1/pages, 100*recognised/pages)
	}
	for pageType := range maintext.Type(maintext.TypeCount) {
		printRow(pageType.String(), func(r result) bool { return r.Type == pageType.String() })
	}
	printRow("all", func(result) bool { return true })
}

// printWorst lists the pages with the lowest F1, if the command asks for them.
func printWorst(command *cli.Command, results []result) {
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.f1(), b.f1()) })
	for _, r := range results[:min(max(0, command.Int("worst")), len(results))] {
		const format = "F1 %.3f as %s: %d shared, %d extracted, %d right  %.8s %s\n"
		fmt.Printf(format, r.f1(), r.foundType, r.shared, r.extracted, r.right, r.ID, r.URL)
		if command.Bool("lines") {
			printStrayLines("+", r.text, r.Body)
			printStrayLines("-", r.Body, r.text)
		}
	}
}

func printTimes(results []result) {
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.took, b.took) })
	median := results[len(results)/2].took.Round(time.Millisecond / 10)
	longest := results[len(results)-1].took.Round(time.Millisecond / 10)
	fmt.Printf("parse, Find and Markdown: median %v, longest %v\n", median, longest)
}

// printStrayLines prints the first lines of text that are mostly absent from other.
func printStrayLines(mark, text, other string) {
	left := 10
	known := " " + strings.Join(wordPattern.FindAllString(other, -1), " ") + " "
	for line := range strings.Lines(text) {
		absent := 0
		all := runs(line, runLength)
		for run := range all {
			if !strings.Contains(known, " "+run+" ") {
				absent++
			}
		}
		if 2*absent > len(all) && left > 0 {
			fmt.Printf("    %s %.130s\n", mark, strings.TrimSpace(line))
			left--
		}
	}
}
