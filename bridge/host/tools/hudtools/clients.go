package hudtools

import (
	"cmp"
	"context"
	"os"

	"gateway/bridge/host/tools"
	"gateway/libs/catalog"
	"gateway/libs/client"
	"gateway/libs/mcpsetup"
)

type clientsResult struct {
	catalog.Status
	Clients []mcpsetup.Setup `json:"clients"`
}

// listClients says how to add Gateway to each MCP client.
func listClients(context.Context, tools.Call, catalog.NoArgs) (*clientsResult, error) {
	program, _ := client.Program("gw-mcp") // If it is not found, the bare name is shown.
	launch := mcpsetup.LaunchOf(cmp.Or(program, "gw-mcp"))
	if profile := os.Getenv("GW_PROFILE"); profile != "" {
		launch.Args = append(launch.Args, "--profile", profile)
	}
	return &clientsResult{Clients: mcpsetup.All(launch)}, nil
}
