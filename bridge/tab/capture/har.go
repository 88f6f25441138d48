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
	// maxBodyBytes limits the text of one response in a HAR file, and maxTotalBodyBytes the text of all responses.
	maxBodyBytes       = 64 << 10
	maxTotalBodyBytes  = 8 << 20
	harTimeLayout      = "2006-01-02T15:04:05.000Z"
	unreadableBodyNote = "it is binary, a file, a blob, or over 64 KiB"
)

// object is a JSON object in a HAR file. The format is specified at http://www.softwareishard.com/blog/har-12-spec/.
type object = map[string]any

// HAR returns the exchanges as a HAR 1.2 document that is ready to encode as JSON. It includes the start of each text
// body. Unless withSecrets is true, credentials are redacted, and so are card numbers in a request's URL and body. Text
// that a tool has typed into a secret field is redacted in either case.
func HAR(ctx context.Context, exchanges []Exchange, withSecrets bool) any {
	w := harWriter{withSecrets: withSecrets, bodyBytesLeft: maxTotalBodyBytes}
	entries := []object{}
	for _, e := range exchanges {
		started := time.UnixMilli(e.RequestTime).UTC()
		entries = append(entries, object{
			"startedDateTime": started.Format(harTimeLayout),
			"time":            e.DurationMs,
			"request":         w.request(e),
			"response":        w.response(ctx, e),
			"cache":           object{},
			"timings":         object{"send": 0, "wait": e.waitMs, "receive": e.DurationMs - e.waitMs},
			"_resourceType":   e.ResourceType,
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

// harWriter builds the entries of one HAR file.
type harWriter struct {
	withSecrets   bool
	bodyBytesLeft int
}

func (w *harWriter) redactHeader(name, value string) string {
	if w.withSecrets {
		return value
	}
	return redact.Header(name, value)
}

func (w *harWriter) redactResponseText(text string) string {
	if w.withSecrets {
		return text
	}
	return redact.Credentials(text)
}

func (w *harWriter) redactRequestText(text string) string {
	if w.withSecrets {
		return text
	}
	return redact.Credentials(redact.CardNumbers(text))
}

func (w *harWriter) request(e Exchange) object {
	parser := http.Request{Header: http.Header{"Cookie": {headerValue(e.requestHeaders, "Cookie")}}}
	request := w.commonFields(e, e.requestHeaders, parser.Cookies())
	address := w.redactRequestText(e.URL)
	request["method"] = e.Method
	request["url"] = asURI(address)
	request["queryString"] = queryParameters(address)
	if e.hasPostData {
		request["postData"] = w.postData(e)
	}
	return request
}

func (w *harWriter) postData(e Exchange) object {
	posted := object{"mimeType": headerValue(e.requestHeaders, "Content-Type")}
	if !e.hasPostedText() {
		posted["text"] = ""
		posted["comment"] = "the body is left out: " + unreadableBodyNote
	} else {
		posted["text"] = w.redactRequestText(e.postData)
	}
	return posted
}

func (w *harWriter) response(ctx context.Context, e Exchange) object {
	setCookies := strings.Split(headerValue(e.response.Headers, "Set-Cookie"), "\n")
	parser := http.Response{Header: http.Header{"Set-Cookie": setCookies}}
	response := w.commonFields(e, e.response.Headers, parser.Cookies())
	response["status"] = e.HTTPStatus
	response["statusText"] = e.response.StatusText
	response["content"] = w.content(ctx, e)
	response["redirectURL"] = w.redactResponseText(headerValue(e.response.Headers, "Location"))
	if e.Error != "" {
		response["_error"] = e.Error
	}
	return response
}

// content describes a response's body, and includes its start if the body is text and the file has room left.
func (w *harWriter) content(ctx context.Context, e Exchange) object {
	content := object{"size": e.Bytes, "mimeType": cmp.Or(e.MimeType, "x-unknown")}
	if !e.HasBody || w.bodyBytesLeft <= 0 || e.ResourceType == "image" {
		return content
	}
	body, err := e.Body(ctx)
	if err != nil || !utf8.Valid(body) {
		content["comment"] = "the body is left out: it is not UTF-8, or the browser no longer holds it"
		return content
	}
	included := body[:min(len(body), maxBodyBytes)]
	w.bodyBytesLeft -= len(included)
	text := e.redactTypedSecrets(strings.ToValidUTF8(string(included), ""))
	content["size"] = len(body)
	content["text"] = w.redactResponseText(text)
	if len(included) < len(body) {
		content["comment"] = "text is only the start of the body"
	}
	return content
}

// commonFields returns the fields that a HAR request and a HAR response both have. In HAR, a size of -1 means unknown.
func (w *harWriter) commonFields(e Exchange, all headers, cookies []*http.Cookie) object {
	cookieList := []object{}
	for _, cookie := range cookies {
		cookieList = append(cookieList, nameValue(cookie.Name, w.redactHeader("cookie", cookie.Value)))
	}
	return object{
		"httpVersion": strings.ToUpper(cmp.Or(e.response.Protocol, "HTTP/1.1")),
		"headers":     w.headerList(all),
		"cookies":     cookieList,
		"headersSize": -1,
		"bodySize":    -1,
	}
}

func nameValue(name, value string) object { return object{"name": name, "value": value} }

// queryParameters lists the parameters in a URL's query, sorted by name.
func queryParameters(address string) []object {
	_, query, _ := strings.Cut(address, "?")
	values, _ := url.ParseQuery(query) // Malformed parameters are left out. The URL itself still has them.
	list := []object{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			list = append(list, nameValue(name, value))
		}
	}
	return list
}

// escapeOrForbidden matches a percent escape, or a character that RFC 3986 does not allow after a URI's host.
var escapeOrForbidden = regexp.MustCompile(`%[[:xdigit:]]{2}|[^\w.~:/?#@!$&'()*+,;=-]`)

// asURI escapes the characters that browsers leave in a URL although RFC 3986 does not allow them.
func asURI(address string) string {
	// The origin is left alone, so that an IPv6 host keeps its brackets.
	origin := urlmatch.Origin(address)
	if !strings.HasPrefix(address, origin) {
		origin = ""
	}
	return origin + escapeOrForbidden.ReplaceAllStringFunc(address[len(origin):], func(found string) string {
		isEscape := len(found) == 3 && found[0] == '%'
		if isEscape {
			return found
		}
		return url.PathEscape(found)
	})
}
