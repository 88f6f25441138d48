// Package llm calls hosted language models behind one interface. It speaks Anthropic's Messages API, OpenAI's Responses
// API, and the Chat Completions API of servers that are compatible with OpenAI. Package llmtest has their mocks.
package llm

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"

	"gateway/bridge/security/policy"
	"gateway/libs/problem"
	"gateway/libs/textfile"
)

// Client is a configured model service and its API key.
type Client struct {
	policy.Service
	Key string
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
	request.Turns = withUserTurnsMerged(request.Turns)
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

// askOpenAI uses the Responses API for OpenAI itself, whose current models refuse tools on Chat Completions unless
// their reasoning is off. Any other server gets Chat Completions, which is what compatible servers have in common. If
// the server passes on that refusal, as a proxy for OpenAI does, the conversation moves to the Responses API.
func (c Client) askOpenAI(ctx context.Context, request Request) (Reply, error) {
	if isOpenAIItself(c.URL) || slices.ContainsFunc(request.Turns, isFromResponsesAPI) {
		return c.askResponses(ctx, request)
	}
	reply, err := c.askChat(ctx, request)
	if IsRejection(err) && strings.Contains(err.Error(), "v1/responses") {
		return c.askResponses(ctx, request)
	}
	return reply, err
}

// isOpenAIItself reports whether a URL is that of OpenAI's API, or of one of its regions such as eu.api.openai.com.
func isOpenAIItself(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && strings.HasSuffix("."+strings.ToLower(parsed.Hostname()), ".api.openai.com")
}
