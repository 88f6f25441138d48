package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"gateway/bridge/extract/jsonquery"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/tab/capture"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfile"
)

const (
	defaultItems   = 25
	largestJSONMiB = 32
)

func queryJSON(ctx context.Context, call Call, args catalog.QueryArgs) (*catalog.Queried, error) {
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	name := string(args.SourceID)
	data := []byte(args.JSON)
	err := error(nil)
	switch args.Source {
	case "inline_json":
		name = "json_string"
	case "stream_messages":
		data, err = streamMessages(captured(call), name)
	case "download_file":
		name, data, err = downloadedText(call, name)
	default:
		name, data, err = responseBody(ctx, captured(call), name)
	}
	if err != nil {
		return nil, err
	}
	root, err := jsonquery.Decode(data)
	if whole := args.Path == "" && args.Filter == "" && args.Source != "inline_json" &&
		args.Source != "download_file"; err != nil && whole &&
		utf8.Valid(data) {
		// This is also the way to read a response that is other text.
		root = string(data)
		err = nil
	}
	if err != nil {
		return nil, problem.New(problem.BadRequest, "%s is not JSON: %v", name, err).
			Try("it begins %.80q", data[:min(len(data), 200)])
	}
	return jsonquery.Run(root, jsonquery.Query{
		Path: args.Path, Filter: args.Filter, View: args.View, FromEnd: args.Source == "stream_messages",
		Limit: orDefault(args.Limit, defaultItems), Budget: orDefault(args.Budget, catalog.DefaultBudget),
	})
}

// responseBody finds a request by its id, or the latest whose URL matches, or with no name the latest that got JSON.
func responseBody(ctx context.Context, log *capture.Log, name string) (id string, body []byte, err error) {
	matches, err := urlmatch.Compile(name)
	if err != nil {
		return "", nil, err
	}
	found := latest(log.Requests(), 1, func(e capture.Exchange) bool {
		if name == "" {
			return e.HasBody && strings.Contains(e.MimeType, "json")
		}
		return e.ID == name || !capture.IsID(name) && matches(e.URL) && e.Method != http.MethodOptions
	})
	switch {
	case len(found) == 0 && name == "":
		return "", nil, problem.New(problem.NotFound, "this tab has had no JSON response").
			Try("give a source_id from get_network_traffic")
	case len(found) == 0:
		return "", nil, problem.New(problem.NotFound, "this tab has no request %.80q", name).
			Try("get_network_traffic gives their ids; for a downloaded file, set source to download_file")
	}
	body, err = found[0].Body(ctx)
	return found[0].ID, bytes.TrimPrefix(body, []byte("\ufeff")), err
}

// streamMessages returns them as a list, with any data that is JSON as such.
func streamMessages(log *capture.Log, name string) ([]byte, error) {
	messages, err := log.Messages(name)
	if err != nil {
		return nil, err
	}
	type parsed struct {
		capture.Message
		Data any `json:"data"`
	}
	list := make([]parsed, len(messages))
	for i, message := range messages {
		list[i] = (parsed{message, message.Data})
		if !message.Binary && json.Valid([]byte(message.Data)) {
			list[i].Data = json.RawMessage(message.Data)
		}
	}
	return json.Marshal(list)
}

func downloadedText(call Call, name string) (string, []byte, error) {
	path, err := downloadPath(call, name)
	if err != nil {
		return "", nil, err
	}
	text, err := textfile.Open(path, largestJSONMiB)
	return filepath.Base(path), []byte(text), err
}
