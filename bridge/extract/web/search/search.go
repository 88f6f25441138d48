// Package search asks search engines in turn, in a background tab.
package search

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"gateway/bridge/extract/web"
	"gateway/bridge/internal/urlmatch"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/spelling"
	"gateway/libs/textfmt"
)

const placeholder = "{query}"

var (
	templates = map[string]string{
		"google":     "https://www.google.com/search?hl=en&q={query}",
		"duckduckgo": "https://html.duckduckgo.com/html/?q={query}",
		"bing":       "https://www.bing.com/search?q={query}",
		"brave":      "https://search.brave.com/search?q={query}",
		"startpage":  "https://www.startpage.com/sp/search?query={query}",
	}
	defaultOrder = []string{"google", "duckduckgo", "brave"}
)

type engine struct{ name, template string }

// engines never adds a public one to an address that the caller has given: a query may be private.
func engines(asked catalog.Search) (list []engine, err error) {
	known := maps.Clone(templates)
	names := asked.Engines
	known["custom"], known["searxng"] = asked.Template, ""
	if asked.SearXNG != "" {
		known["searxng"] = strings.TrimSuffix(
			strings.TrimSuffix(asked.SearXNG, "/"),
			"/search",
		) + "/search?q=" + placeholder
	}
	if len(names) == 0 && asked.Engine != "" {
		names = []string{asked.Engine}
	} else if len(names) == 0 {
		names = slices.DeleteFunc([]string{"searxng", "custom"}, func(name string) bool { return known[name] == "" })
	}
	if len(names) == 0 {
		names = defaultOrder
	}
	for _, name := range strings.FieldsFunc(strings.ToLower(strings.Join(names, ",")), func(r rune) bool { return r == ',' || r == ' ' }) {
		switch template, isKnown := known[name]; {
		case !isKnown:
			return nil, problem.New(problem.BadRequest, "there is no engine %.40q", name).
				Try("%s", spelling.Suggest(name, slices.Sorted(maps.Keys(known))))
		case !strings.Contains(template, placeholder) || urlmatch.Canonical(strings.ReplaceAll(template, placeholder, "x")) == "":
			return nil, problem.New(problem.BadRequest, "the engine %s has no usable address", name).
				Try("give a url_template such as https://example.com/find?q={query}, or a searxng_url such as http://localhost:8888")
		default:
			list = append(list, engine{name, template})
		}
	}
	return list, nil
}

// Run returns the results of the first engine that has any. If none could answer, it also returns the failure.
func Run(
	ctx context.Context,
	visitor *web.Visitor,
	asked catalog.Search,
	most int,
	progress func(string),
) (*catalog.Searched, error) {
	if strings.TrimSpace(asked.Query) == "" {
		return nil, problem.New(problem.BadRequest, "the query is empty").Try("say what to search for")
	}
	list, err := engines(asked)
	if err != nil {
		return nil, err
	}
	result := &catalog.Searched{Asked: catalog.Asked{Query: asked.Query, Notes: []string{}}, Results: []catalog.Hit{}}
	code := problem.NavigationFailed
	for _, e := range list {
		progress("asking " + e.name)
		hits, err := e.ask(ctx, visitor, asked.Query)
		if ctx.Err() != nil || problem.Is(err, problem.NoBrowser) {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
		attempt := catalog.Attempt{Engine: e.name, Blocked: problem.Is(err, problem.FetchBlocked)}
		if err == nil {
			result.Engine = e.name
		} else if attempt.Error = problem.From(err).Message; attempt.Blocked {
			code = problem.FetchBlocked
			result.Notes = append(result.Notes, e.name+" blocked the search: "+attempt.Error)
		} else {
			result.Notes = append(result.Notes, e.name+" failed: "+attempt.Error)
		}
		result.Attempts = append(result.Attempts, attempt)
		if len(hits) > 0 {
			result.Results = ranked(hits, most)
			break
		}
	}
	if result.Engine == "" {
		return result, problem.New(code, "no engine answered: %s", strings.Join(result.Notes, "; ")).
			Try("name another engine, or a searxng_url")
	}
	result.Note(result.Notes...)
	return result, nil
}

func ranked(hits []catalog.Hit, most int) (kept []catalog.Hit) {
	for _, hit := range hits {
		if len(kept) < most && urlmatch.Canonical(hit.URL) != "" &&
			!slices.ContainsFunc(kept, func(other catalog.Hit) bool { return other.URL == hit.URL }) {
			kept = append(
				kept,
				catalog.Hit{
					Rank:    len(kept) + 1,
					Title:   oneLine(hit.Title, 200),
					URL:     hit.URL,
					Snippet: oneLine(hit.Snippet, 300),
				},
			)
		}
	}
	return kept
}

func oneLine(text string, most int) string {
	return textfmt.Truncate(strings.Join(strings.Fields(text), " "), most)
}

func (e engine) ask(ctx context.Context, visitor *web.Visitor, query string) ([]catalog.Hit, error) {
	// A plus is a space only in a query string, and the template may put the words in a path.
	address := strings.ReplaceAll(e.template, placeholder, strings.ReplaceAll(url.QueryEscape(query), "+", "%20"))
	request := web.Request{URL: address}
	if e.name == "searxng" {
		request.URL += "&format=json"
	}
	got, err := visitor.Visit(ctx, request)
	if err == nil && e.name == "searxng" && got.Status == http.StatusForbidden {
		// By default it serves only HTML.
		got, err = visitor.Visit(ctx, web.Request{URL: address})
	}
	if err != nil {
		return nil, err
	}
	var hits []catalog.Hit
	if got.Page != nil {
		hits, err = onPage(got.Page, query, templates[e.name] != "")
		if err != nil {
			return nil, err
		}
	}
	if err := got.Failure(); err != nil {
		return nil, err
	} else if got.Page == nil {
		return inJSON(got)
	}
	return hits, nil
}

// inJSON reads SearXNG's form, and the like of it.
func inJSON(got *web.Response) (hits []catalog.Hit, err error) {
	var answer struct {
		Results      []struct{ Title, URL, Content, Snippet string }
		Unresponsive [][]string `json:"unresponsive_engines"`
	}
	if err := json.Unmarshal(got.Body, &answer); err != nil || answer.Results == nil {
		return nil, problem.New(problem.Unreadable, "its answer is neither a page nor JSON with a list of results")
	}
	for _, each := range answer.Results {
		hits = append(hits, catalog.Hit{Title: each.Title, URL: each.URL, Snippet: cmp.Or(each.Content, each.Snippet)})
	}
	if len(hits) == 0 && len(answer.Unresponsive) > 0 {
		return nil, problem.New(problem.FetchBlocked, "its own engines did not answer it: %.200s", answer.Unresponsive)
	}
	return hits, nil
}
