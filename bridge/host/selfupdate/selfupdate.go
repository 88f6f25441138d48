// Package selfupdate replaces the installed commands with those of a newer release. It runs only for gw-browser update.
package selfupdate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/mod/semver"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// ReleaseManifestURL is the address of the latest release's manifest. The build of a release sets it.
var ReleaseManifestURL string

const (
	// workFolder holds an update's files while it runs. It is beside the commands, so that a rename can move them.
	workFolder = ".gateway-update"
	lockFile   = ".gateway-update.lock"

	trialTimeout = time.Minute
)

// Options say what to update, and from where.
type Options struct {
	// Program is the path of one of the installed commands, and Version is their version.
	Program, Version string
	// ManifestURL is the address of the release's manifest, or "" if none is known.
	ManifestURL string
	// ConfigPath is the file that hints name as the place to set that address.
	ConfigPath string
	// CheckOnly asks for the latest version, and changes nothing.
	CheckOnly bool
	// Progress receives a line for each slow step.
	Progress func(line string)
}

// Run installs the latest release if it is newer than the installed one. After an error, the commands are as they were,
// unless the error says otherwise.
func Run(ctx context.Context, options Options) (*catalog.Updated, error) {
	folder, err := installFolder(options.Program)
	if err != nil {
		return nil, err
	}
	owner, isManaged := managerOf(folder)
	if isManaged && !options.CheckOnly {
		return nil, problem.New(problem.NotSupported, "%s installed the commands in %s", owner.name, folder).
			Try("%s", owner.advice)
	}
	latest, err := fetchRelease(ctx, options)
	if err != nil {
		return nil, err
	}
	result := &catalog.Updated{Installed: options.Version, Latest: latest.version}
	result.IsNewer = semver.Compare("v"+latest.version, "v"+options.Version) > 0
	if result.IsNewer && isManaged {
		result.Notes = []string{owner.advice}
	}
	if !result.IsNewer || options.CheckOnly {
		return result, nil
	}
	options.Progress("downloading " + latest.version)
	result.Notes, err = install(ctx, folder, latest)
	if err != nil {
		return nil, explain(ctx, folder, err)
	}
	result.Changed = true
	return result, nil
}

// installFolder returns the folder in which the commands are installed, given the path of one or of a link to one.
func installFolder(program string) (string, error) {
	program, err := filepath.EvalSymlinks(program)
	if err != nil {
		return "", problem.New(problem.NotFound, "the installed commands cannot be found: %v", err).Try("run it again")
	}
	// After an update that was killed, the commands may be links into its work folder.
	folder, _, _ := strings.Cut(filepath.Dir(program), string(filepath.Separator)+workFolder)
	return folder, nil
}

// install downloads a release and puts its commands into folder. It returns notes on what else it could not replace.
func install(ctx context.Context, folder string, latest release) (notes []string, err error) {
	lock := flock.New(filepath.Join(folder, lockFile))
	isLocked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !isLocked {
		return nil, problem.New(problem.Busy, "another update of %s is running", folder).Try("wait for it to end")
	}
	defer os.Remove(lock.Path())
	defer lock.Close()

	// The first call clears up after an update that was killed.
	if err := finishSwap(folder); err != nil {
		return nil, err
	}
	defer func() {
		if err := finishSwap(folder); err != nil {
			notes = append(notes, fmt.Sprintf("keep %s, which the commands link to: %v", workFolder, err))
		}
	}()
	unpacked := filepath.Join(folder, workFolder, newFolder)
	if err := download(ctx, latest, unpacked); err != nil {
		return nil, err
	}
	if err := tryCommands(ctx, filepath.Join(unpacked, "bin"), latest.version); err != nil {
		return nil, err
	}
	if err := swap(folder); err != nil {
		return nil, err
	}
	if err := replaceManual(filepath.Join(unpacked, "share"), filepath.Join(folder, "..", "share")); err != nil {
		notes = append(notes, fmt.Sprintf("the manual and the completions were not all replaced: %v", err))
	}
	return notes, nil
}

// tryCommands checks that the commands that a later update needs run on this machine, and have the right version.
func tryCommands(ctx context.Context, folder, version string) error {
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	for _, name := range []string{"gw-browser", "gw-host"} {
		output, err := exec.CommandContext(ctx, filepath.Join(folder, name), "--version").Output()
		printed := strings.TrimSpace(string(output))
		if err == nil && !strings.HasSuffix(printed, " "+version) {
			err = fmt.Errorf("it says %.80q", printed)
		}
		if err != nil {
			return problem.New(problem.DownloadFailed, "the release has no working %s %s: %v", name, version, err).
				Try("nothing was changed; tell whoever publishes the release")
		}
	}
	return nil
}

// replaceManual moves a release's manual, man pages and completions into share, if the install has them there.
func replaceManual(released, share string) error {
	if !exists(filepath.Join(share, "doc", "gateway")) || !exists(released) {
		return nil
	}
	return fs.WalkDir(os.DirFS(released), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(filepath.Join(share, name), 0o755)
		}
		return os.Rename(filepath.Join(released, name), filepath.Join(share, name))
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// explain gives an error of install its code and its hint.
func explain(ctx context.Context, folder string, err error) error {
	switch known := problem.From(err); {
	case problem.Is(err, problem.Internal):
		return err
	case ctx.Err() != nil:
		return cancelled()
	case errors.Is(err, fs.ErrPermission):
		return problem.New(problem.Forbidden, "the commands in %s cannot be replaced: %v", folder, err).
			Try("nothing was changed; run the update as the user who owns that folder")
	case known.Code != problem.Internal:
		return known
	}
	return problem.New(problem.Internal, "the commands in %s cannot be replaced: %v", folder, err).
		Try("nothing was changed; try again, or unpack the release's archive over the install")
}

func cancelled() error {
	return problem.New(problem.Cancelled, "the update was cancelled").Try("nothing was changed; run it again")
}
