package api

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"
	"slices"

	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
	"gateway/libs/heap"
	"gateway/libs/problem"
)

// reply writes a reply that quotes no page, so that only the stored secrets need redacting.
func (s *Server) reply(w http.ResponseWriter, result catalog.Result, err error) {
	WriteReply(w, result, err, s.Redactor.Stored())
}

// WriteReply answers a request with a result, an error or both, as JSON from which filter has redacted the secrets.
func WriteReply(w http.ResponseWriter, result catalog.Result, err error, filter redact.Filter) {
	if result == nil {
		result = &catalog.Status{}
	}
	status := result.Outcome()
	status.SetError(err)
	w.Header().Set("Content-Type", "application/json")
	if status.Error != nil && !isEndedWait(status) {
		w.WriteHeader(status.Error.Code.HTTPStatus())
	}
	body := encode(result)
	redacted := filter.JSON(body)
	masked := !bytes.Equal(body, redacted) && redact.HasMasked(string(body), string(redacted))
	if masked && !slices.Contains(status.Notices, redact.MaskNotice) {
		status.Note(redact.MaskNotice)
		redacted = filter.JSON(encode(result))
	}
	heap.NoteWork(len(body))
	_, _ = w.Write(redacted) // A caller that has gone cannot be told.
}

// isEndedWait reports whether a failure is a wait that has timed out or been cancelled, and still has a result. That is
// an answer rather than a refusal, so its HTTP status is 200.
func isEndedWait(status *catalog.Status) bool {
	code := status.Error.Code
	return status.Evidence && (code == problem.Timeout || code == problem.Cancelled)
}

func encode(result catalog.Result) []byte {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		slog.Error("a result cannot be sent", "error", err)
	}
	return body.Bytes()
}
