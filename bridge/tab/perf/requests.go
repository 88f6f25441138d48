package perf

import (
	"cmp"
	"slices"
	"strings"

	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
)

const (
	maxRequests = 20
	// A request is heavy from this size or from this duration.
	heavyBytes = 100_000
	heavyMs    = 1000
)

// RequestCosts sums up those of a tab's requests that began during the measurement. It returns nil if there are none.
func (r *Recording) RequestCosts(logged []catalog.Request) *catalog.RequestCosts {
	requests := slices.DeleteFunc(logged, func(request catalog.Request) bool {
		return request.RequestTime < r.StartedAt.UnixMilli() || request.RequestTime > r.EndedAt.UnixMilli()
	})
	var blockingURLs []string
	for _, d := range r.documents {
		if d.IsTop {
			blockingURLs = append(blockingURLs, d.RenderBlocking...)
		}
	}
	costs := &catalog.RequestCosts{}
	for _, request := range withTransferSizes(requests, r.tracedRequests()) {
		costs.Count++
		costs.Bytes += request.Bytes
		isBlocking := slices.Contains(blockingURLs, request.URL)
		request.URL = redact.URLTokens(request.URL)
		if isBlocking {
			costs.RenderBlocking = append(costs.RenderBlocking, request)
		} else if weight(request) >= 1 {
			costs.Heavy = append(costs.Heavy, request)
		}
	}
	if costs.Count == 0 {
		return nil
	}
	slices.SortStableFunc(costs.RenderBlocking, func(a, b catalog.Request) int { return b.DurationMs - a.DurationMs })
	slices.SortStableFunc(costs.Heavy, func(a, b catalog.Request) int { return cmp.Compare(weight(b), weight(a)) })
	costs.Heavy = costs.Heavy[:min(len(costs.Heavy), maxRequests)]
	return costs
}

// weight is 1 for a request that is just large or slow enough to be heavy.
func weight(request catalog.Request) float64 {
	return max(float64(request.Bytes)/heavyBytes, float64(request.DurationMs)/heavyMs)
}

// tracedRequests returns the web requests that have ended in the trace, with the bytes that crossed the network.
func (r *Recording) tracedRequests() []catalog.Request {
	sent := map[string]*event{}
	var requests []catalog.Request
	for _, e := range r.events {
		id := e.Args.Data.RequestID
		switch {
		case e.Name == "ResourceSendRequest" && strings.HasPrefix(e.Args.Data.URL, "http"):
			sent[id] = e
		case e.Name == "ResourceFinish" && sent[id] != nil:
			url, _, _ := strings.Cut(sent[id].Args.Data.URL, "#")
			duration := milliseconds(e.Time - sent[id].Time)
			requests = append(
				requests,
				catalog.Request{URL: url, Bytes: e.Args.Data.TransferSize, DurationMs: duration},
			)
		}
	}
	return requests
}

// withTransferSizes gives logged requests, whose sizes are those of the decoded bodies, the sizes of their traced
// counterparts. If the log has dropped some requests for lack of room, the traced ones take their place.
func withTransferSizes(logged, traced []catalog.Request) []catalog.Request {
	byURL := map[string][]int{}
	for i, request := range logged {
		byURL[request.URL] = append(byURL[request.URL], i)
	}
	isLogPartial := len(traced) > len(logged)
	for _, request := range traced {
		if places := byURL[request.URL]; len(places) > 0 {
			logged[places[0]].Bytes = request.Bytes
			byURL[request.URL] = places[1:]
		} else if isLogPartial {
			logged = append(logged, request)
		}
	}
	return logged
}
