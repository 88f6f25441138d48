package browser

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"gateway/bridge/chromium/cdp"
)

// hub is a client for the few WebDriver commands that Gateway sends to a Selenium Grid.
type hub struct{ url *url.URL }

// checkStatus returns an error unless a Selenium Grid answers at the hub's address.
func (h hub) checkStatus(ctx context.Context) error {
	var status struct{ Ready *bool }
	if err := h.call(ctx, http.MethodGet, "status", nil, &status); err != nil {
		return err
	}
	if status.Ready == nil {
		return errors.New("the server there is not a Selenium Grid")
	}
	return nil
}

// newSession starts a browser on one of the Grid's nodes. hasCDP reports whether the Grid offers the DevTools protocol
// for that browser.
func (h hub) newSession(ctx context.Context, capabilities map[string]any) (id string, hasCDP bool, err error) {
	request := map[string]any{"capabilities": map[string]any{"alwaysMatch": capabilities}}
	var created struct {
		SessionID    string
		Capabilities struct {
			CDP string `json:"se:cdp"`
		}
	}
	err = h.call(ctx, http.MethodPost, "session", request, &created)
	return created.SessionID, created.Capabilities.CDP != "", err
}

// deleteSession ends a session's browser.
func (h hub) deleteSession(ctx context.Context, id string) error {
	return h.call(ctx, http.MethodDelete, "session/"+id, nil, nil)
}

// dialCDP opens the DevTools connection of a session through the hub. The address in the session's capabilities is not
// used, because it may be the address of a node that only the hub can reach.
func (h hub) dialCDP(ctx context.Context, sessionID string) (*cdp.Socket, error) {
	header := http.Header{}
	if password, ok := h.url.User.Password(); ok {
		credentials := h.url.User.Username() + ":" + password
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(credentials)))
	}
	endpoint := h.url.JoinPath("session", sessionID, "se", "cdp")
	endpoint.User = nil
	endpoint.Path = strings.TrimPrefix(endpoint.Path, "/wd/hub")
	return cdp.Dial(ctx, endpoint.String(), directClient, header)
}

// call sends a WebDriver command and decodes the "value" of the response into result. body and result may be nil.
func (h hub) call(ctx context.Context, method, path string, body, result any) error {
	var content io.Reader
	if body != nil {
		data, _ := json.Marshal(body) // The body holds only strings and decoded JSON.
		content = bytes.NewReader(data)
	}
	request, err := http.NewRequestWithContext(ctx, method, h.url.JoinPath(path).String(), content)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	response, err := directClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	decoder := json.NewDecoder(response.Body)
	if response.StatusCode == http.StatusOK {
		return decoder.Decode(&struct{ Value any }{result})
	}
	var failure struct{ Value struct{ Message string } }
	_ = decoder.Decode(&failure) // The status code is reported even without a message.
	// Selenium appends a long description of its machine to the message.
	message, _, _ := strings.Cut(failure.Value.Message, "\nHost info")
	return fmt.Errorf("HTTP %d %s", response.StatusCode, message)
}
