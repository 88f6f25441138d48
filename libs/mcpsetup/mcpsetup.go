// Package mcpsetup writes the configuration with which each MCP client starts gw-mcp, and repairs the environment
// that gw-mcp then gets.
package mcpsetup

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

// otherTools is the room that is left under a client's limit for its own tools and those of other servers.
const otherTools = 50

// clientFormat is what one client's configuration looks like, and what the client can take.
type clientFormat struct {
	place string
	write func(entry) string
	// reference is how a value refers to the client's own variable NAME, or "" if it cannot.
	reference string
	// listsVariables is set if the configuration has a list of variables to pass on.
	listsVariables bool
	// maxTools is the most tools that the client, or a model API that it uses, takes from all sources. 0 is no limit.
	maxTools int
}

var clients = map[string]clientFormat{
	"claude-code":    {place: ".mcp.json in the project", write: typedMCPServers, reference: "${NAME:-}"},
	"claude-desktop": {place: "claude_desktop_config.json (Settings, Developer, Edit Config)", write: mcpServers},
	"codex":          {place: "~/.codex/config.toml", write: codexTOML, listsVariables: true},
	"gemini-cli":     {place: "~/.gemini/settings.json", write: mcpServers, reference: "${NAME}", maxTools: 512},
	"cursor": {
		place:     "~/.cursor/mcp.json, or .cursor/mcp.json in the project",
		write:     typedMCPServers,
		reference: "${env:NAME}",
		maxTools:  80,
	},
	"vscode": {place: ".vscode/mcp.json in the project", write: vscodeJSON, reference: "${env:NAME}", maxTools: 128},
	"opencode": {
		place:     "~/.config/opencode/opencode.json, or opencode.json in the project",
		write:     opencodeJSON,
		reference: "{env:NAME}",
		maxTools:  128,
	},
}

func (c clientFormat) referenceTo(name string) string {
	return strings.Replace(c.reference, "NAME", name, 1)
}

// setUp writes the client's configuration.
func (c clientFormat) setUp(client string, launch Launch) Setup {
	setup := Setup{Client: client, Place: c.place}
	vars := launch.variables()
	server := entry{Command: launch.Command, Args: append([]string{}, launch.Args...), Env: vars.settings}

	fitsAllTools := c.maxTools == 0 || len(catalog.All())+otherTools <= c.maxTools
	if !fitsAllTools && !slices.Contains(server.Args, "--tools") {
		server.Args = append(server.Args, "--tools", "core")
		const note = "It lists only the core tools, because %s may take no more than %d in all. call_tool reaches the rest."
		setup.Notes = append(setup.Notes, fmt.Sprintf(note, client, c.maxTools))
	}

	advice := "Start " + client + " from a shell that has it."
	switch {
	case c.listsVariables:
		server.forwarded = slices.Concat(vars.desktop, vars.secrets)
	case c.reference != "":
		for _, name := range slices.Concat(vars.desktop, vars.secrets) {
			server.Env[name] = c.referenceTo(name)
		}
	default:
		advice = "Fill it in."
		for _, name := range vars.desktop {
			if launch.Env[name] != "" {
				server.Env[name] = launch.Env[name]
			}
		}
		for _, name := range vars.secrets {
			server.Env[name] = ""
		}
	}
	for _, name := range vars.secrets {
		// Without the shell's proxy, the browser still has the desktop's.
		if strings.HasPrefix(name, "GW_") {
			server.Args = append(server.Args, "--require", name)
		}
		setup.Notes = append(setup.Notes, name+" holds a secret, so its value is left out. "+advice)
	}
	setup.Configuration = c.write(server)
	return setup
}

// Clients returns the names of the supported MCP clients.
func Clients() []string { return slices.Sorted(maps.Keys(clients)) }

// Setup is a client's configuration, and the file that it belongs in.
type Setup struct {
	Client        string `json:"client"`
	Place         string `json:"place"`
	Configuration string `json:"configuration"`
	// Notes say what the configuration leaves out, and why.
	Notes []string `json:"notes,omitempty"`
}

// All returns the Setup of every client.
func All(launch Launch) (all []Setup) {
	for _, name := range Clients() {
		all = append(all, clients[name].setUp(name, launch))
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
