//nolint:staticcheck // The protocol has deprecated roots, but clients still give their folders in no other way.
package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/home"
)

const rootsKey = "roots"

func mayAskForRoots(request *sdk.CallToolRequest) bool {
	capabilities := request.ClientCapabilities()
	return capabilities != nil && capabilities.RootsV2 != nil && request.Params.InputResponses[rootsKey] == nil
}

// askForRoots has the call made again with the client's roots.
func askForRoots() *sdk.CallToolResult {
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{rootsKey: &sdk.ListRootsParams{}}}
}

func rootsOf(request *sdk.CallToolRequest) (folders []string) {
	listed, _ := request.Params.InputResponses[rootsKey].(*sdk.ListRootsResult)
	if listed == nil {
		return nil
	}
	for _, root := range listed.Roots {
		if path, isFile := home.FilePath(root.URI); isFile {
			folders = append(folders, path)
		}
	}
	return folders
}
