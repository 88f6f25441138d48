package match

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
)

// likeliest returns the index of the highest probability, after checking that the probabilities sum to 1.
func likeliest(t *testing.T, probabilities []float64, err error) int {
	t.Helper()
	sum := 0.0
	for _, p := range probabilities {
		sum += p
	}
	if err != nil || math.Abs(sum-1) > 1e-9 {
		t.Fatalf("got probabilities %v and error %v", probabilities, err)
	}
	return slices.Index(probabilities, slices.Max(probabilities))
}

func TestRankNext(t *testing.T) {
	page := []Candidate{
		{Tag: "a", Text: "Privacy"},
		{Tag: "input", Text: "Search the shop"},
		{Tag: "button", Text: "Go"},
		{Tag: "a", Text: "Teapots"},
		{Tag: "a", Text: "Kettles"},
	}
	for _, c := range []struct {
		name, goal string
		history    []string
		want       string
	}{
		{"the goal's word", "browse kettles", nil, "Kettles"},
		{"the goal's order", "kettles, then teapots", nil, "Kettles"},
		{"a used link is passed over", "kettles, then teapots", []string{"click Kettles"}, "Teapots"},
		{"unknown words are searched for", "blue porcelain mugs", nil, "Search the shop"},
		{"typing is followed by submitting", "blue porcelain mugs", []string{"type blue porcelain mugs"}, "Go"},
		{"a boilerplate link that is asked for", "read about privacy", nil, "Privacy"},
	} {
		probabilities, err := RankNext(c.goal, c.history, page, nil)
		if got := page[likeliest(t, probabilities, err)].Text; got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestRankOptions(t *testing.T) {
	options := []string{"Other", "Refunds", "Shipping", "db-shop", "shop-db"}
	for query, want := range map[string]string{
		"I want a refund":    "Refunds",
		"has it shipped yet": "Shipping",
		"restart shop-db":    "shop-db",
	} {
		probabilities, err := RankOptions(query, options, nil)
		if got := options[likeliest(t, probabilities, err)]; got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}

func TestHasOtherIdentifier(t *testing.T) {
	for _, c := range []struct {
		text, query string
		want        bool
	}{
		{"Delete shop-db-production", "delete shop-db-staging", true},
		{"Order 1043", "open order 1042", true},
		{"Delete Bob", "delete Ann", true},
		{"Delete shop-db-staging", "delete shop-db-staging", false},
		{"Delete", "delete shop-db-staging", false},
		{"View Bob", "view Ann", false}, // Names count only for a risky verb.
	} {
		if got := HasOtherIdentifier(c.text, c.query); got != c.want {
			t.Errorf("%q for %q: got %v, want %v", c.text, c.query, got, c.want)
		}
	}
}

func TestCacheEmbedsEachTextOncePerModel(t *testing.T) {
	var requests []string
	embed := func(texts []string) ([][]float32, error) {
		requests = append(requests, strings.Join(texts, " "))
		var vectors [][]float32
		for _, text := range texts {
			vectors = append(vectors, []float32{float32(len(text))})
		}
		return vectors, nil
	}
	var cache Cache
	for _, call := range []struct{ model, texts string }{
		{"small", "a bb a"}, {"small", "bb a"}, {"small", "ccc bb"}, {"large", "a"},
	} {
		texts := strings.Fields(call.texts)
		vectors, err := cache.Wrap(call.model, embed)(texts)
		for i, text := range texts {
			if err != nil || vectors[i][0] != float32(len(text)) {
				t.Fatalf("%q: got %v, %v", texts, vectors, err)
			}
		}
	}
	if want := []string{"a bb", "ccc", "a"}; !slices.Equal(requests, want) {
		t.Errorf("the model was asked for %q, want %q", requests, want)
	}
}

func TestAnEmbeddersErrorIsReturned(t *testing.T) {
	failure := errors.New("no model")
	embed := func([]string) ([][]float32, error) { return nil, failure }
	_, findErr := ParseDescription("jobs").Find(pageOf("", controls("link Careers")), embed)
	_, optionsErr := RankOptions("jobs", []string{"Careers"}, embed)
	_, nextErr := RankNext("jobs", nil, []Candidate{{Text: "Careers"}}, embed)
	for name, err := range map[string]error{"Find": findErr, "RankOptions": optionsErr, "RankNext": nextErr} {
		if !errors.Is(err, failure) {
			t.Errorf("%s returned %v", name, err)
		}
	}
}
