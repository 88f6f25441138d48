package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/catalog"
)

// compactListing is a list of tools without the one annotation that always has the protocol's default value. The SDK
// writes it for each tool, which would add 2 kB to every client's list.
type compactListing struct{ *sdk.ListToolsResult }

func (l compactListing) MarshalJSON() ([]byte, error) {
	data, err := json.Marshal(l.ListToolsResult)
	return bytes.ReplaceAll(data, []byte(`"idempotentHint":false,`), nil), err
}

// arrangeListing is middleware that compacts and reorders the list of tools, which the SDK sorts by name. Some clients
// keep only the first tools, and models reach for the first that fits.
func arrangeListing(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if listing, ok := result.(*sdk.ListToolsResult); ok && err == nil {
			slices.SortStableFunc(listing.Tools, func(a, b *sdk.Tool) int { return rankOf(a.Name) - rankOf(b.Name) })
			return compactListing{listing}, nil
		}
		return result, err
	}
}

// rankOf returns a tool's place in the list: the core tools, then the server's own two, then the rest by topic.
func rankOf(name string) int {
	if place := slices.Index(coreTools, name); place >= 0 {
		return place
	}
	tool, err := catalog.Lookup(name)
	if err != nil {
		return len(coreTools)
	}
	return len(coreTools) + 1 + slices.Index(catalog.Topics, tool.Topic)
}
