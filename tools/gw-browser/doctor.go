package main

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/chrome"
	"gateway/libs/cli"
	"gateway/libs/client"
	"gateway/libs/home"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
	"gateway/libs/version"
)

const (
	roomNeeded = 16 << 20
	checkLimit = 90 * time.Second
)

func doctor(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Look for the usual faults, and name each fix",
		Args:    cobra.NoArgs,
		Example: "  gw-browser doctor",
		RunE: func(cmd *cobra.Command, _ []string) error {
			host, err := env.Client()
			if err != nil {
				return err
			}
			result := &catalog.Checkup{}
			folder := result.Add("state folder", string(host.Home), checkFolder(host.Home))
			if folder && runtime.GOOS != "windows" {
				result.Add("privacy", "only you can read the keys", checkPrivacy(host.Home))
			}
			program, err := checkHostProgram(cmd.Context())
			startable := result.Add("gw-host", program, err) && folder
			program, err = chrome.Find(host.Home)
			found := result.Add("browser", program, err)
			if startable {
				checkHost(cmd.Context(), host, result, found)
			}
			faults := 0
			for _, finding := range result.Findings {
				if !finding.OK {
					faults++
				}
			}
			if faults > 0 {
				result.Conclude(
					problem.New(problem.Unhealthy, "found %s", textfmt.Count(faults, "fault")).
						Try("each has its fix above"),
				)
				result.Evidence = true
			}
			return env.PrintResult(result)
		},
	}
}

func checkFolder(dir home.Dir) error {
	if _, err := dir.Make(); err != nil {
		return err
	}
	path := dir.Path(".draft-doctor")
	defer os.Remove(path)
	err := os.WriteFile(path, make([]byte, roomNeeded), 0o600)
	if err != nil && problem.From(err).Code != problem.DiskFull {
		return problem.New(problem.NoHost, "%v", err).Try("make the folder yours, or set GW_HOME to another")
	}
	return err
}

func checkPrivacy(dir home.Dir) error {
	for _, name := range []string{"", home.HostFile, home.PersonKeyFile, "vault.key", "mcp-token", "profile"} {
		// Others may list the folder, so long as they can change nothing in it.
		open := map[bool]os.FileMode{true: 0o022, false: 0o077}[name == ""]
		if info, err := os.Stat(dir.Path(name)); err == nil && info.Mode().Perm()&open != 0 {
			return problem.New(problem.Forbidden, "other users can get at %s", dir.Path(name)).
				Try("run chmod go-rwx on it")
		}
	}
	return nil
}

func checkHostProgram(ctx context.Context) (string, error) {
	program, err := client.Program("gw-host")
	var said []byte
	if err == nil {
		said, err = exec.CommandContext(ctx, program, "--version").Output()
	}
	if err != nil {
		return "", problem.New(problem.NoHost, "it cannot be run: %v", err).
			Try("put gw-host beside gw-browser, as make install does")
	} else if !strings.HasSuffix(strings.TrimSpace(string(said)), " "+version.Version) {
		return "", problem.New(problem.NoHost, "%s is not version %s", program, version.Version).
			Try("install all the commands together")
	}
	return program, nil
}

// checkHost leaves no host running that was not before.
func checkHost(ctx context.Context, host *client.Client, result *catalog.Checkup, browserFound bool) {
	if !host.Running() {
		defer host.Retire(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	reply := host.Call(ctx, catalog.Check.Entry, catalog.NoArgs{})
	own, answered := reply.Result.(*catalog.Checkup)
	if !answered {
		result.Add(
			"host",
			"",
			reply.Result.Outcome().Error.Try(
				"see %s; if the pid in host.json is running, end that process",
				host.Home.Path("host.log"),
			),
		)
		return
	}
	result.Add("host", "it answers", nil)
	for _, finding := range own.Findings {
		if browserFound || finding.Name != "launch" {
			result.Findings = append(result.Findings, finding)
		}
	}
}
