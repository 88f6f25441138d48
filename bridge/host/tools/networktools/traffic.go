package networktools

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"gateway/bridge/host/tools"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/tab/capture"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// The most characters of each body that a request's details have: by default, and with the argument all.
const (
	shortBodyLength = 2000
	longBodyLength  = 64 << 10
)

var requestID = regexp.MustCompile(`^r\d+$`)

func networkTraffic(ctx context.Context, call tools.Call, args catalog.TrafficArgs) (*catalog.Traffic, error) {
	log := captureLog(call)
	exchanges := log.Requests()
	if index := slices.IndexFunc(
		exchanges,
		func(e capture.Exchange) bool { return e.ID == args.URLPattern },
	); index >= 0 {
		return showRequest(ctx, call, exchanges[index], args.All), nil
	}
	window, err := newListWindow(call, args.Recent)
	if err != nil {
		return nil, err
	}
	urlMatches, err := urlmatch.Compile(args.URLPattern)
	if err != nil {
		return nil, err
	}
	exchanges = slices.DeleteFunc(exchanges, func(e capture.Exchange) bool { return !urlMatches(e.URL) })
	if len(exchanges) == 0 && requestID.MatchString(args.URLPattern) {
		return nil, problem.New(problem.NotFound, "this tab has no request %s", args.URLPattern).
			Try("list its requests; only the latest 500 are kept")
	}
	exchanges = slices.DeleteFunc(exchanges, func(e capture.Exchange) bool {
		return !isOfKind(e, args) || !window.includes(e.RequestTime, e.Page)
	})
	if !args.All {
		exchanges = foldRepeats(exchanges, requestKey, func(e *capture.Exchange) *int { return &e.Count })
	}
	exchanges = lastItems(exchanges, window.limit)

	result := &catalog.Traffic{Traffic: []catalog.Request{}, Count: len(exchanges), OtherSites: window.otherSites}
	var pages []capture.PageLoad
	for _, exchange := range exchanges {
		result.Traffic = append(result.Traffic, exchange.Request)
		pages = append(pages, exchange.Page)
	}
	for i, mark := range navigationMarks(pages, log.CurrentPage()) {
		result.Traffic[i].PageMark = mark
	}
	return result, nil
}

func isOfKind(e capture.Exchange, args catalog.TrafficArgs) bool {
	hasFailed := e.Error != "" || e.Blocked != "" || e.HTTPStatus >= http.StatusBadRequest
	methodMatches := args.Method == "" || e.Method == args.Method
	typeMatches := args.ResourceType == "" || e.ResourceType == args.ResourceType
	return methodMatches && typeMatches && (hasFailed || !args.Failed)
}

// requestKey is the same for requests that repeat one another, with the same outcome.
func requestKey(e capture.Exchange) string {
	return fmt.Sprintf("%d %s %s %d %s %q", e.Page.Number, e.Method, e.URL, e.HTTPStatus, e.Error, e.PostedText())
}

// showRequest returns one request in full. The call has a tab, since the request is from that tab's log.
func showRequest(ctx context.Context, call tools.Call, exchange capture.Exchange, isWhole bool) *catalog.Traffic {
	ctx, cancel := context.WithTimeout(ctx, sourcesTimeout)
	defer cancel()
	tab := call.ExistingTab()
	bodyLength := shortBodyLength
	if isWhole {
		bodyLength = longBodyLength
	}
	details := tab.Capture.Details(ctx, exchange, bodyLength)
	sources := tools.NewSourceResolver(call, tab)
	defer sources.Close()
	details.Initiator = sources.Stack(ctx, exchange.Initiator, isWhole)
	return &catalog.Traffic{Count: 1, Traffic: []catalog.Request{details.Request}, Details: details}
}
