// Package llm asks a hosted language model, through its maker's SDK.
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

// Retries is how often a request is repeated after a 429, a 5xx or a lost connection.
const Retries = 2

const longestReply = 4096

// Tool is one that the model may call.
type Tool struct {
	Name, Help string
	Schema     *jsonschema.Schema
}

// Call is the model's wish for a tool, and in time its result.
type Call struct {
	ID, Name string
	Args     json.RawMessage
	Result   string
	Failed   bool
	// Malformed is set if its arguments were no JSON object, and View if its result is a page's text.
	Malformed, View bool
}

// Turn is something that the user has said, or the model's reply with the results of its calls.
type Turn struct {
	FromModel bool
	Text      string
	// JPEG is a picture that goes with a user's text.
	JPEG  []byte
	Calls []*Call
}

// Request is a conversation so far.
type Request struct {
	System string
	Turns  []*Turn
	Tools  []Tool
	// Form, if set, is the JSON Schema that the reply must have.
	Form any
}

// Reply is a whole one, and the tokens that asking has taken.
type Reply struct {
	Turn
	Model  string
	Tokens int
}

// Client is a model with its key.
type Client struct {
	policy.Service
	Key string
}

// HTTP follows no redirect, which would take the key and the page elsewhere.
var HTTP = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

var makers = map[string]struct{ url, keyEnv string }{
	policy.OpenAI: {
		"https://api.openai.com/v1",
		"OPENAI_API_KEY",
	},
	policy.Anthropic: {"https://api.anthropic.com", "ANTHROPIC_API_KEY"},
	policy.Typesafe:  {"https://api.typesafe.ai", "TYPESAFE_API_KEY"},
}

// Connect finds a service's key, and tells hide of it. The maker's usual variable is used only for the maker's own address.
func Connect(service policy.Service, table string, hide func(key string)) (c Client, err error) {
	maker := makers[service.Backend]
	if service.URL == "" || strings.TrimRight(service.URL, "/") == maker.url {
		service.URL, service.KeyEnv = maker.url, cmp.Or(service.KeyEnv, maker.keyEnv)
	}
	c = Client{service, os.Getenv(service.KeyEnv)}
	if service.KeyFile != "" {
		c.Key, err = textfile.Open(service.KeyFile, 1)
		if err != nil {
			return c, problem.New(problem.NotConfigured, "%s.key_file: %s", table, problem.From(err).Message).
				Try("give the absolute path of a file that has only the key")
		}
	}
	c.Key = strings.TrimSpace(c.Key)
	hide(c.Key)
	switch {
	case c.Key == "" && service.KeyEnv+service.KeyFile != "":
		return c, problem.New(problem.NotConfigured, "the host finds no key in %s", cmp.Or(service.KeyFile, service.KeyEnv)).
			Try("set it and run gw-browser stop, or name a file as %s.key_file in config.toml", table)
	case strings.ContainsAny(c.Key, " \t\n"):
		return c, problem.New(problem.NotConfigured, "the key for %s has a space or a second line in it", table).
			Try("give only the key")
	case c.Model == "" && c.Backend != policy.Typesafe:
		return c, problem.New(problem.NotConfigured, "%s.model is not set", table).Try("name the model in config.toml")
	}
	return c, nil
}

// Ask returns the model's next turn. One that is cut short or malformed is a failure, though its tokens count.
func (c Client) Ask(ctx context.Context, request Request) (reply Reply, err error) {
	limited, cancel := context.WithTimeout(ctx, c.Timeout.Duration)
	defer cancel()
	if c.Backend == policy.Anthropic {
		reply, err = c.askAnthropic(limited, request)
	} else {
		reply, err = c.askOpenAI(limited, request)
	}
	reply.FromModel = true
	if err == nil && strings.TrimSpace(reply.Text) == "" && len(reply.Calls) == 0 {
		err = errors.New("its answer is empty")
	}
	return reply, c.Failure(ctx, limited, err)
}

var errCutShort = errors.New("its answer was cut short")

// Refusal is an answer with an error's status.
func Refusal(status int, body string) error {
	hint := map[int]string{
		http.StatusUnauthorized: "check the key", http.StatusForbidden: "check the key", http.StatusNotFound: "check the url and the model in config.toml", http.StatusTooManyRequests: "wait, and try again",
	}[status]
	return problem.New(problem.ModelFailed, "the model's server has answered with HTTP %d: %s", status, textfmt.Truncate(strings.Join(strings.Fields(body), " "), 500)).
		Try("%s", cmp.Or(hint, "try again"))
}

// Failure gives a code to what has gone wrong with a request that was made with limited.
func (c Client) Failure(ctx, limited context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case limited.Err() != nil:
		return problem.New(problem.Timeout, "the model has not answered in %v", c.Timeout.Duration).
			Try("try again, or raise its timeout in config.toml")
	case problem.Is(err, problem.ModelFailed):
		return err
	}
	return problem.New(problem.ModelFailed, "the model at %s has failed: %.300v", c.URL, err).
		Try("nothing was done on its word: try again")
}
