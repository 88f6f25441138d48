package mcp

import (
	"bufio"
	"encoding/json"
	"io"
	"net"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/catalog"
	"gateway/libs/client/clienttest"
)

// The reply is read without the SDK's client, which would add defaults to it.
func TestTheWholeListIsWithin38kB(t *testing.T) {
	clienttest.StartHost(t, echoHost)
	serverEnd, clientEnd := net.Pipe()
	defer clientEnd.Close()
	s := startServer(t, Options{Tools: "all"})
	if _, err := s.Connect(t.Context(), &sdk.IOTransport{Reader: serverEnd, Writer: serverEnd}, nil); err != nil {
		t.Fatal(err)
	}
	replies := bufio.NewReader(clientEnd)
	ask := func(messages string) []byte {
		_, _ = io.WriteString(clientEnd, messages+"\n")
		reply, _ := replies.ReadBytes('\n')
		return reply
	}
	ask(
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","clientInfo":{"name":"a"}}}`,
	)
	reply := ask(`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)
	var listing struct{ Result sdk.ListToolsResult }
	err := json.Unmarshal(reply, &listing)
	if count := len(listing.Result.Tools); err != nil || count != len(catalog.All())+2 || len(reply) > 38_000 {
		t.Errorf("%d tools in %d bytes, %v", count, len(reply), err)
	}
}
