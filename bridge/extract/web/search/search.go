// Package search runs a web search in a background tab. It tries several engines in turn until one gives results.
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

// placeholder marks the place of the query in an engine's URL template.
const placeholder = "{query}"

var (
	// templates has the URL templates of the public engines.
	templates = map[string]string{
		"google":     "https://www.google.com/search?hl=en&q={query}",
		"duckduckgo": "https://html.duckduckgo.com/html/?q={query}",
		"bing":       "https://www.bing.com/search?q={query}",
		"brave":      "https://search.brave.com/search?q={query}",
		"startpage":  "https://www.startpage.com/sp/search?query={query}",
	}
	defaultOrder = []string{"google", "duckduckgo", "brave"}
)

// engine is a search engine to try.
type engine struct{ name, template string }

// engines returns the engines to try, in order.
func engines(args catalog.Search) (list []engine, err error) {
	known := maps.Clone(templates)
	known["custom"] = args.Template
	known["searxng"] = searxngTemplate(args.SearXNG)
	for _, name := range engineNames(args) {
		template, isKnown := known[name]
		if !isKnown {
			return nil, problem.New(problem.BadRequest, "there is no engine %.40q", name).
				Try("%s", spelling.Suggest(name, slices.Sorted(maps.Keys(known))))
		}
		isURL := urlmatch.Canonical(strings.ReplaceAll(template, placeholder, "x")) != ""
		if !isURL || !strings.Contains(template, placeholder) {
			const hint = "give a url_template such as https://example.com/find?q={query}, " +
				"or a searxng_url such as http://localhost:8888"
			return nil, problem.New(problem.BadRequest, "the engine %s has no usable address", name).Try(hint)
		}
		list = append(list, engine{name, template})
	}
	return list, nil
}

// engineNames returns the names of the engines that the caller has chosen, or the defaults. If the caller gives an
// engine's URL, no public engine is added as a fallback, because the query may be private.
func engineNames(args catalog.Search) (names []string) {
	chosen := args.Engine
	if len(args.Engines) > 0 {
		chosen = strings.Join(args.Engines, ",")
	}
	if len(args.Engines) > 0 || chosen != "" {
		return strings.Fields(strings.ReplaceAll(strings.ToLower(chosen), ",", " "))
	}
	if args.SearXNG != "" {
		names = append(names, "searxng")
	}
	if args.Template != "" {
		names = append(names, "custom")
	}
	if len(names) == 0 {
		return defaultOrder
	}
	return names
}

// searxngTemplate returns the URL template of the SearXNG instance at address, or "" if address is "".
func searxngTemplate(address string) string {
	if address == "" {
		return ""
	}
	root := strings.TrimSuffix(strings.TrimSuffix(address, "/"), "/search")
	return root + "/search?q=" + placeholder
}

// Run returns up to limit results from the first engine that has any. If every engine fails, it returns an error
// together with a result that lists the attempts.
func Run(
	ctx context.Context,
	visitor *web.Visitor,
	args catalog.Search,
	limit int,
	progress func(string),
) (*catalog.Searched, error) {
	if strings.TrimSpace(args.Query) == "" {
		return nil, problem.New(problem.BadRequest, "the query is empty").Try("say what to search for")
	}
	list, err := engines(args)
	if err != nil {
		return nil, err
	}
	result := &catalog.Searched{
		SearchTrace: catalog.SearchTrace{Query: args.Query, Notes: []string{}},
		Results:     []catalog.Hit{},
	}
	code := problem.NavigationFailed
	for _, e := range list {
		progress("asking " + e.name)
		hits, err := e.ask(ctx, visitor, args.Query)
		if ctx.Err() != nil || problem.Is(err, problem.NoBrowser) {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
		attempt := catalog.Attempt{Engine: e.name, Blocked: problem.Is(err, problem.FetchBlocked)}
		switch {
		case err == nil:
			result.Engine = e.name
		case attempt.Blocked:
			code = problem.FetchBlocked
			attempt.Error = problem.From(err).Message
			result.Notes = append(result.Notes, e.name+" blocked the search: "+attempt.Error)
		default:
			attempt.Error = problem.From(err).Message
			result.Notes = append(result.Notes, e.name+" failed: "+attempt.Error)
		}
		result.Attempts = append(result.Attempts, attempt)
		if len(hits) > 0 {
			result.Results = ranked(hits, limit)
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

// ranked numbers the first limit hits that have distinct web URLs, and shortens their titles and snippets.
func ranked(hits []catalog.Hit, limit int) (results []catalog.Hit) {
	const maxTitleLength, maxSnippetLength = 200, 300
	seen := map[string]bool{}
	for _, hit := range hits {
		identity := hit.URL
		if hit.ShownAddress != "" {
			// Two redirects to one page have different tokens.
			identity = strings.Join([]string{hit.ShownAddress, hit.Title, hit.Snippet}, "\n")
		}
		if len(results) >= limit || seen[identity] || urlmatch.Canonical(hit.URL) == "" {
			continue
		}
		seen[identity] = true
		results = append(results, catalog.Hit{
			Rank:         len(results) + 1,
			Title:        oneLine(hit.Title, maxTitleLength),
			URL:          hit.URL,
			Snippet:      oneLine(hit.Snippet, maxSnippetLength),
			Redirect:     hit.Redirect,
			ShownAddress: oneLine(hit.ShownAddress, maxTitleLength),
		})
	}
	return results
}

func oneLine(text string, limit int) string {
	return textfmt.Truncate(strings.Join(strings.Fields(text), " "), limit)
}

// ask sends the query to the engine, and returns its results.
func (e engine) ask(ctx context.Context, visitor *web.Visitor, query string) ([]catalog.Hit, error) {
	// A plus means a space only in a query string, and the template may put the query in a path.
	escaped := strings.ReplaceAll(url.QueryEscape(query), "+", "%20")
	address := strings.ReplaceAll(e.template, placeholder, escaped)
	request := web.Request{URL: address}
	if e.name == "searxng" {
		request.URL += "&format=json"
	}
	response, err := visitor.Visit(ctx, request)
	if err == nil && e.name == "searxng" && response.Status == http.StatusForbidden {
		// By default, SearXNG serves only HTML.
		response, err = visitor.Visit(ctx, web.Request{URL: address})
	}
	if err != nil {
		return nil, err
	}
	var hits []catalog.Hit
	if response.Page != nil {
		// The page is parsed before its status is checked, since a challenge explains a refusal better.
		isPublic := templates[e.name] != ""
		hits, err = parseResultsPage(response.Page, query, isPublic)
		if err != nil {
			return nil, err
		}
	}
	if err := response.Failure(); err != nil {
		return nil, err
	}
	if response.Page == nil {
		return parseJSONResults(response)
	}
	return hits, nil
}

// parseJSONResults reads the JSON of SearXNG, or of any engine that answers with a similar list of results.
func parseJSONResults(response *web.Response) (hits []catalog.Hit, err error) {
	var answer struct {
		Results      []struct{ Title, URL, Content, Snippet string }
		Unresponsive [][]string `json:"unresponsive_engines"`
	}
	if err := json.Unmarshal(response.Body, &answer); err != nil || answer.Results == nil {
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
