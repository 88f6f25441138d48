package desktopenv

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	desktop = "HOME=/home/a DISPLAY=:1 XAUTHORITY=/run/auth XDG_RUNTIME_DIR=/run " +
		"DBUS_SESSION_BUS_ADDRESS=unix:path=/run/bus"
	recovered = "DISPLAY=:1 XAUTHORITY=/run/auth XDG_RUNTIME_DIR=/run DBUS_SESSION_BUS_ADDRESS=unix:path=/run/bus"
	services  = "XDG_RUNTIME_DIR=/run DBUS_SESSION_BUS_ADDRESS=unix:path=/run/bus"
)

type process struct {
	name   string
	userID int
	env    string
}

func envOf(words string) Env { return Parse(strings.Fields(words)) }

// systemWith returns a system whose process has the given ancestors, nearest first.
func systemWith(goos string, ancestors []process) System {
	root := fstest.MapFS{"tmp/.X11-unix/X1": {}, "tmp/.X11-unix/X7": {}, "run/auth": {}, "run/bus": {}}
	for i, p := range ancestors {
		status := fmt.Sprintf("Name:\t%s\nPPid:\t%d\nUid:\t%d\t%[3]d\n", p.name, 101+i, p.userID)
		root[fmt.Sprintf("proc/%d/status", 100+i)] = &fstest.MapFile{Data: []byte(status)}
		root[fmt.Sprintf("proc/%d/environ", 100+i)] = &fstest.MapFile{
			Data: []byte(strings.ReplaceAll(p.env, " ", "\x00")),
		}
	}
	return System{OS: goos, Root: root, UserID: 5, ParentPID: 100, ManagerEnv: func() Env { return envOf(desktop) }}
}

func TestRecover(t *testing.T) {
	client := process{"client", 5, desktop + " API_KEY=secret"}
	manager := process{"systemd", 5, "HOME=/home/a"}
	tests := []struct {
		name      string
		own       string
		ancestors []process
		want      string
	}{
		{"from the client, and nothing else of its own", "", []process{client}, recovered},
		{"past a launcher", "", []process{{"node", 5, "HOME=/home/a"}, client}, recovered},
		{"past Electron, from the user's systemd", "", []process{{"code", 5, ""}, manager}, recovered},
		{"not from another user", "", []process{{"sudo", 0, desktop}, client}, ""},
		{"not from another home folder", "HOME=/tmp/test", []process{client}, ""},
		{
			"no display from beyond an SSH login",
			"",
			[]process{{"sh", 5, "HOME=/home/a SSH_CONNECTION=x " + services}, manager},
			services,
		},
		{"a display of its own stays", "DISPLAY=:7", []process{client}, services},
		{"a forwarded display stays", "DISPLAY=localhost:10", []process{client}, services},
		{"the same display gets its key", "DISPLAY=:1", []process{client}, "XAUTHORITY=/run/auth " + services},
		{
			"the values of an earlier login are replaced",
			"DISPLAY=:0 WAYLAND_DISPLAY=wayland-0 XAUTHORITY=/run/old DBUS_SESSION_BUS_ADDRESS=unix:path=/tmp/old,guid=1",
			[]process{client},
			recovered + " WAYLAND_DISPLAY=",
		},
		{"without a desktop nothing changes", "DISPLAY=:0", []process{{"sh", 5, "HOME=/home/a"}}, ""},
	}
	for _, test := range tests {
		got := systemWith("linux", test.ancestors).Recover(envOf("HOME=/home/a " + test.own))
		if !maps.Equal(got, envOf(test.want)) {
			t.Errorf("%s: got %v, want %s", test.name, got, test.want)
		}
	}
	for _, goos := range []string{"darwin", "windows"} {
		if got := systemWith(goos, []process{client}).Recover(envOf("HOME=/home/a")); len(got) > 0 {
			t.Errorf("%s: got %v", goos, got)
		}
	}
}

func TestTheManagersQuotingIsUndone(t *testing.T) {
	got := parseManagerEnv("DISPLAY=:0\nXAUTHORITY=$'/home/o\\'neil/my auth'\n")
	if want := (Env{"DISPLAY": ":0", "XAUTHORITY": "/home/o'neil/my auth"}); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
