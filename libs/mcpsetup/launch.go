package mcpsetup

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"gateway/libs/desktopenv"
	"gateway/libs/problem"
)

// Launch is how a client is to start the server.
type Launch struct {
	Command string
	Args    []string
	// OS is a value of runtime.GOOS.
	OS string
	// Env holds the variables that the server should have. Clients start it with almost none.
	Env desktopenv.Env
}

// LaunchOf returns the Launch for a program, with the current environment.
func LaunchOf(program string) Launch {
	return Launch{Command: program, OS: runtime.GOOS, Env: desktopenv.Parse(os.Environ())}
}

var (
	// flagVariables stand for flags. They reach a configuration as arguments, or would keep the server off stdio.
	flagVariables = []string{
		"GW_SESSION", "GW_PROFILE", "GW_ISOLATED",
		"GW_MCP_TOOLS", "GW_MCP_PENDING_AFTER", "GW_MCP_HTTP", "GW_MCP_TOKEN",
	}
	// unixVariables decide where the state folder is, and which proxy is the system's.
	unixVariables = []string{
		"XDG_STATE_HOME",
		"http_proxy", "https_proxy", "all_proxy", "no_proxy",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
	}
	secretName = regexp.MustCompile(`TOKEN|KEY|SECRET|PASS(WORD|PHRASE)|_PASS$`)
)

// variables sorts a Launch's variables by how they reach the server.
type variables struct {
	// settings are written into the configuration.
	settings map[string]string
	// secrets are only named, because a configuration may be shared or committed.
	secrets []string
	// desktop variables change from one login to the next, so they are only named where the client allows that.
	desktop []string
}

func (l Launch) variables() variables {
	found := variables{settings: map[string]string{}, desktop: desktopenv.Variables(l.OS)}
	for _, name := range slices.Sorted(maps.Keys(l.Env)) {
		value := l.Env[name]
		isGateways := strings.HasPrefix(name, "GW_") && !slices.Contains(flagVariables, name)
		isSystems := len(found.desktop) > 0 && slices.Contains(unixVariables, name)
		switch {
		case value == "" || (!isGateways && !isSystems):
		case isSecret(name, value):
			found.secrets = append(found.secrets, name)
		default:
			found.settings[name] = withAbsolutePath(name, value)
		}
	}
	return found
}

// isSecret reports whether a variable holds a token, or an address with an account in it.
func isSecret(name, value string) bool {
	isAddress := strings.HasSuffix(strings.ToUpper(name), "_PROXY") || strings.Contains(value, "://")
	return secretName.MatchString(name) || (isAddress && strings.Contains(value, "@"))
}

// withAbsolutePath returns a variable's value so that it means the same in the client's working directory.
func withAbsolutePath(name, value string) string {
	isPath := name == "GW_HOME" || name == "GW_MODELS" || (name == "GW_CHROME" && filepath.Base(value) != value)
	if absolute, err := filepath.Abs(value); isPath && err == nil {
		return absolute
	}
	return value
}

// PrepareEnvironment repairs the environment that a client has given the server, for the host to inherit. It fails
// if a required variable has no value, since the browser would otherwise run without its proxy, or on this machine.
func PrepareEnvironment(required []string) error {
	env := desktopenv.Parse(os.Environ())
	changes := desktopenv.Env{}
	for _, name := range unsetReferences(env) {
		delete(env, name)
		changes[name] = ""
	}
	for _, name := range required {
		if env[name] == "" {
			return problem.New(problem.NotConfigured, "%.80s is required, and the MCP client has not passed it on", name).
				Try("start the client from a shell that has it, or give its value in a configuration that is not shared")
		}
	}
	maps.Copy(changes, desktopenv.ThisSystem().Recover(env))
	for name, value := range changes {
		err := os.Unsetenv(name)
		if value != "" {
			err = os.Setenv(name, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unsetReferences names the variables that a configuration refers to, but that the client did not have. Some clients
// then pass an empty value, and others the reference itself.
func unsetReferences(env desktopenv.Env) (names []string) {
	for name, value := range env {
		isUnset := value == "" && slices.Contains(desktopenv.Variables("linux"), name)
		for _, client := range clients {
			isUnset = isUnset || (client.reference != "" && value == client.referenceTo(name))
		}
		if isUnset {
			names = append(names, name)
		}
	}
	return names
}
