package selfupdate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/creativeprojects/go-selfupdate/update"

	"gateway/libs/problem"
)

// These are in the work folder.
const (
	// newFolder holds the unpacked release.
	newFolder = "new"
	// oldFolder holds a hard link to each installed command.
	oldFolder = "old"
	// currentLink is a symbolic link to the folder of the commands that are in use.
	currentLink = "current"
)

// swap replaces the commands in folder with those that are unpacked in its work folder. Call finishSwap afterwards,
// whether it fails or not.
//
// The folder may hold other programs, as ~/.local/bin does, so it cannot be replaced as a whole. Instead each command
// first becomes a link to its old self through currentLink, and then one rename points currentLink at the new commands.
// So they all have the same version at every moment, even if this process is killed.
func swap(folder string) error {
	work := filepath.Join(folder, workFolder)
	names, err := fs.Glob(os.DirFS(filepath.Join(work, newFolder, "bin")), "gw-*")
	if err != nil {
		return err
	}
	// Windows keeps symbolic links for privileged users, and some file systems have no links at all.
	if runtime.GOOS == "windows" || linkOldCommands(folder, names) != nil {
		return swapOneByOne(folder, names)
	}
	for _, link := range swapLinks(folder, names) {
		if err := link.create(work); err != nil {
			return err
		}
	}
	return nil
}

// symlink is a symbolic link that is to take the place of a file.
type symlink struct{ path, target string }

// swapLinks lists the links that a swap makes, in order. Only the last changes what any command runs.
func swapLinks(folder string, names []string) []symlink {
	var links []symlink
	for _, name := range names {
		links = append(links, symlink{filepath.Join(folder, name), throughCurrent(name)})
	}
	return append(links, symlink{filepath.Join(folder, workFolder, currentLink), filepath.Join(newFolder, "bin")})
}

// throughCurrent returns the target of a command's link during a swap.
func throughCurrent(name string) string { return filepath.Join(workFolder, currentLink, name) }

// linkOldCommands fills oldFolder, and points currentLink at it.
func linkOldCommands(folder string, names []string) error {
	work := filepath.Join(folder, workFolder)
	if err := os.Mkdir(filepath.Join(work, oldFolder), 0o755); err != nil {
		return err
	}
	for _, name := range names {
		installed, err := filepath.EvalSymlinks(filepath.Join(folder, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue // The release adds this command.
		}
		if err != nil {
			return err
		}
		if err := os.Link(installed, filepath.Join(work, oldFolder, name)); err != nil {
			return err
		}
	}
	return os.Symlink(oldFolder, filepath.Join(work, currentLink))
}

// create makes the link in the work folder, and moves it into place atomically.
func (l symlink) create(work string) error {
	draft := filepath.Join(work, "draft")
	if err := os.Symlink(l.target, draft); err != nil {
		return err
	}
	return os.Rename(draft, l.path)
}

// finishSwap turns the links that swap has made back into the files that they lead to, and deletes the work folder.
func finishSwap(folder string) error {
	names, err := fs.Glob(os.DirFS(folder), "gw-*")
	if err != nil {
		return err
	}
	for _, name := range names {
		path := filepath.Join(folder, name)
		if target, _ := os.Readlink(path); target != throughCurrent(name) {
			continue
		}
		if exists(path) {
			err = os.Rename(filepath.Join(folder, throughCurrent(name)), path)
		} else {
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	// Windows cannot delete a program that is running. The next update deletes it.
	_ = os.RemoveAll(filepath.Join(folder, workFolder))
	return nil
}

// swapOneByOne replaces the commands in turn, and puts all of them back if one cannot be replaced.
func swapOneByOne(folder string, names []string) error {
	work := filepath.Join(folder, workFolder)
	// The name is unique because an earlier update's old commands may still be running.
	backups, err := os.MkdirTemp(work, "replaced-")
	if err != nil {
		return err
	}
	added := slices.DeleteFunc(
		slices.Clone(names),
		func(name string) bool { return exists(filepath.Join(folder, name)) },
	)
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(work, newFolder, "bin", name))
		if err == nil {
			options := update.Options{
				TargetPath:  filepath.Join(folder, name),
				OldSavePath: filepath.Join(backups, name),
			}
			err = apply(data, options)
		}
		if err == nil {
			continue
		}
		_ = os.Remove(filepath.Join(folder, "."+name+".new")) // update.Apply may have left its draft.
		if restoreErr := restore(folder, backups, names, added); restoreErr != nil {
			return problem.New(problem.Internal, "only some commands were replaced: %v; %v", err, restoreErr).
				Try("end all of Gateway's programs, and unpack the release's archive over the install")
		}
		return err
	}
	return nil
}

// restore moves the saved commands back into folder, and deletes those that the release has added.
func restore(folder, backups string, names, added []string) error {
	var failures []error
	for _, name := range names {
		path := filepath.Join(folder, name)
		if slices.Contains(added, name) {
			failures = append(failures, os.RemoveAll(path))
		} else if exists(filepath.Join(backups, name)) {
			failures = append(failures, os.Rename(filepath.Join(backups, name), path))
		}
	}
	return errors.Join(failures...)
}
