package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// newsPage returns a page of about 300 KB that is mostly scripts and links, as a news site's pages are.
func newsPage() string {
	const (
		teaser    = `<li class=teaser><a href=/other><img src=/a.jpg><span>Another story of the day</span></a>`
		paragraph = `<p>The moon pulls the sea, and <a href=/sea>the sea</a> ` +
			`follows it round the earth twice in each day.`
	)
	script := strings.Repeat("var tracking = {id: 1};", 7000)
	teasers := strings.Repeat(teaser, 600)
	return `<title>Tides</title><script>` + script + `</script>` +
		`<nav><ul>` + teasers + `</ul></nav>` +
		`<article><h1>Tides</h1>` + strings.Repeat(paragraph, 300) + `</article>` +
		`<aside><ul>` + teasers
}

// extract times gw-extract on articles and a table, and samples memory use during crawls of two lengths.
func (b *bench) extract(ctx context.Context) error {
	if err := checkManuals(); err != nil {
		return err
	}
	if err := b.timeExtraction(ctx); err != nil {
		return err
	}
	printHeader(
		"Crawling the Python manual, with no delay",
		"pages",
		"seconds",
		"host memory at most, MiB",
		"browser memory at most, MiB",
	)
	for _, pages := range []int{50, 200} {
		if err := b.crawl(ctx, pages); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) timeExtraction(ctx context.Context) error {
	const (
		newsRow      = "an article from a file, a 300 KB news page, ms"
		functionsRow = "an article from a file, the 290 KB functions page, ms"
		tableRow     = "a 5,000-row table as CSV, ms"
	)
	g := b.newCLI(newRunner(ctx))
	newsFile := filepath.Join(g.folder, "news.html")
	g.checkError(os.WriteFile(newsFile, []byte(newsPage()), 0o600))
	times := samples{}
	timeArticle := func(row, file string) {
		var article string
		times.add(row, timed(func() { article = g.gw("extract", "article", "--file", file) }))
		g.check(len(article) > 20_000, "the article is short")
	}
	g.open(b.site.URL + "/buttons")
	time.Sleep(warmUpTime)
	for range b.rounds {
		timeArticle(newsRow, newsFile)
		timeArticle(functionsRow, manualFolder(pythonManual)+"/library/functions.html")
		g.open(b.site.URL + "/table/5000")
		times.add(tableRow, timed(func() {
			csv := g.gw("extract", "table", "--format", "csv")
			g.check(strings.Count(csv, "\n") == 5001, "rows are missing")
		}))
	}
	printHeader("Extracting", "", "gw")
	printMedians([]string{newsRow, functionsRow, tableRow}, times)
	g.stop()
	return g.err
}

// crawl crawls some pages of the Python manual, and prints the time and the peak memory, sampled once a second.
func (b *bench) crawl(ctx context.Context, pages int) error {
	g := b.newCLI(newRunner(ctx))
	g.open("about:blank")
	pids := g.pids()
	start := b.site.URL + "/" + pythonManual + "/library/"
	words := []string{"crawl", start, "--match", "*/library/*", "--delay-ms", "0", "--max-pages", fmt.Sprint(pages)}
	finished := make(chan float64)
	go func() {
		finished <- timed(func() {
			reply := g.gw("extract", words...)
			g.check(strings.Contains(reply, fmt.Sprint("the text of ", pages, " pages")), "%.300s", reply)
		})
	}()
	var hostPeak, browserPeak float64
	for {
		select {
		case millis := <-finished:
			printFigures(fmt.Sprint(pages), millis/1000, hostPeak, browserPeak)
			g.stop()
			return g.err
		case <-time.After(time.Second):
			own, browser := processTree(pids)
			hostPeak = max(hostPeak, residentMiB(own))
			browserPeak = max(browserPeak, proportionalMiB(browser))
		}
	}
}
