// Package llm calls hosted language models through the OpenAI and Anthropic SDKs, behind one interface.
package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"gateway/bridge/security/policy"
	"gateway/libs/problem"
	"gateway/libs/textfile"
	"gateway/libs/textfmt"
)

// MaxRetries is the most times that a request is repeated after a temporary failure, such as a 429, a 5xx or a lost
// connection.
const MaxRetries = 2

const maxReplyTokens = 4096

// Tool describes a tool that the model may call.
type Tool struct {
	Name, Help string
	Schema     *jsonschema.Schema
}

// Call is the model's request to run a tool. The caller fills in the fields from Result onwards.
type Call struct {
	ID, Name string
	Args     json.RawMessage

	Result string
	Failed bool
	// Malformed is set if the model's arguments were not a JSON object.
	Malformed bool
	// View is set if Result contains a page's text.
	View bool
}

// Turn is either a message from the user, or a reply from the model together with the results of its tool calls.
type Turn struct {
	FromModel bool
	Text      string
	// JPEG is an image that goes with a user's message, or nil.
	JPEG  []byte
	Calls []*Call
}

// Request is a conversation for the model to continue.
type Request struct {
	// System is the system prompt.
	System string
	Turns  []*Turn
	Tools  []Tool
	// ReplySchema, if set, is the JSON Schema that the reply's text must satisfy.
	ReplySchema any
}

// Reply is the model's next turn.
type Reply struct {
	Turn
	// Model is the name that the server reports for the model.
	Model string
	// Tokens counts the input and output tokens of the request.
	Tokens int
}

// Client is a configured model service and its API key.
type Client struct {
	policy.Service
	Key string
}

// HTTPClient is the client for all requests to models. It follows no redirects, since they could send the key and the
// page's text to another server.
var HTTPClient = &http.Client{
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// providers has the default URL of each back end, and the environment variable that usually holds its key.
var providers = map[string]struct{ url, keyEnv string }{
	policy.OpenAI:    {"https://api.openai.com/v1", "OPENAI_API_KEY"},
	policy.Anthropic: {"https://api.anthropic.com", "ANTHROPIC_API_KEY"},
	policy.Typesafe:  {"https://api.typesafe.ai", "TYPESAFE_API_KEY"},
}

// Connect reads a service's key and returns a Client. It makes no request. table is the service's table in config.toml,
// for error messages. Connect passes the key to redact, so that the caller can keep the key out of all output.
//
// A provider's usual variable, such as OPENAI_API_KEY, is read only for that provider's own URL, so that the key is
// never sent to another server by accident.
func Connect(service policy.Service, table string, redact func(key string)) (c Client, err error) {
	provider := providers[service.Backend]
	if service.URL == "" || strings.TrimRight(service.URL, "/") == provider.url {
		service.URL = provider.url
		service.KeyEnv = cmp.Or(service.KeyEnv, provider.keyEnv)
	}
	c = Client{service, os.Getenv(service.KeyEnv)}
	if service.KeyFile != "" {
		// A file over 1 MiB is refused.
		c.Key, err = textfile.Open(service.KeyFile, 1)
		if err != nil {
			return c, problem.New(problem.NotConfigured, "%s.key_file: %s", table, problem.From(err).Message).
				Try("give the absolute path of a file that has only the key")
		}
	}
	c.Key = strings.TrimSpace(c.Key)
	redact(c.Key)
	keySource := cmp.Or(service.KeyFile, service.KeyEnv)
	switch {
	case c.Key == "" && keySource != "":
		return c, problem.New(problem.NotConfigured, "the host finds no key in %s", keySource).
			Try("set it and run gw-browser stop, or name a file as %s.key_file in config.toml", table)
	case strings.ContainsAny(c.Key, " \t\n"):
		return c, problem.New(problem.NotConfigured, "the key for %s has a space or a second line in it", table).
			Try("give only the key")
	case c.Model == "" && c.Backend != policy.Typesafe:
		return c, problem.New(problem.NotConfigured, "%s.model is not set", table).Try("name the model in config.toml")
	}
	return c, nil
}

// Ask returns the model's next turn. A reply that is empty, cut short or a refusal is an error, but its Tokens are
// still set so that the caller can count them.
func (c Client) Ask(ctx context.Context, request Request) (reply Reply, err error) {
	requestCtx, cancel := context.WithTimeout(ctx, c.Timeout.Duration)
	defer cancel()
	if c.Backend == policy.Anthropic {
		reply, err = c.askAnthropic(requestCtx, request)
	} else {
		reply, err = c.askOpenAI(requestCtx, request)
	}
	reply.FromModel = true
	if err == nil && strings.TrimSpace(reply.Text) == "" && len(reply.Calls) == 0 {
		err = errors.New("its answer is empty")
	}
	return reply, c.WrapError(ctx, requestCtx, err)
}

var errCutShort = errors.New("its answer was cut short")

// StatusError returns the error for an HTTP error response from a model's server.
func StatusError(status int, body string) error {
	hint := "try again"
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		hint = "check the key"
	case http.StatusNotFound:
		hint = "check the url and the model in config.toml"
	case http.StatusTooManyRequests:
		hint = "wait, and try again"
	}
	excerpt := textfmt.Truncate(strings.Join(strings.Fields(body), " "), 500)
	return problem.New(problem.ModelFailed, "the model's server has answered with HTTP %d: %s", status, excerpt).
		Try("%s", hint)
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
