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
	// DownloadOnly skips installed browsers and package managers.
	DownloadOnly bool
	// Index is the URL of Chrome for Testing's list of builds.
	Index string
	// Progress receives a line for each step, and the package manager's output.
	Progress io.Writer
}

// packageManager says how one package manager installs a browser.
type packageManager struct {
	// commands are run in order. Each begins with the manager's program.
	commands  []string
	needsRoot bool
}

var packageManagers = []packageManager{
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

// Browser returns a browser that it has seen start. If the machine has none at all, it tries the package manager, and
// then a download.
func Browser(ctx context.Context, dir home.Dir, options Options) (chrome.Trial, error) {
	var causes []string
	if !options.DownloadOnly {
		// Another browser would seldom help one that does not start, and never a GW_CHROME that is wrong.
		if _, err := chrome.Find(dir); err == nil || os.Getenv("GW_CHROME") != "" {
			return try(ctx, "")
		}
		if err := fromPackages(ctx, options.Progress); err != nil {
			causes = append(causes, err.Error())
		}
		if _, err := chrome.Find(dir); err == nil {
			return try(ctx, "")
		}
	}
	trial, err := download(ctx, dir, options)
	if _, isExplained := errors.AsType[*problem.Error](err); err == nil || isExplained {
		return trial, err
	}
	causes = append(causes, "Chrome for Testing: "+strings.ReplaceAll(err.Error(), "\n", "; "))
	return trial, problem.New(problem.NoBrowser, "no browser could be installed: %s", strings.Join(causes, "; ")).
		Try("install Chromium or Chrome yourself, and set GW_CHROME if it is not found")
}

// fromPackages installs a browser with the first package manager that the machine has.
func fromPackages(ctx context.Context, progress io.Writer) error {
	at := slices.IndexFunc(packageManagers, func(m packageManager) bool {
		_, err := exec.LookPath(strings.Fields(m.commands[0])[0])
		return err == nil
	})
	if at < 0 {
		return errors.New("no package manager was found")
	}
	var failure error
	// One unreachable source fails an update, and the install may work all the same: the last command decides.
	for _, command := range packageManagers[at].commands {
		if packageManagers[at].needsRoot && runtime.GOOS != "windows" && os.Geteuid() != 0 {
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
