package llm

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	// maxRetries is the most times that a request is repeated after a temporary failure, such as a 429, a 5xx or a lost
	// connection.
	maxRetries       = 2
	maxResponseBytes = 4 << 20
)

// httpClient is the client for all requests to models. It follows no redirects, since they could send the key and the
// page's text to another server.
var httpClient = &http.Client{
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Post sends JSON to a path under the service's URL, with retries, and returns the body of a successful response.
func (c Client) Post(ctx context.Context, path string, payload []byte) ([]byte, error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, c.URL, payload)
	if err != nil {
		return nil, err
	}
	request.URL.Path = strings.TrimRight(request.URL.Path, "/") + path
	request.Header.Set("Content-Type", "application/json")
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	client := retryablehttp.NewClient()
	client.HTTPClient = httpClient
	client.Logger = nil
	client.RetryMax = maxRetries
	client.RetryWaitMin = 500 * time.Millisecond
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, newStatusError(response.StatusCode, errorMessageIn(body))
	}
	return body, nil
}

// errorMessageIn returns the message of an error response in OpenAI's form, and any other body whole. An error's
// metadata is kept too, because routers put the actual cause there.
func errorMessageIn(body []byte) string {
	var response struct {
		Error struct {
			Message  string
			Metadata json.RawMessage
		}
	}
	if json.Unmarshal(body, &response) != nil || response.Error.Message == "" {
		return string(body)
	}
	return response.Error.Message + " " + string(response.Error.Metadata)
}
