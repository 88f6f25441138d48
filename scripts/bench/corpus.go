package main

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
)

// hasCorpus reports whether a file of a corpus exists. If not, it says that the part which needs it is left out.
func (b *bench) hasCorpus(partName, corpus, file string) bool {
	if b.corpora == "" {
		progress("%s: left out, since neither --corpora nor BENCH_CORPORA names the folder of corpora", partName)
		return false
	}
	if _, err := os.Stat(filepath.Join(b.corpora, corpus, file)); os.IsNotExist(err) {
		progress("%s: left out, since %s has no %s corpus", partName, b.corpora, corpus)
		return false
	}
	return true
}

// readCorpus reads a gzipped JSON Lines file.
func readCorpus[T any](path string) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	var items []T
	decoder := json.NewDecoder(unzipped)
	for decoder.More() {
		var item T
		if err := decoder.Decode(&item); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}
