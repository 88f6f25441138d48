package mcp

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type reply struct {
	ID    json.RawMessage `json:"id"`
	Error *jsonrpc.Error  `json:"error"`
}

func TestABadMessageGetsAnErrorAndTheServerGoesOn(t *testing.T) {
	const head = `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"x","arguments":{"script":`
	huge := `"` + strings.Repeat("x", 20_000_000) + `"`
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for name, c := range map[string]struct {
		line, id string
		code     int64
	}{
		"too long": {head + huge + `}}}`, "7", jsonrpc.CodeInvalidRequest},
		"too long, its id last": {
			`{"method":"ping","params":{"a":` + huge + `},"jsonrpc":"2.0","id":"a-1"}`,
			`"a-1"`,
			jsonrpc.CodeInvalidRequest,
		},
		"too deep":         {head + nested(2000) + `}}}`, "7", jsonrpc.CodeInvalidRequest},
		"far too deep":     {head + nested(50_000) + `}}}`, "7", jsonrpc.CodeParseError},
		"cut short":        {head + `"1"`, "7", jsonrpc.CodeParseError},
		"an argument's id": {`{"method":"ping","params":{"a":1,"id":3}`, "null", jsonrpc.CodeParseError},
		"no JSON":          {"hello", "null", jsonrpc.CodeParseError},
		"two on a line":    {`{"a":1}{"a":1}`, "null", jsonrpc.CodeParseError},
		"no version":       {`{"id":7,"method":"ping"}`, "7", jsonrpc.CodeInvalidRequest},
		"a number":         {"5", "null", jsonrpc.CodeInvalidRequest},
		"an empty batch":   {"[]", "null", jsonrpc.CodeInvalidRequest},
	} {
		t.Run(name, func(t *testing.T) {
			serverIn, requests := io.Pipe()
			answers, serverOut := io.Pipe()
			server := sdk.NewServer(&sdk.Implementation{Name: "test"}, nil)
			ended := make(chan error, 1)
			go func() {
				ended <- server.Run(t.Context(), checkedTransport(serverIn, serverOut))
				serverOut.Close()
			}()
			go func() {
				_, _ = io.WriteString(requests, c.line+"\n\n"+`{"jsonrpc":"2.0","id":8,"method":"ping"} `+"\r\n")
			}()

			var refusal, pong reply
			decoder := json.NewDecoder(answers)
			err := decoder.Decode(&refusal)
			if err != nil || refusal.Error == nil || refusal.Error.Code != c.code || string(refusal.ID) != c.id {
				t.Fatalf("the answer has the id %s and the error %v (%v)", refusal.ID, refusal.Error, err)
			}
			if err := decoder.Decode(&pong); err != nil || pong.Error != nil || string(pong.ID) != "8" {
				t.Fatalf("the next answer has the id %s and the error %v (%v)", pong.ID, pong.Error, err)
			}
			requests.Close()
			if err := <-ended; err != nil {
				t.Error(err)
			}
		})
	}
}
