package page_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/page/pagetest"
)

// The tests in this file run in a synctest bubble, where time.Sleep only advances a fake clock.

func request(id, method, url, resourceType string) event {
	const params = `{"requestId": %q, "loaderId": %[1]q, "frameId": "main", "type": %q,
		"request": {"method": %q, "url": %q}}`
	return event{"Network.requestWillBeSent", fmt.Sprintf(params, id, resourceType, method, url)}
}

func response(id, resourceType, fields string) event {
	const params = `{"requestId": %q, "loaderId": %[1]q, "type": %q, "response": {%s}}`
	return event{"Network.responseReceived", fmt.Sprintf(params, id, resourceType, fields)}
}

func finished(id string) event {
	return event{"Network.loadingFinished", fmt.Sprintf(`{"requestId": %q}`, id)}
}

func failed(id, errorText string) event {
	return event{"Network.loadingFailed", fmt.Sprintf(`{"requestId": %q, "errorText": %q}`, id, errorText)}
}

// act starts an activity whose input has just been sent.
func act(b *pagetest.Browser) *page.Activity {
	activity := b.Tab.StartActivity()
	activity.BeginInput()
	activity.EndInput()
	return activity
}

func TestWhichRequestsAreFollowed(t *testing.T) {
	for name, c := range map[string]struct {
		// earlier and repeats count the same request before and after the input.
		earlier, repeats int
		delay            time.Duration
		resourceType     string
		want             bool
	}{
		"soon after the input":     {delay: 200 * time.Millisecond, resourceType: "Fetch", want: true},
		"long after the input":     {delay: 300 * time.Millisecond, resourceType: "Fetch"},
		"an image":                 {resourceType: "Image"},
		"made once before":         {earlier: 1, delay: 100 * time.Millisecond, resourceType: "Fetch", want: true},
		"polling":                  {earlier: 2, delay: 100 * time.Millisecond, resourceType: "Fetch"},
		"polling code run at once": {earlier: 2, delay: 10 * time.Millisecond, resourceType: "Fetch", want: true},
		"repeated twice":           {repeats: 2, resourceType: "Fetch", want: true},
		"a loop":                   {repeats: 3, resourceType: "Fetch"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := pagetest.New(t)
				repeat := func(count int) {
					for i := range count {
						emit(b, request("r", "GET", fmt.Sprint(shop, "api?t=", i), "Fetch"), finished("r"))
					}
				}
				repeat(c.earlier)
				activity := act(b)
				repeat(c.repeats)
				time.Sleep(c.delay)
				emit(b, request("r", "GET", shop+"api?t=99", c.resourceType))
				awaited := activity.Outstanding().Awaited
				if got := len(awaited) > 0; got != c.want {
					t.Errorf("awaited = %q, want followed = %v", awaited, c.want)
				}
			})
		})
	}
}

func TestWhenARequestIsNoLongerAwaited(t *testing.T) {
	fiveBytes := event{"Network.dataReceived", `{"requestId": "r", "dataLength": 5}`}
	answer := func(fields string) event { return response("r", "Fetch", fields) }
	for name, c := range map[string]struct {
		events []event
		want   string
	}{
		"no response yet": {nil, "awaited"},
		"finished":        {[]event{finished("r")}, "ended"},
		"no content":      {[]event{answer(`"status": 204`)}, "ended"},
		"event stream":    {[]event{answer(`"mimeType": "text/event-stream"`)}, "ended"},
		"silent text":     {[]event{answer(`"mimeType": "text/plain"`)}, "abandoned"},
		"silent JSON":     {[]event{answer(`"mimeType": "application/json"`)}, "awaited"},
		"all bytes":       {[]event{answer(`"headers": {"content-length": "5"}`), fiveBytes}, "ended"},
		"some bytes":      {[]event{answer(`"headers": {"content-length": "6"}`), fiveBytes}, "abandoned"},
		"compressed bytes": {
			[]event{answer(`"headers": {"content-length": "5", "content-encoding": "br"}`), fiveBytes}, "abandoned",
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := pagetest.New(t)
				activity := act(b)
				emit(b, request("r", "GET", shop+"api", "Fetch"))
				emit(b, c.events...)
				time.Sleep(time.Second)
				out := activity.Outstanding()
				counts := map[string]int{
					"awaited":   len(out.Awaited),
					"abandoned": len(out.Abandoned),
					"ended":     out.Finished,
				}
				if counts[c.want] != 1 {
					t.Errorf("outstanding = %+v, want the request %s", out, c.want)
				}
			})
		})
	}
}

// The page's handler runs at the reported end, not at the last byte. A reply in between would say "nothing changed".
func TestARequestIsAwaitedPastItsLastByte(t *testing.T) {
	isAwaited := func(out page.Outstanding) bool { return len(out.Awaited) > 0 || !out.UnendedFetchAt.IsZero() }
	for _, resourceType := range []string{"XHR", "Fetch", "Script"} {
		for _, length := range []int{0, 5} {
			t.Run(fmt.Sprint(resourceType, " of ", length, " bytes"), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					b := pagetest.New(t)
					activity := act(b)
					emit(b,
						request("r", "GET", shop+"api", resourceType),
						response("r", resourceType, fmt.Sprintf(`"headers": {"content-length": "%d"}`, length)),
						event{"Network.dataReceived", fmt.Sprintf(`{"requestId": "r", "dataLength": %d}`, length)},
					)
					time.Sleep(200 * time.Millisecond)
					if out := activity.Outstanding(); !isAwaited(out) {
						t.Errorf("before the end: outstanding = %+v, want the request awaited", out)
					}
					emit(b, finished("r"))
					if out := activity.Outstanding(); isAwaited(out) || out.Finished != 1 {
						t.Errorf("after the end: outstanding = %+v, want the request to have ended once", out)
					}
				})
			})
		}
	}
}

func TestRequestedNavigationsAndTabsAreAwaitedBriefly(t *testing.T) {
	for disposition, want := range map[string][]string{
		"currentTab": {"a navigation"},
		"newTab":     {"a new tab"},
		"download":   nil,
	} {
		t.Run(disposition, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := pagetest.New(t)
				activity := act(b)
				b.Emit("Page.frameRequestedNavigation", `{"frameId": "main", "disposition": %q}`, disposition)
				if got := activity.Outstanding().Awaited; !slices.Equal(got, want) {
					t.Errorf("awaited = %q, want %q", got, want)
				}
				time.Sleep(time.Second)
				if got := activity.Outstanding().Awaited; len(got) > 0 {
					t.Errorf("%q is still awaited after a second", got)
				}
			})
		})
	}
}

func TestSummaryListsFailedRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := pagetest.New(t)
		b.Navigate(shop)
		activity := act(b)
		emit(b,
			request("1", "POST", shop+"order", "Fetch"), response("1", "Fetch", `"status": 422`),
			request("2", "GET", shop+"stock", "Fetch"), response("2", "Fetch", `"status": 404`),
			request("3", "POST", "https://ads.example/", "Fetch"), response("3", "Fetch", `"status": 500`),
			request("4", "GET", shop+"cart", "XHR"), failed("4", "net::ERR_FAILED"),
			request("5", "GET", shop+"cancelled", "XHR"),
			event{"Network.loadingFailed", `{"requestId": "5", "errorText": "net::ERR_ABORTED", "canceled": true}`},
		)
		want := []string{
			"POST https://shop.example/order answered 422",
			"GET https://shop.example/stock answered 404",
			"POST https://ads.example/ answered 500",
			"GET https://shop.example/cart failed with net::ERR_FAILED",
		}
		summary := activity.Summary()
		if !slices.Equal(summary.FailedRequests, want) {
			t.Errorf("failed requests = %q, want %q", summary.FailedRequests, want)
		}
		if !slices.Equal(summary.FailedWrites, want[:1]) {
			t.Errorf("failed writes = %q, want %q", summary.FailedWrites, want[:1])
		}
	})
}

func TestErrorPage(t *testing.T) {
	for netError, want := range map[string]string{
		"net::ERR_NAME_NOT_RESOLVED":          "net::ERR_NAME_NOT_RESOLVED",
		"net::ERR_HTTP_RESPONSE_CODE_FAILURE": "",
	} {
		t.Run(netError, func(t *testing.T) {
			b := pagetest.New(t)
			activity := act(b)
			emit(b, request("page", "GET", shop, "Document"), failed("page", netError))
			b.Emit(
				"Page.frameNavigated",
				`{"frame": {"id": "main", "url": "chrome-error:", "unreachableUrl": %q}}`,
				shop,
			)
			if got := activity.Summary(); got.LoadFailure != want || got.NewPages != 1 {
				t.Errorf("summary = %+v, want one new page with the failure %q", got, want)
			}
			if got := b.Tab.URL(); got != shop {
				t.Errorf("URL = %q, want the URL that failed", got)
			}
		})
	}
}

func TestHTTPStatusIsThatOfTheCurrentPage(t *testing.T) {
	b := pagetest.New(t)
	emit(b, request(shop, "GET", shop, "Document"), response(shop, "Document", `"status": 404`))
	b.Navigate(shop)
	if got := b.Tab.HTTPStatus(); got != 404 {
		t.Errorf("status = %d, want 404", got)
	}
	b.Navigate("about:blank")
	if got := b.Tab.HTTPStatus(); got != 0 {
		t.Errorf("status of a page without a response = %d, want 0", got)
	}
}

func TestStorable(t *testing.T) {
	const noStore = `"status": 200, "mimeType": "application/json", "headers": {"cache-control": "private, No-Store"}`
	cookie := event{"Network.requestWillBeSentExtraInfo", `{"requestId": "r", "headers": {"cookie": "id=1"}}`}
	ownData := request("r", "GET", "https://api.shop.example/me", "Fetch")
	otherData := request("r", "GET", "https://ads.example/me", "Fetch")
	for name, c := range map[string]struct {
		events []event
		want   bool
	}{
		"an ordinary page": {nil, true},
		"a no-store page": {
			[]event{request(shop, "GET", shop, "Document"), response(shop, "Document", noStore)}, false,
		},
		"private data":                  {[]event{cookie, ownData, response("r", "Fetch", noStore)}, false},
		"private data, late cookie":     {[]event{ownData, response("r", "Fetch", noStore), cookie}, false},
		"no-store data without cookies": {[]event{ownData, response("r", "Fetch", noStore)}, true},
		"another site's private data":   {[]event{cookie, otherData, response("r", "Fetch", noStore)}, true},
	} {
		t.Run(name, func(t *testing.T) {
			b := pagetest.New(t)
			doc := b.Navigate(shop)
			emit(b, c.events...)
			if got := doc.Storable(); got != c.want {
				t.Errorf("Storable = %v, want %v", got, c.want)
			}
		})
	}
}
