// Package mcpsetup writes the configuration with which each MCP client starts gw-mcp.
package mcpsetup

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"gateway/libs/problem"
	"gateway/libs/spelling"
	"gateway/libs/textfmt"
)

// Launch is how a client is to start the server.
type Launch struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
}

// LaunchOf returns the Launch for a program. It copies Gateway's current environment variables, because clients start
// servers with an almost empty environment.
func LaunchOf(program string) Launch {
	launch := Launch{Command: program, Args: []string{}, Env: map[string]string{}}
	for _, name := range []string{"GW_HOME", "GW_CHROME", "GW_HEADLESS", "GW_PACE", "GW_MODELS"} {
		if value := os.Getenv(name); value != "" {
			launch.Env[name] = value
		}
	}
	return launch
}

type object = map[string]any

type clientSetup struct {
	place string
	write func(Launch) string
}

func asJSON(value any) string {
	data, _ := json.MarshalIndent(value, "", "  ") // Strings always encode.
	return string(data) + "\n"
}

func mcpServers(launch Launch) string { return asJSON(object{"mcpServers": object{"gateway": launch}}) }

var clients = map[string]clientSetup{
	"claude-code":    {".mcp.json in the project", mcpServers},
	"claude-desktop": {"claude_desktop_config.json (Settings, Developer, Edit Config)", mcpServers},
	"cursor":         {"~/.cursor/mcp.json, or .cursor/mcp.json in the project", mcpServers},
	"gemini-cli":     {"~/.gemini/settings.json", mcpServers},
	"vscode":         {".vscode/mcp.json in the project", vscodeJSON},
	"opencode":       {"~/.config/opencode/opencode.json, or opencode.json in the project", opencodeJSON},
	"codex":          {"~/.codex/config.toml", codexTOML},
}

func vscodeJSON(launch Launch) string {
	server := struct {
		Type string `json:"type"`
		Launch
	}{"stdio", launch}
	return asJSON(object{"servers": object{"gateway": server}})
}

func opencodeJSON(launch Launch) string {
	server := object{
		"type":        "local",
		"command":     append([]string{launch.Command}, launch.Args...),
		"environment": launch.Env,
		"enabled":     true,
	}
	return asJSON(object{"mcp": object{"gateway": server}})
}

// desktopVariables are needed to open a window and the keyring. Codex passes on only the variables that are listed.
var desktopVariables = []string{
	"DISPLAY",
	"WAYLAND_DISPLAY",
	"XAUTHORITY",
	"XDG_RUNTIME_DIR",
	"XDG_STATE_HOME",
	"DBUS_SESSION_BUS_ADDRESS",
}

// codexTOML quotes strings as JSON, which is also valid TOML.
func codexTOML(launch Launch) string {
	list := func(items []string) string {
		quoted := make([]string, len(items))
		for i, item := range items {
			quoted[i] = textfmt.Quote(item)
		}
		return "[" + strings.Join(quoted, ", ") + "]"
	}
	out := fmt.Sprintf(
		"[mcp_servers.gateway]\ncommand = %s\nargs = %s\nenv_vars = %s\n",
		textfmt.Quote(launch.Command),
		list(launch.Args),
		list(desktopVariables),
	)
	for _, name := range slices.Sorted(maps.Keys(launch.Env)) {
		out += fmt.Sprintf("env.%s = %s\n", name, textfmt.Quote(launch.Env[name]))
	}
	return out
}

// Clients returns the names of the supported MCP clients.
func Clients() []string { return slices.Sorted(maps.Keys(clients)) }

// Setup is a client's configuration, and the file that it belongs in.
type Setup struct {
	Client        string `json:"client"`
	Place         string `json:"place"`
	Configuration string `json:"configuration"`
}

// All returns the Setup of every client.
func All(launch Launch) (all []Setup) {
	for _, name := range Clients() {
		all = append(all, Setup{name, clients[name].place, clients[name].write(launch)})
	}
	return all
}

// For returns the Setup of one client. Its name may be spelled loosely, such as "Claude Code" or "gemini".
func For(client string, launch Launch) (Setup, error) {
	plain := strings.NewReplacer(" ", "", "-", "", "_", "", "cli", "")
	for _, setup := range All(launch) {
		if plain.Replace(setup.Client) == plain.Replace(strings.ToLower(client)) {
			return setup, nil
		}
	}
	return Setup{}, problem.New(problem.BadRequest, "there is no client %.40q", client).
		Try("%s", spelling.Suggest(client, Clients()))
}
