// Package install gets a browser for a machine that has none.
package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"gateway/libs/chrome"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// Options say where a browser may come from.
type Options struct {
	// DownloadOnly passes over installed browsers and package managers.
	DownloadOnly bool
	// Index is the URL of Chrome for Testing's list of builds.
	Index string
	// Progress gets what is being done, and the package manager's output.
	Progress io.Writer
}

type manager struct {
	// commands are run in order, and all begin with the manager's program.
	commands  []string
	needsRoot bool
}

var managers = []manager{
	{[]string{"apt-get update", "apt-get install -y --no-install-recommends chromium fonts-liberation"}, true},
	{[]string{"dnf install -y chromium"}, true},
	{[]string{"pacman -S --noconfirm --needed chromium"}, true},
	{[]string{"zypper --non-interactive install chromium"}, true},
	{[]string{"apk add chromium"}, true},
	{[]string{"brew install --cask google-chrome"}, false},
	{
		[]string{"winget install --exact --id Google.Chrome --accept-source-agreements --accept-package-agreements"},
		false,
	},
}

// Browser returns the path of a browser, installing one if none is found.
func Browser(ctx context.Context, dir home.Dir, options Options) (string, error) {
	var failures error
	if !options.DownloadOnly {
		// Installing another would not mend a GW_CHROME that is wrong.
		if path, err := chrome.Find(dir); err == nil || os.Getenv("GW_CHROME") != "" {
			return path, err
		}
		failures = fromPackages(ctx, options.Progress)
		if path, err := chrome.Find(dir); err == nil {
			return path, nil
		}
	}
	path, err := download(ctx, dir, options)
	if err != nil {
		cause := strings.ReplaceAll(
			errors.Join(failures, fmt.Errorf("Chrome for Testing: %w", err)).Error(),
			"\n",
			"; ",
		) //nolint:staticcheck // It is a name.
		return "", problem.New(problem.NoBrowser, "no browser could be installed: %s", cause).
			Try("install Chromium or Chrome yourself, and set GW_CHROME if it is not found")
	}
	return path, nil
}

func fromPackages(ctx context.Context, progress io.Writer) error {
	at := slices.IndexFunc(managers, func(m manager) bool {
		_, err := exec.LookPath(strings.Fields(m.commands[0])[0])
		return err == nil
	})
	if at < 0 {
		return errors.New("no package manager was found")
	}
	var failure error
	// One unreachable source fails an update, and the install may work all the same: the last command decides.
	for _, command := range managers[at].commands {
		if managers[at].needsRoot && runtime.GOOS != "windows" && os.Geteuid() != 0 {
			command = "sudo " + command
		}
		fmt.Fprintln(progress, "running:", command)
		words := strings.Fields(command)
		cmd := exec.CommandContext(ctx, words[0], words[1:]...)
		cmd.Env = append(os.Environ(), "DEBIAN_FRONTEND=noninteractive")
		cmd.Stdout, cmd.Stderr = progress, progress
		failure = cmd.Run()
		if failure != nil {
			failure = fmt.Errorf("%s: %w", command, failure)
		}
	}
	return failure
}
