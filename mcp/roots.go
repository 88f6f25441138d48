//nolint:staticcheck // The protocol has deprecated roots, but clients still give their folders in no other way.
package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/home"
)

const rootsKey = "roots"

// mayAskForRoots reports whether the client has roots, and has not been asked for them during this call.
func mayAskForRoots(request *sdk.CallToolRequest) bool {
	capabilities := request.ClientCapabilities()
	return capabilities != nil && capabilities.RootsV2 != nil && request.Params.InputResponses[rootsKey] == nil
}

// askForRoots returns the result that makes a client repeat its call with its roots attached.
func askForRoots() *sdk.CallToolResult {
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{rootsKey: &sdk.ListRootsParams{}}}
}

// rootsOf returns the local folders among the roots that are attached to a request.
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
