package llm

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

var errCutShort = problem.New(problem.ModelFailed, "the model's answer was cut short").
	Try("raise max_output_tokens in config.toml, or use a model with a larger context window")

// statusError is an HTTP error response from a model's server.
type statusError struct {
	cause  error
	status int
}

func (e statusError) Error() string { return e.cause.Error() }
func (e statusError) Unwrap() error { return e.cause }

func newStatusError(status int, body string) error {
	hint := "try again"
	switch status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		hint = "change the request or the model's settings in config.toml, as the server's message says"
	case http.StatusUnauthorized, http.StatusForbidden:
		hint = "check the key"
	case http.StatusNotFound:
		hint = "check the url and the model in config.toml"
	case http.StatusTooManyRequests:
		hint = "wait, and try again"
	}
	excerpt := textfmt.Truncate(strings.Join(strings.Fields(body), " "), 500)
	cause := problem.New(problem.ModelFailed, "the model's server has answered with HTTP %d: %s", status, excerpt).
		Try("%s", hint)
	return statusError{cause, status}
}

// rejectionStatuses are the statuses with which servers refuse the content of a request. Routers use 404 if no model
// can take it, and local servers use 500.
var rejectionStatuses = []int{
	http.StatusBadRequest,
	http.StatusNotFound,
	http.StatusRequestEntityTooLarge,
	http.StatusUnsupportedMediaType,
	http.StatusUnprocessableEntity,
	http.StatusInternalServerError,
}

// IsRejection reports whether an error from Ask may mean that the server refuses something in the request, so that a
// different request could succeed.
func IsRejection(err error) bool {
	response, ok := errors.AsType[statusError](err)
	return ok && slices.Contains(rejectionStatuses, response.status)
}

// WrapError gives a request's error its code and hint. ctx is the caller's context, and requestCtx is ctx with the
// service's timeout, so that a cancellation can be told from a timeout.
func (c Client) WrapError(ctx, requestCtx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case requestCtx.Err() != nil:
		return problem.New(problem.Timeout, "the model has not answered in %v", c.Timeout.Duration).
			Try("try again, or raise its timeout in config.toml")
	case problem.Is(err, problem.ModelFailed):
		return err
	}
	return problem.New(problem.ModelFailed, "the model at %s has failed: %.300v", c.URL, err).
		Try("no action was taken, so it is safe to try again")
}
