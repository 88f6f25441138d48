package mcpsetup

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gateway/libs/textfmt"
)

// entry is the server's entry in a client's configuration.
type entry struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
	// forwarded names the variables that a client with a list for them is to pass on.
	forwarded []string
}

type object = map[string]any

func asJSON(value any) string {
	data, _ := json.MarshalIndent(value, "", "  ") // Strings always encode.
	return string(data) + "\n"
}

func mcpServers(server entry) string { return asJSON(object{"mcpServers": object{"gateway": server}}) }

func typedMCPServers(server entry) string {
	server.Type = "stdio"
	return mcpServers(server)
}

func vscodeJSON(server entry) string {
	server.Type = "stdio"
	return asJSON(object{"servers": object{"gateway": server}})
}

func opencodeJSON(server entry) string {
	local := object{
		"type":        "local",
		"command":     append([]string{server.Command}, server.Args...),
		"environment": server.Env,
		"enabled":     true,
	}
	return asJSON(object{"mcp": object{"gateway": local}})
}

// codexTOML quotes strings as JSON, which is also valid TOML.
func codexTOML(server entry) string {
	list := func(items []string) string {
		quoted := make([]string, len(items))
		for i, item := range items {
			quoted[i] = textfmt.Quote(item)
		}
		return "[" + strings.Join(quoted, ", ") + "]"
	}
	out := fmt.Sprintf(
		"[mcp_servers.gateway]\ncommand = %s\nargs = %s\nenv_vars = %s\n",
		textfmt.Quote(server.Command),
		list(server.Args),
		list(server.forwarded),
	)
	for _, name := range slices.Sorted(maps.Keys(server.Env)) {
		out += fmt.Sprintf("env.%s = %s\n", name, textfmt.Quote(server.Env[name]))
	}
	return out
}
