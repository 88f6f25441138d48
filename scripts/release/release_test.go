//go:build unix

package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/bridge/host/selfupdate"
	"gateway/libs/version"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newRelease writes the release 9.0.0 for this platform and for Windows. Its commands are scripts that print their
// arguments, and fail if the first is "fail".
func newRelease(t *testing.T) release {
	r := release{root: "../..", dist: t.TempDir(), version: "9.0.0", repository: "Ada/gateway"}
	for platform, extension := range map[string]string{runtime.GOOS + "-" + runtime.GOARCH: "", "windows-amd64": ".exe"} {
		files := []file{{"LICENSE", 0o644, []byte("MIT")}}
		for _, command := range []string{"gw-browser", "gw-host", "gw-mcp"} {
			script := "#!/bin/sh\necho " + command + ` "$@" 9.0.0; [ "$1" != fail ] || exit 4`
			files = append(files, file{"bin/" + command + extension, 0o755, []byte(script)})
		}
		must(t, writeArchive(filepath.Join(r.dist, "gateway-"+platform+".tar.gz"), "gateway-"+platform, files))
	}
	must(t, r.write())
	return r
}

func platformFile() string {
	system, processor := archive{system: runtime.GOOS, processor: runtime.GOARCH}.nodeNames()
	return "gateway-" + system + "-" + processor + ".tgz"
}

// npmInstall installs package files into a new project without a registry, and returns the folder of its commands.
func npmInstall(t *testing.T, files ...string) string {
	_, err := exec.LookPath("npm")
	browsertest.Need(t, "npm", err)
	project := t.TempDir()
	flags := []string{"install", "--prefix", project, "--cache", t.TempDir(), "--offline", "--ignore-scripts"}
	flags = append(flags, "--no-audit", "--no-update-notifier")
	if output, err := exec.Command("npm", append(flags, files...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return filepath.Join(project, "node_modules", ".bin")
}

// checkCommand runs a command with the given PATH, and checks that its arguments and its exit status get through.
func checkCommand(t *testing.T, program, path, wantName string) {
	t.Helper()
	cmd := exec.Command(program, "fail", "a  'b'")
	cmd.Env = []string{"PATH=" + path}
	output, err := cmd.CombinedOutput()
	if string(output) != wantName+" fail a  'b' 9.0.0\n" || cmd.ProcessState.ExitCode() != 4 {
		t.Errorf("%s printed %q, and ended with %v", program, output, err)
	}
}

func TestTheStandalonePackageNeedsNoNode(t *testing.T) {
	t.Parallel()
	commands := npmInstall(t, filepath.Join(newRelease(t).dist, platformFile()))
	checkCommand(t, filepath.Join(commands, "gw-browser"), "", "gw-browser")
}

func TestTheMainPackageNeedsNodeOnlyOnce(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(newRelease(t).dist, "npm")
	commands := npmInstall(t, filepath.Join(folder, "gateway.tgz"), filepath.Join(folder, "platforms", platformFile()))
	for command, program := range map[string]string{"gw-browser": "gw-browser", "gateway": "gw-mcp"} {
		checkCommand(t, filepath.Join(commands, command), os.Getenv("PATH"), program)
		checkCommand(t, filepath.Join(commands, command), "", program)
	}
	must(t, os.RemoveAll(filepath.Join(commands, "..", "@ada", strings.TrimSuffix(platformFile(), ".tgz"))))
	output, err := exec.Command(filepath.Join(commands, "gw-host")).CombinedOutput()
	if err == nil || !strings.Contains(string(output), "hint: install @ada/gateway again") {
		t.Errorf("without the platform's package, the launcher printed %q, %v", output, err)
	}
}

func TestTheUpdaterInstallsARelease(t *testing.T) {
	server := httptest.NewServer(http.FileServer(http.Dir(newRelease(t).dist)))
	defer server.Close()
	program := filepath.Join(t.TempDir(), "gw-browser")
	must(t, os.WriteFile(program, nil, 0o755))
	_, err := selfupdate.Run(t.Context(), selfupdate.Options{
		Program: program, Version: "1.0.0", ManifestURL: server.URL + "/manifest.json", Progress: func(string) {},
	})
	must(t, err)
	checkCommand(t, program, "", "gw-browser")
}

// description has the fields that the JSON files of packages, servers and plugins are checked by.
type description struct {
	Name, Version, MCPName string
	OS, CPU                []string
	Bin                    map[string]string
	Packages               []struct{ Identifier, Version string }
}

func readDescription(t *testing.T, path string) (got description) {
	data, err := os.ReadFile(path)
	must(t, err)
	if strings.HasSuffix(path, ".tgz") {
		data, err = exec.Command("tar", "-xzOf", path, "package/package.json").Output()
		must(t, err)
	}
	must(t, json.Unmarshal(data, &got))
	return got
}

func TestTheRegistriesFilesAgree(t *testing.T) {
	dist := newRelease(t).dist
	server := readDescription(t, filepath.Join(dist, "server.json"))
	main := readDescription(t, filepath.Join(dist, "npm", "gateway.tgz"))
	windows := readDescription(t, filepath.Join(dist, "gateway-win32-x64.tgz"))
	for want, got := range map[string][]string{
		"io.github.Ada/gateway": {server.Name, main.MCPName},
		"@ada/gateway":          {server.Packages[0].Identifier, main.Name, windows.Name},
		"9.0.0":                 {server.Version, server.Packages[0].Version, main.Version},
		"win32 x64":             {windows.OS[0] + " " + windows.CPU[0]},
		"bin/gw-host.exe":       {windows.Bin["gw-host"]},
		version.Version: {
			readDescription(t, "../../server.json").Version,
			readDescription(t, "../../server.json").Packages[0].Version,
			readDescription(t, "../../plugin/.claude-plugin/plugin.json").Version,
		},
	} {
		for _, value := range got {
			if value != want {
				t.Errorf("got %q, want %q each time", got, want)
			}
		}
	}
}
