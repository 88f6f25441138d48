package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gateway/bridge/memory/store"
	"gateway/bridge/model"
	"gateway/libs/catalog"
	"gateway/libs/home"
)

// corpusEntry is a document of the retrieval corpus, or a query with the IDs of the documents that answer it.
type corpusEntry struct {
	ID, Title, Text string
	Relevant        []string
}

const (
	// corpusSite, followed by a document's ID, is the address under which the document is stored.
	corpusSite = "https://corpus.test/"
	// recallLimit is how many results of each query are scored.
	recallLimit = 10

	// The shape of the generated memory database.
	passagesPerPage = 10
	minPassageBytes = 1000
	pagesPerBatch   = 100
)

// memory measures the quality and the speed of gw-memory recall.
func (b *bench) memory(ctx context.Context) error {
	const corpus, docsFile, queriesFile = "retrieval", "docs.jsonl.gz", "queries-test.jsonl.gz"
	if !b.hasCorpus("memory", corpus, docsFile) {
		return nil
	}
	docs, err := readCorpus[corpusEntry](filepath.Join(b.corpora, corpus, docsFile))
	if err != nil {
		return err
	}
	queries, err := readCorpus[corpusEntry](filepath.Join(b.corpora, corpus, queriesFile))
	if err != nil {
		return err
	}
	if err := b.recallQuality(ctx, docs, queries); err != nil {
		return err
	}
	printHeader(
		"Recall at scale, by words and meaning",
		"passages",
		"median, ms",
		"95th percentile, ms",
		"host memory, MiB",
		"gw-model memory, MiB",
	)
	for _, passages := range []int{10_000, 100_000} {
		if err := b.recallAtScale(ctx, docs, queries, passages); err != nil {
			return err
		}
	}
	return nil
}

// recallQuality indexes the corpus and scores the queries, first without and then with the embedding model.
func (b *bench) recallQuality(ctx context.Context, docs, queries []corpusEntry) error {
	g := b.newCLI(newRunner(ctx))
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, doc := range docs {
		g.checkError(encoder.Encode(args{"url": corpusSite + doc.ID, "title": doc.Title, "text": doc.Text}))
	}
	g.checkError(os.WriteFile(filepath.Join(g.folder, "docs.jsonl"), lines.Bytes(), 0o600))
	printHeader("Finding again", "search", "nDCG@10", "seconds to index", "median recall, ms")
	for _, mode := range []string{"words", "hybrid"} {
		progress("memory: indexing for %s", mode)
		indexMillis := timed(func() { g.gw("memory", "add", "docs.jsonl") })
		meanNDCG, millis := runQueries(g, queries, mode)
		printRow(mode, fmt.Sprintf("%.3f", meanNDCG), figure(indexMillis/1000), figure(millis[len(millis)/2]))
		// Installing the model switches the search to hybrid mode.
		g.gw("model", "pull", "--from", b.models)
	}
	g.stop()
	return g.err
}

// recallAtScale prints the query times and the memory use for a generated database with the given number of passages.
func (b *bench) recallAtScale(ctx context.Context, docs, queries []corpusEntry, passages int) error {
	g := b.newCLI(newRunner(ctx))
	g.env = append(g.env, "GW_MODELS="+b.models)
	g.checkError(b.generateDatabase(g.home(), docs, passages))
	_, millis := runQueries(g, queries, "hybrid")
	if g.err == nil {
		own, _ := processTree(g.pids())
		host, modelProcess := own[:1], own[1:]
		median := millis[len(millis)/2]
		percentile95 := millis[len(millis)*95/100]
		printFigures(figure(float64(passages)), median, percentile95, residentMiB(host), residentMiB(modelProcess))
	}
	g.stop()
	return g.err
}

// runQueries runs each query with gw-memory recall, and checks that the search used the given mode. It returns the
// mean nDCG and the times in ascending order.
func runQueries(g *gatewayCLI, queries []corpusEntry, mode string) (meanNDCG float64, millis []float64) {
	for _, query := range queries {
		var reply string
		took := timed(
			func() { reply = g.gw("memory", "recall", "--json", "--limit", fmt.Sprint(recallLimit), query.Text) },
		)
		millis = append(millis, took)
		var recalled catalog.Recalled
		err := json.Unmarshal([]byte(reply), &recalled)
		g.check(err == nil && recalled.Mode == mode, "the search was not by %s: %.200s", mode, reply)
		var ids []string
		for _, result := range recalled.Results {
			ids = append(ids, strings.TrimPrefix(result.URL, corpusSite))
		}
		meanNDCG += ndcg(ids, query.Relevant) / float64(len(queries))
	}
	slices.Sort(millis)
	return meanNDCG, millis
}

// ndcg returns the normalised discounted cumulative gain of the first recallLimit results: 1 if the relevant
// documents come first, and 0 if none is found.
func ndcg(results, relevant []string) float64 {
	var gain, idealGain float64
	for rank := range recallLimit {
		discount := 1 / math.Log2(float64(rank+2))
		if rank < len(results) && slices.Contains(relevant, results[rank]) {
			gain += discount
		}
		if rank < len(relevant) {
			idealGain += discount
		}
	}
	return gain / idealGain
}

// generateDatabase writes a memory database into folder, with passages made from the corpus's sentences. The vectors
// are random, since real embeddings would take an hour to compute and be no slower to search.
func (b *bench) generateDatabase(folder string, docs []corpusEntry, passages int) error {
	installed, err := model.Folder{Dir: home.Dir(b.models)}.Installed()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	db, err := store.Open(filepath.Join(folder, "memory.db"))
	if err != nil {
		return err
	}
	defer db.Close(true)
	if err := db.UseModel(installed.ID); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	for first := 0; first < passages/passagesPerPage; first += pagesPerBatch {
		pages := make([]store.PageText, pagesPerBatch)
		for i := range pages {
			pages[i] = randomPage(random, docs, first+i)
		}
		if err := db.Put(pages...); err != nil {
			return err
		}
		pending, err := db.Pending(pagesPerBatch * passagesPerPage)
		if err != nil {
			return err
		}
		for i := range pending {
			pending[i].Vector = randomVector(random, installed.Dimensions)
		}
		if err := db.SetVectors(installed.ID, pending); err != nil {
			return err
		}
	}
	return nil
}

func randomPage(random *rand.Rand, docs []corpusEntry, number int) store.PageText {
	randomDoc := func() corpusEntry { return docs[random.IntN(len(docs))] }
	var page store.PageText
	page.Page = store.Page{URL: fmt.Sprint(corpusSite, number), Kind: catalog.PageKind, Title: randomDoc().Title}
	for range passagesPerPage {
		passage := ""
		for len(passage) < minPassageBytes {
			sentences := strings.SplitAfter(randomDoc().Text, ". ")
			passage += sentences[random.IntN(len(sentences))] + " "
		}
		page.Passages = append(page.Passages, passage)
	}
	return page
}

// randomVector returns a vector with a random direction and a length of about 1.
func randomVector(random *rand.Rand, dimensions int) []float32 {
	vector := make([]float32, dimensions)
	for i := range vector {
		vector[i] = float32(random.NormFloat64() / math.Sqrt(float64(dimensions)))
	}
	return vector
}
