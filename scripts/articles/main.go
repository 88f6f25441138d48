// Command articles scores the article finder on pages whose main text is known.
package main

import (
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"
	"golang.org/x/net/html"

	"gateway/bridge/extract/article"
	"gateway/bridge/security/redact"
)

// page is one line of the corpus. Body is the main text that the page is known to have.
type page struct{ ID, URL, HTML, Body string }

// result is how the article finder did on one page.
type result struct {
	page
	overlap
	text string
	took time.Duration
	// alarm has the words, anywhere on the page, that were taken for instructions to an agent.
	alarm string
}

func main() {
	command := &cli.Command{
		Name:      "articles",
		Usage:     "score the article finder on pages whose main text is known",
		ArgsUsage: "pages.jsonl.gz",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "worst", Usage: "list the `N` worst pages"},
			&cli.BoolFlag{Name: "lines", Usage: "with --worst, show the lines that are extra (+) or missing (-)"},
			&cli.IntFlag{Name: "half", Usage: "score only half `1` or 2, split by a hash of the id"},
		},
		Action: run,
	}
	if err := command.Run(context.Background(), os.Args); err != nil {
		fmt.Fprintln(os.Stderr, "articles:", err)
		os.Exit(1)
	}
}

func run(_ context.Context, command *cli.Command) error {
	if command.NArg() != 1 {
		return errors.New("give the path of one pages.jsonl.gz")
	}
	results, err := scoreFile(command.Args().First(), command.Int("half"))
	if err != nil {
		return err
	}
	if len(results) == 0 {
		return errors.New("no pages to score")
	}
	printWorst(results, max(command.Int("worst"), 0), command.Bool("lines"))
	precision, recall := averages(results)
	f1 := harmonicMean(precision, recall)
	fmt.Printf("%d pages: precision %.3f, recall %.3f, F1 %.3f\n", len(results), precision, recall, f1)
	printTimes(results)
	alarms := slices.DeleteFunc(results, func(r result) bool { return r.alarm == "" })
	fmt.Printf("flagged as giving instructions to an agent: %d\n", len(alarms))
	for _, r := range alarms {
		fmt.Printf("    %q in %s\n", r.alarm, r.URL)
	}
	return nil
}

// printWorst lists the pages with the lowest F1, optionally with their extra and missing lines.
func printWorst(results []result, count int, showLines bool) {
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.f1(), b.f1()) })
	for _, r := range results[:min(count, len(results))] {
		const format = "F1 %.3f  runs: %d shared, %d extracted, %d right  %.8s %s\n"
		fmt.Printf(format, r.f1(), r.shared, r.extracted, r.right, r.ID, r.URL)
		if showLines {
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

// scoreFile scores the pages of a corpus. If half is 1 or 2, it takes only that half, split by a hash of the pages'
// ids.
func scoreFile(path string, half int) ([]result, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var results []result
	for decoder := json.NewDecoder(unzipped); decoder.More(); {
		var p page
		if err := decoder.Decode(&p); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if half != 0 && half != int(crc32.ChecksumIEEE([]byte(p.ID))%2)+1 {
			continue
		}
		r, err := score(p)
		if err != nil {
			return nil, fmt.Errorf("page %s: %w", p.ID, err)
		}
		results = append(results, r)
	}
	return results, nil
}

func score(p page) (result, error) {
	address, err := url.Parse(p.URL)
	if err != nil {
		return result{}, err
	}
	start := time.Now()
	doc, err := html.Parse(strings.NewReader(p.HTML))
	if err != nil {
		return result{}, err
	}
	body := article.Find(doc, address).Body
	article.Markdown(body, address)
	took := time.Since(start)
	text := article.Text(body)
	return result{p, compare(text, p.Body), text, took, redact.FindInstruction(article.Text(doc))}, nil
}

// printStrayLines prints the first lines of text that are mostly absent from other.
func printStrayLines(mark, text, other string) {
	left := 10
	known := " " + strings.Join(token.FindAllString(other, -1), " ") + " "
	for line := range strings.Lines(text) {
		absent := 0
		all := runs(line)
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
