// Package desktopenv finds the variables of the user's desktop session on Linux. MCP clients start their servers
// without them, and the host needs them for a window, for notifications and for the keyring.
package desktopenv

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Env maps the names of environment variables to their values.
type Env map[string]string

// Parse reads entries of the form NAME=VALUE.
func Parse(entries []string) Env {
	env := Env{}
	for _, entry := range entries {
		if name, value, ok := strings.Cut(entry, "="); ok {
			env[name] = value
		}
	}
	return env
}

const busVariable = "DBUS_SESSION_BUS_ADDRESS"

var (
	// displayVariables describe one display, so they are taken from one source.
	displayVariables = []string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_SESSION_TYPE"}
	// Chromium chooses the source of its proxy settings by XDG_CURRENT_DESKTOP.
	otherVariables = []string{"XDG_RUNTIME_DIR", busVariable, "XDG_CURRENT_DESKTOP"}
)

// Variables names the variables of a desktop session on an operating system. macOS and Windows need none.
func Variables(goos string) []string {
	if goos == "darwin" || goos == "windows" {
		return nil
	}
	return slices.Concat(displayVariables, otherVariables)
}

// Recover returns the changes that give a process with the variables own its desktop session back. An empty value
// means that the variable is to be removed. A value of the process's own is replaced only if it names a socket or a
// file that has gone, as one that was written into a client's configuration does after the next login.
func (s System) Recover(own Env) Env {
	if s.OS != "linux" {
		return nil
	}
	env := maps.Clone(own)
	for source := range s.sessions(own["HOME"]) {
		s.merge(env, source)
		mayLackXKey := env["XAUTHORITY"] == "" && env["WAYLAND_DISPLAY"] == ""
		if s.hasLiveDisplay(env) && s.hasLiveBus(env) && !mayLackXKey {
			break
		}
	}
	changes := Env{}
	for _, name := range Variables(s.OS) {
		if env[name] != own[name] {
			changes[name] = env[name]
		}
	}
	return changes
}

// merge fills in what env lacks from another process's variables.
func (s System) merge(env, source Env) {
	fill := func(names []string) {
		for _, name := range names {
			if env[name] == "" {
				env[name] = source[name]
			}
		}
	}
	fill(otherVariables)
	if !s.hasLiveBus(env) && s.hasLiveBus(source) {
		env[busVariable] = source[busVariable]
	}
	isBetterDisplay := !hasDisplay(env) || (!s.hasLiveDisplay(env) && s.hasLiveDisplay(source))
	switch {
	case hasDisplay(source) && isBetterDisplay:
		for _, name := range displayVariables {
			env[name] = source[name]
		}
	case env["DISPLAY"] != "" && env["DISPLAY"] == source["DISPLAY"]:
		fill([]string{"XAUTHORITY"})
	}
}

func hasDisplay(env Env) bool { return env["DISPLAY"]+env["WAYLAND_DISPLAY"] != "" }

// hasLiveDisplay reports whether env names a display, and every local socket and file of that display exists.
func (s System) hasLiveDisplay(env Env) bool {
	var files []string
	if screen, isLocal := strings.CutPrefix(env["DISPLAY"], ":"); isLocal {
		number, _, _ := strings.Cut(screen, ".")
		files = append(files, "/tmp/.X11-unix/X"+number)
	}
	if socket := env["WAYLAND_DISPLAY"]; path.IsAbs(socket) {
		files = append(files, socket)
	} else if socket != "" {
		files = append(files, path.Join(env["XDG_RUNTIME_DIR"], socket))
	}
	if file := env["XAUTHORITY"]; file != "" {
		files = append(files, file)
	}
	return hasDisplay(env) && !slices.ContainsFunc(files, s.isMissing)
}

// hasLiveBus reports whether env names a D-Bus session, other than one whose socket has gone.
func (s System) hasLiveBus(env Env) bool {
	address, isFile := strings.CutPrefix(env[busVariable], "unix:path=")
	socket, _, _ := strings.Cut(address, ",")
	return address != "" && (!isFile || !s.isMissing(socket))
}

func (s System) isMissing(file string) bool {
	_, err := fs.Stat(s.Root, strings.TrimPrefix(path.Clean(file), "/"))
	return err != nil
}
