package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	articleTime = "an article from a file, %s, ms"
	tableTime   = "a 5,000-row table as CSV, ms"
)

// newsPage is about 300 KB, most of it scripts and links, as a news site's pages are.
func newsPage() string {
	teasers := strings.Repeat(
		`<li class=teaser><a href=/other><img src=/a.jpg><span>Another story of the day</span></a>`,
		600,
	)
	return `<title>Tides</title><script>` + strings.Repeat(
		"var tracking = {id: 1};",
		7000,
	) + `</script><nav><ul>` + teasers + `</ul></nav><article><h1>Tides</h1>` +
		strings.Repeat(
			`<p>The moon pulls the sea, and <a href=/sea>the sea</a> follows it round the earth twice in each day.`,
			300,
		) + `</article><aside><ul>` + teasers
}

// extract times gw-extract, and watches the host's memory over crawls of two lengths.
func (b *bench) extract(ctx context.Context) error {
	if err := checkManuals(); err != nil {
		return err
	}
	s := b.shell(newRunner(ctx))
	measured := samples{}
	news := filepath.Join(s.folder, "news.html")
	s.check(os.WriteFile(news, []byte(newsPage()), 0o600) == nil, "cannot write %s", news)
	files := [][2]string{
		{"a 300 KB news page", news},
		{"the 290 KB functions page", manualFolder(manuals[0]) + "/library/functions.html"},
	}
	s.open(b.site.URL + "/buttons")
	time.Sleep(warmUp)
	for range b.rounds {
		for _, file := range files {
			measured.add(
				fmt.Sprintf(articleTime, file[0]),
				timed(
					func() { s.check(len(s.gw("extract", "article", "--file", file[1])) > 20_000, "the article is short") },
				),
			)
		}
		s.open(b.site.URL + "/table/5000")
		measured.add(tableTime, timed(func() {
			s.check(strings.Count(s.gw("extract", "table", "--format", "csv"), "\n") == 5001, "rows are missing")
		}))
	}
	printHeader("Extracting", "", "gw")
	printMedians(
		[]string{fmt.Sprintf(articleTime, files[0][0]), fmt.Sprintf(articleTime, files[1][0]), tableTime},
		measured,
	)
	s.stop()
	if s.err != nil {
		return s.err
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

func (b *bench) crawl(ctx context.Context, pages int) error {
	s := b.shell(newRunner(ctx))
	s.open("about:blank")
	host := s.pids()
	done := make(chan float64)
	go func() {
		done <- timed(func() {
			said := s.gw("extract", "crawl", b.site.URL+"/"+manuals[0]+"/library/", "--match", "*/library/*", "--delay-ms", "0", "--max-pages", fmt.Sprint(pages))
			s.check(strings.Contains(said, fmt.Sprint("the text of ", pages, " pages")), "%.300s", said)
		})
	}()
	for most := [2]float64{}; ; {
		select {
		case took := <-done:
			printRow(fmt.Sprint(pages), figures(took/1000, most[0], most[1])...)
			s.stop()
			return s.err
		case <-time.After(time.Second):
			own, browser := family(host)
			most = [2]float64{max(most[0], residentMiB(own)), max(most[1], sharedOutMiB(browser))}
		}
	}
}
