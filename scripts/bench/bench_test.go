package main

import (
	"math"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestMedian(t *testing.T) {
	tests := []struct {
		name   string
		values []float64
		want   float64
	}{
		{"one value", []float64{7}, 7},
		{"an odd count, unsorted", []float64{90, 1, 5}, 5},
		{"an even count averages the middle two", []float64{8, 1, 100, 2}, 5},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := (samples{"row": test.values}).median("row"); got != test.want {
				t.Errorf("median of %v = %v, want %v", test.values, got, test.want)
			}
		})
	}
	if got := (samples{}).median("row"); !math.IsNaN(got) {
		t.Errorf("median of no values = %v, want NaN", got)
	}
}

func TestFigure(t *testing.T) {
	tests := []struct {
		name  string
		value float64
		want  string
	}{
		{"not measured", math.NaN(), ""},
		{"a small integer has no decimal", 3, "3"},
		{"a small fraction has one decimal", 19.44, "19.4"},
		{"a fraction from 20 is rounded", 20.6, "21"},
		{"thousands are separated", 1234567, "1,234,567"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := figure(test.value); got != test.want {
				t.Errorf("figure(%v) = %q, want %q", test.value, got, test.want)
			}
		})
	}
}

func TestNDCG(t *testing.T) {
	tests := []struct {
		name              string
		results, relevant []string
		want              float64
	}{
		{"the relevant documents come first", []string{"b", "a", "x"}, []string{"a", "b"}, 1},
		{"the only relevant document is third", []string{"x", "y", "a"}, []string{"a"}, 0.5},
		{"no results", nil, []string{"a"}, 0},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := ndcg(test.results, test.relevant); math.Abs(got-test.want) > 1e-9 {
				t.Errorf("ndcg(%q, %q) = %v, want %v", test.results, test.relevant, got, test.want)
			}
		})
	}
}

func TestHasCorpus(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "retrieval"), fstest.MapFS{"docs.jsonl.gz": {}}); err != nil {
		t.Fatal(err)
	}
	// With no folder given, a corpus in the working folder must not be picked up.
	t.Chdir(folder)
	tests := []struct {
		name, corpora string
		want          bool
	}{
		{"the folder has the corpus", folder, true},
		{"the folder is missing", filepath.Join(folder, "missing"), false},
		{"no folder is given", "", false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			b := &bench{corpora: test.corpora}
			if got := b.hasCorpus("memory", "retrieval", "docs.jsonl.gz"); got != test.want {
				t.Errorf("hasCorpus in %q = %v, want %v", test.corpora, got, test.want)
			}
		})
	}
}
