package main

import (
	"bytes"
	"compress/gzip"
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

// judged is a document, or a query with the ids of the documents that answer it.
type judged struct {
	ID, Title, Text string
	Relevant        []string
}

func readCorpus[T any](path string) (items []T, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(unzipped); err == nil && decoder.More(); {
		items = append(items, *new(T))
		err = decoder.Decode(&items[len(items)-1])
	}
	return items, err
}

const corpusSite = "https://corpus.test/"

// ask runs every query through the command, and returns nDCG@10 and the times.
func (s *shell) ask(queries []judged, mode string) (ndcg float64, millis []float64) {
	for _, query := range queries {
		var got catalog.Recalled
		var reply string
		millis = append(
			millis,
			timed(func() { reply = s.gw("memory", "recall", "--json", "--limit", "10", query.Text) }),
		)
		s.check(
			json.Unmarshal([]byte(reply), &got) == nil && got.Mode == mode,
			"the search was not by %s: %.200s",
			mode,
			reply,
		)
		gain, ideal := 0.0, 0.0
		for rank := range 10 {
			if rank < len(got.Results) &&
				slices.Contains(query.Relevant, strings.TrimPrefix(got.Results[rank].URL, corpusSite)) {
				gain += 1 / math.Log2(float64(rank+2))
			}
			if rank < len(query.Relevant) {
				ideal += 1 / math.Log2(float64(rank+2))
			}
		}
		ndcg += gain / ideal / float64(len(queries))
	}
	return ndcg, slices.Sorted(slices.Values(millis))
}

// memory measures how well and how quickly pages are found again.
func (b *bench) memory(ctx context.Context) error {
	docs, err := readCorpus[judged](filepath.Join(b.corpora, "retrieval", "docs.jsonl.gz"))
	if os.IsNotExist(err) {
		progress("memory: left out, since %s has no retrieval corpus", b.corpora)
		return nil
	} else if err != nil {
		return err
	}
	queries, err := readCorpus[judged](filepath.Join(b.corpora, "retrieval", "queries-test.jsonl.gz"))
	if err != nil {
		return err
	}
	if err := b.quality(ctx, docs, queries); err != nil {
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
		s := b.shell(newRunner(ctx))
		s.env = append(s.env, "GW_MODELS="+b.models)
		err := b.fill(s.home(), docs, passages)
		s.check(err == nil, "%v", err)
		if _, millis := s.ask(queries, "hybrid"); s.err == nil {
			own, _ := family(s.pids())
			printRow(
				figure(float64(passages)),
				figures(
					millis[len(millis)/2],
					millis[len(millis)*95/100],
					residentMiB(own[:1]),
					residentMiB(own[1:]),
				)...)
		}
		s.stop()
		if s.err != nil {
			return s.err
		}
	}
	return nil
}

func (b *bench) quality(ctx context.Context, docs, queries []judged) error {
	s := b.shell(newRunner(ctx))
	var lines bytes.Buffer
	for _, doc := range docs {
		_ = json.NewEncoder(&lines).
			Encode(args{"url": corpusSite + doc.ID, "title": doc.Title, "text": doc.Text})
		// Strings always encode.
	}
	s.check(os.WriteFile(filepath.Join(s.folder, "docs.jsonl"), lines.Bytes(), 0o600) == nil, "cannot write the pages")
	printHeader("Finding again", "search", "nDCG@10", "seconds to index", "median recall, ms")
	for _, mode := range []string{"words", "hybrid"} {
		progress("memory: indexing for %s", mode)
		took := timed(func() { s.gw("memory", "add", "docs.jsonl") })
		ndcg, millis := s.ask(queries, mode)
		printRow(mode, fmt.Sprintf("%.3f", ndcg), figure(took/1000), figure(millis[len(millis)/2]))
		s.gw("model", "pull", "--from", b.models)
	}
	s.stop()
	return s.err
}

// fill stores passages of the corpus's sentences, ten to a page. Their vectors are random, since real ones would take
// an hour and be no slower to search.
func (b *bench) fill(folder string, docs []judged, passages int) error {
	installed, err := model.Folder{Dir: home.Dir(b.models)}.Installed()
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return err
	}
	db, err := store.Open(filepath.Join(folder, "memory.db"))
	if err != nil {
		return err
	}
	defer db.Close(true)
	random := rand.New(rand.NewPCG(1, 1))
	err = db.UseModel(installed.ID)
	for first := 0; first < passages/10 && err == nil; first += 100 {
		texts := make([]store.PageText, 100)
		for i := range texts {
			texts[i].Page = store.Page{
				URL:   fmt.Sprint(corpusSite, first+i),
				Kind:  catalog.PageKind,
				Title: docs[random.IntN(len(docs))].Title,
			}
			for range 10 {
				text := ""
				for len(text) < 1000 {
					sentences := strings.SplitAfter(docs[random.IntN(len(docs))].Text, ". ")
					text += sentences[random.IntN(len(sentences))] + " "
				}
				texts[i].Passages = append(texts[i].Passages, text)
			}
		}
		var some []store.PendingPassage
		err = db.Put(texts...)
		if err == nil {
			some, err = db.Pending(1000)
		}
		for i := range some {
			for range installed.Dimensions {
				some[i].Vector = append(
					some[i].Vector,
					float32(random.NormFloat64()/math.Sqrt(float64(installed.Dimensions))),
				)
			}
		}
		if err == nil {
			err = db.SetVectors(installed.ID, some)
		}
	}
	return err
}
