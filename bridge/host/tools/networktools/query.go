package networktools

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"gateway/bridge/extract/jsonquery"
	"gateway/bridge/host/tools"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/tab/capture"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfile"
)

const (
	defaultQueryLimit = 25
	maxJSONFileMiB    = 32
)

// queryJSON runs a query on a response's body, a stream's messages, a downloaded file or JSON that the call gives.
func queryJSON(ctx context.Context, call tools.Call, args catalog.QueryArgs) (*catalog.Queried, error) {
	ctx, cancel := context.WithTimeout(ctx, tools.ReadTimeout)
	defer cancel()
	name, data, err := readSource(ctx, call, args)
	if err != nil {
		return nil, err
	}
	root, err := jsonquery.Decode(data)
	if err != nil {
		// Without a path or a filter, this tool is also the way to read a response that is other text.
		fromNetwork := args.Source != "inline_json" && args.Source != "download_file"
		asText := fromNetwork && args.Path == "" && args.Filter == "" && utf8.Valid(data)
		if !asText {
			return nil, problem.New(problem.BadRequest, "%s is not JSON: %v", name, err).
				Try("it begins %.80q", data[:min(len(data), 200)])
		}
		root = string(data)
	}
	return jsonquery.Run(root, jsonquery.Query{
		Path:    args.Path,
		Filter:  args.Filter,
		View:    args.View,
		FromEnd: args.Source == "stream_messages",
		Limit:   tools.OrDefault(args.Limit, defaultQueryLimit),
		Budget:  tools.OrDefault(args.Budget, catalog.DefaultBudget),
	})
}

// readSource returns the data that a query is about, and a name for it in error messages.
func readSource(ctx context.Context, call tools.Call, args catalog.QueryArgs) (name string, data []byte, err error) {
	id := string(args.SourceID)
	switch args.Source {
	case "inline_json":
		return "json_string", []byte(args.JSON), nil
	case "stream_messages":
		data, err := streamMessages(captureLog(call), id)
		return id, data, err
	case "download_file":
		path, err := call.DownloadPath(id)
		if err != nil {
			return "", nil, err
		}
		text, err := textfile.Open(path, maxJSONFileMiB)
		return filepath.Base(path), []byte(text), err
	default:
		return responseBody(ctx, captureLog(call), id)
	}
}

// responseBody returns the body of the request with an ID, or of the latest request whose URL matches a pattern. If
// idOrPattern is "", it takes the latest JSON response.
func responseBody(ctx context.Context, requests *capture.Log, idOrPattern string) (id string, body []byte, err error) {
	urlMatches, err := urlmatch.Compile(idOrPattern)
	if err != nil {
		return "", nil, err
	}
	found := lastMatching(requests.Requests(), 1, func(e capture.Exchange) bool {
		switch {
		case idOrPattern == "":
			return e.HasBody && strings.Contains(e.MimeType, "json")
		case e.ID == idOrPattern:
			return true
		}
		// A CORS preflight has the same URL as the request that the caller means.
		return !capture.IsID(idOrPattern) && urlMatches(e.URL) && e.Method != http.MethodOptions
	})
	switch {
	case len(found) == 0 && idOrPattern == "":
		return "", nil, problem.New(problem.NotFound, "this tab has had no JSON response").
			Try("give a source_id from get_network_traffic")
	case len(found) == 0:
		return "", nil, problem.New(problem.NotFound, "this tab has no request %.80q", idOrPattern).
			Try("get_network_traffic gives their ids; for a downloaded file, set source to download_file")
	}
	body, err = found[0].Body(ctx)
	const byteOrderMark = "\ufeff"
	return found[0].ID, bytes.TrimPrefix(body, []byte(byteOrderMark)), err
}

// streamMessages returns a stream's messages as a JSON array. A message's data is embedded as JSON if it is JSON, so
// that a query can reach into it.
func streamMessages(requests *capture.Log, streamID string) ([]byte, error) {
	messages, err := requests.Messages(streamID)
	if err != nil {
		return nil, err
	}
	type parsedMessage struct {
		capture.Message
		Data any `json:"data"`
	}
	list := make([]parsedMessage, len(messages))
	for i, message := range messages {
		list[i] = parsedMessage{message, message.Data}
		if !message.Binary && json.Valid([]byte(message.Data)) {
			list[i].Data = json.RawMessage(message.Data)
		}
	}
	return json.Marshal(list)
}
