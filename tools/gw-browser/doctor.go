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
	minFreeBytes = 16 << 20
	checkTimeout = 90 * time.Second
)

func doctor(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Check the installation for common faults, and say how to fix each",
		Args:    cobra.NoArgs,
		Example: "  gw-browser doctor",
		RunE: func(cmd *cobra.Command, _ []string) error {
			host, err := env.Client()
			if err != nil {
				return err
			}
			return env.PrintResult(runChecks(cmd.Context(), host))
		},
	}
}

// runChecks runs each check whose prerequisites have passed.
func runChecks(ctx context.Context, host *client.Client) *catalog.Checkup {
	result := &catalog.Checkup{}
	folderWorks := result.Add("state folder", string(host.Home), checkFolder(host.Home))
	if folderWorks && runtime.GOOS != "windows" {
		result.Add("privacy", "only you can read the keys", checkPrivacy(host.Home))
	}
	hostPath, err := checkHostProgram(ctx)
	hostFound := result.Add("gw-host", hostPath, err)
	candidates, err := chrome.Candidates(host.Home)
	var programs []string
	for _, candidate := range candidates {
		programs = append(programs, candidate.Program)
	}
	browserFound := result.Add("browser", strings.Join(programs, ", or else "), err)
	if folderWorks && hostFound {
		checkHost(ctx, host, result, browserFound)
	}

	faults := 0
	for _, finding := range result.Findings {
		if !finding.OK {
			faults++
		}
	}
	if faults > 0 {
		failure := problem.New(problem.Unhealthy, "found %s", textfmt.Count(faults, "fault"))
		result.SetError(failure.Try("each has its fix above"))
		result.Evidence = true
	}
	return result
}

// checkFolder checks that the state folder can be written, and has room.
func checkFolder(dir home.Dir) error {
	if _, err := dir.Make(); err != nil {
		return err
	}
	path := dir.Path(".draft-doctor")
	defer os.Remove(path)
	err := os.WriteFile(path, make([]byte, minFreeBytes), 0o600)
	if err != nil && problem.From(err).Code != problem.DiskFull {
		return problem.New(problem.NoHost, "%v", err).Try("make the folder yours, or set GW_HOME to another")
	}
	return err
}

// checkPrivacy checks that other users can neither change the state folder nor read the keys and the profile in it.
func checkPrivacy(dir home.Dir) error {
	const othersMayWrite, othersHaveAnyAccess = 0o022, 0o077
	for _, name := range []string{"", home.HostFile, home.PersonKeyFile, "vault.key", "mcp-token", "profile"} {
		forbidden := os.FileMode(othersHaveAnyAccess)
		if name == "" {
			forbidden = othersMayWrite
		}
		info, err := os.Stat(dir.Path(name))
		if err == nil && info.Mode().Perm()&forbidden != 0 {
			return problem.New(problem.Forbidden, "other users can get at %s", dir.Path(name)).
				Try("run chmod go-rwx on it")
		}
	}
	return nil
}

// checkHostProgram returns the path of gw-host, after checking that it runs and has this command's version.
func checkHostProgram(ctx context.Context) (string, error) {
	program, err := client.Program("gw-host")
	var output []byte
	if err == nil {
		output, err = exec.CommandContext(ctx, program, "--version").Output()
	}
	if err != nil {
		return "", problem.New(problem.NoHost, "it cannot be run: %v", err).
			Try("put gw-host beside gw-browser, as make install does")
	}
	if !strings.HasSuffix(strings.TrimSpace(string(output)), " "+version.Version) {
		return "", problem.New(problem.NoHost, "%s is not version %s", program, version.Version).
			Try("install all the commands together")
	}
	return program, nil
}

// checkHost adds the findings of the host's own checks. If it has to start a host for that, it ends it again.
func checkHost(ctx context.Context, host *client.Client, result *catalog.Checkup, browserFound bool) {
	if !host.Running() {
		defer host.Retire(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	reply := host.Call(ctx, catalog.Check.Entry, catalog.NoArgs{})
	hostCheckup, ok := reply.Result.(*catalog.Checkup)
	if !ok {
		const hint = "see %s; if the pid in host.json is running, end that process"
		result.Add("host", "", reply.Result.Outcome().Error.Try(hint, host.Home.Path("host.log")))
		return
	}
	result.Add("host", "it answers", nil)
	result.Notes = hostCheckup.Notes
	for _, finding := range hostCheckup.Findings {
		// A missing browser has been reported already, and its failure to launch would count it twice.
		if browserFound || finding.Name != "launch" {
			result.Findings = append(result.Findings, finding)
		}
	}
}
