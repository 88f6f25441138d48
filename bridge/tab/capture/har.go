package capture

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/redact"
	"gateway/libs/version"
)

const (
	longestPreview = 64 << 10
	allPreviews    = 8 << 20
)

// object is a part of a HAR file. See http://www.softwareishard.com/blog/har-12-spec/.
type object = map[string]any

// redactor redacts the credentials in a HAR file if it is true, and changes nothing if it is false.
type redactor bool

func (enabled redactor) header(name, value string) string {
	if !enabled {
		return value
	}
	return redact.Header(name, value)
}

func (enabled redactor) text(text string) string {
	if !enabled {
		return text
	}
	return redact.Credentials(text)
}

func (enabled redactor) cardNumbers(text string) string {
	if !enabled {
		return text
	}
	return redact.CardNumbers(text)
}

// HAR returns exchanges as HAR 1.2, with the start of each body that is text.
func HAR(ctx context.Context, exchanges []Exchange, withSecrets bool) any {
	clean := redactor(!withSecrets)
	entries := []object{}
	room := allPreviews
	for _, e := range exchanges {
		entries = append(entries, object{
			"startedDateTime": time.UnixMilli(e.RequestTime).
				UTC().
				Format("2006-01-02T15:04:05.000Z"),
			"time":          e.DurationMs,
			"request":       e.harRequest(clean),
			"response":      e.harResponse(ctx, clean, &room),
			"cache":         object{},
			"timings":       object{"send": 0, "wait": e.waitMs, "receive": e.DurationMs - e.waitMs},
			"_resourceType": e.ResourceType,
		})
	}
	return object{
		"log": object{
			"version": "1.2",
			"creator": object{"name": "Gateway", "version": version.Version},
			"entries": entries,
		},
	}
}

func pair(name, value string) object { return object{"name": name, "value": value} }

func (e Exchange) harMessage(all headers, cookies []*http.Cookie, clean redactor) object {
	headerList := []object{}
	cookieList := []object{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		// The browser joins a repeated header's values with line breaks.
		for value := range strings.SplitSeq(all[name], "\n") {
			headerList = append(headerList, pair(name, clean.header(name, value)))
		}
	}
	for _, cookie := range cookies {
		cookieList = append(cookieList, pair(cookie.Name, clean.header("cookie", cookie.Value)))
	}
	return object{
		"httpVersion": strings.ToUpper(cmp.Or(e.response.Protocol, "HTTP/1.1")),
		"headers":     headerList,
		"cookies":     cookieList,
		"headersSize": -1,
		"bodySize":    -1,
	}
}

var notURI = regexp.MustCompile(`%[[:xdigit:]]{2}|[^\w.~:/?#@!$&'()*+,;=-]`)

// asURI escapes what browsers leave in a URL but RFC 3986 does not allow.
func asURI(address string) string {
	// An IPv6 host keeps its brackets.
	origin := urlmatch.Origin(address)
	if !strings.HasPrefix(address, origin) {
		origin = ""
	}
	return origin + notURI.ReplaceAllStringFunc(address[len(origin):], func(found string) string {
		if len(found) == 3 && found[0] == '%' {
			return found
		}
		return url.PathEscape(found)
	})
}

func (e Exchange) harRequest(clean redactor) object {
	request := e.harMessage(
		e.sent,
		(&http.Request{Header: http.Header{"Cookie": {header(e.sent, "Cookie")}}}).Cookies(),
		clean,
	)
	address := clean.text(clean.cardNumbers(e.URL))
	query := []object{}
	if _, raw, found := strings.Cut(address, "?"); found {
		values, _ := url.ParseQuery(raw) // What can be read is listed, and the URL has the rest.
		for _, name := range slices.Sorted(maps.Keys(values)) {
			for _, value := range values[name] {
				query = append(query, pair(name, value))
			}
		}
	}
	request["method"], request["url"], request["queryString"] = e.Method, asURI(address), query
	if e.hasPost {
		posted := object{"mimeType": header(e.sent, "Content-Type"), "text": clean.text(clean.cardNumbers(e.postData))}
		if e.postData == "" || strings.ContainsRune(e.postData, 0) {
			posted["text"], posted["comment"] = "", "the body is left out: it is binary, a file, a blob, or over 64 KiB"
		}
		request["postData"] = posted
	}
	return request
}

func (e Exchange) harResponse(ctx context.Context, clean redactor, room *int) object {
	set := strings.Split(header(e.response.Headers, "Set-Cookie"), "\n")
	response := e.harMessage(
		e.response.Headers,
		(&http.Response{Header: http.Header{"Set-Cookie": set}}).Cookies(),
		clean,
	)
	content := object{"size": e.Bytes, "mimeType": cmp.Or(e.MimeType, "x-unknown")}
	if e.HasBody && *room > 0 && e.ResourceType != "image" {
		if body, err := e.Body(ctx); err == nil && utf8.Valid(body) {
			text := strings.ToValidUTF8(string(body[:min(len(body), longestPreview)]), "")
			for _, secret := range e.secrets {
				text, _ = secret.hideIn(text, redact.IsDistinctive(secret.Value))
			}
			content["size"], content["text"] = len(body), clean.text(text)
			*room -= min(len(body), longestPreview)
			if len(body) > longestPreview {
				content["comment"] = "text is only the start of the body"
			}
		} else {
			content["comment"] = "the body is left out: it is not UTF-8, or the browser no longer holds it"
		}
	}
	response["status"], response["statusText"], response["content"] = e.HTTPStatus, e.response.StatusText, content
	response["redirectURL"] = clean.text(header(e.response.Headers, "Location"))
	if e.Error != "" {
		response["_error"] = e.Error
	}
	return response
}
