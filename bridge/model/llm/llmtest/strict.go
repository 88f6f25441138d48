// Package llmtest has mocks of the hosted models' APIs. Strict refuses the requests that the real APIs refuse, by the
// rules in their documentation. Script plays the model.
//
// On Chat Completions, the start of the model's name chooses the vendor's rules: "gpt", "gemini" or "deepseek".
package llmtest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // Requests have JPEG and PNG images.
	_ "image/png"
	"io"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// strict is the handler that Strict returns.
type strict struct {
	next http.Handler

	mu sync.Mutex
	// thinking has the thinking blocks that the model has given, by their signatures.
	thinking map[string]issuedThinking
}

// Strict answers with HTTP 400 if the real API at a request's path would refuse the request, and otherwise passes the
// request to next.
func Strict(next http.Handler) http.Handler {
	return &strict{next: next, thinking: map[string]issuedThinking{}}
}

// ServeHTTP implements http.Handler.
func (s *strict) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // A body that is cut short is refused as invalid JSON.
	request := gjson.ParseBytes(body)
	var err error
	switch api := path.Base(r.URL.Path); {
	case !json.Valid(body):
		err = errors.New("the body is not JSON")
	case api == "messages":
		err = s.checkMessages(request, r.Header)
	case api == "responses":
		err = checkResponses(request)
	case api == "completions":
		err = checkChat(request)
	case api == "systemone":
		err = checkTypesafe(request)
	default:
		err = errors.New("there is no such API")
	}
	if err != nil {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		_ = json.NewEncoder(w).Encode(object{"error": object{"message": err.Error()}}) // The client may have gone.
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	s.next.ServeHTTP(watchedWriter{w, func(reply []byte) { s.noteThinking(request, gjson.ParseBytes(reply)) }}, r)
}

// watchedWriter shows each write to a function before the client gets it.
type watchedWriter struct {
	http.ResponseWriter
	watch func([]byte)
}

func (w watchedWriter) Write(data []byte) (int, error) {
	w.watch(data)
	return w.ResponseWriter.Write(data)
}

type object = map[string]any

// checkImage checks an image that is given in base64, with or without the start of a data: URL. It applies the limits
// that Anthropic has for a request with many images.
func checkImage(encoded string) error {
	encoded = encoded[strings.Index(encoded, ",")+1:]
	size, _, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	switch {
	case err != nil:
		return fmt.Errorf("an image is invalid: %w", err)
	case max(size.Width, size.Height) > 2000:
		return errors.New("an image has a side of over 2000 pixels")
	case len(encoded) > 5<<20:
		return errors.New("an image exceeds 5 MB")
	}
	return nil
}

func checkTypesafe(request gjson.Result) error {
	if request.Get("state").Type == gjson.Null {
		return errors.New("state is required")
	}
	for _, question := range request.Get("questions").Map() {
		criteria := question.Get("criteria")
		switch kind := question.Get("type").Str; {
		case kind == "choice" && !criteria.IsObject():
			return errors.New("the criteria of a choice must be an object")
		case kind == "choice" && len(criteria.Map()) > 255:
			return errors.New("too many choices: a question must have at most 255")
		case kind == "score" && (len(criteria.Array()) < 2 || len(criteria.Array()) > 10):
			return errors.New("a score must have 2 to 10 levels")
		}
	}
	return nil
}
