package policy

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gateway/libs/home"
	"gateway/libs/problem"
)

// Folders says where a caller's files are.
type Folders struct {
	// Work is the caller's working directory, where relative paths start. It is "" if it is not known.
	Work string
	// Roots are other folders of the caller's, such as an MCP client's roots.
	Roots []string
	// Typed is true if the call's paths were typed on a command line. Such paths may be outside the folders.
	Typed bool
}

// Own returns the caller's folders. The working directory does not count if it is the root or contains the home folder,
// because a client that has no project open starts its servers there.
func (f Folders) Own() []string {
	isRoot := filepath.Dir(f.Work) == f.Work
	if f.Work == "" || isRoot || containsUserHome(f.Work) {
		return f.Roots
	}
	return append(slices.Clip(f.Roots), f.Work)
}

// containsUserHome reports whether a folder is the user's home folder, or one above it. Containers and sandboxes
// without a home set HOME to the folder for temporary files, which does not count as a home.
func containsUserHome(folder string) bool {
	userHome, err := os.UserHomeDir()
	if err != nil {
		return false
	}
	userHome = resolveLinks(userHome)
	if userHome == resolveLinks(filepath.Clean(os.TempDir())) {
		return false
	}
	_, inside := relativeNames(folder, userHome)
	return inside
}

// outputFolders are the folders of GW_HOME that hold the files that tools have made.
var outputFolders = []string{"downloads", "saved", "screenshots", "recordings", "traces"}

// ResolvePath returns the absolute form of a path that a caller has given, or an error if the caller may not use it.
func (p *Policy) ResolvePath(folders Folders, given string) (string, error) {
	return p.resolvePath(folders, given, outputFolders)
}

// CheckRequest returns an error if the browser may not load a URL for a caller. A file URL is checked like a path,
// except that no part of GW_HOME may be loaded.
func (p *Policy) CheckRequest(folders Folders, url string) error {
	if !strings.HasPrefix(strings.ToLower(url), "file:") {
		return p.CheckURL(url)
	}
	path, isLocal := home.FilePath(url)
	if !isLocal {
		return problem.New(problem.Forbidden, "%.200s is not a file of this machine", url).Try("give the file's path")
	}
	_, err := p.resolvePath(folders, path, nil)
	return err
}

// CheckContents returns an error if ResolvePath would refuse anything inside a folder, at any depth and also behind
// symbolic links. If path is not a folder, it returns nil.
func (p *Policy) CheckContents(ctx context.Context, folders Folders, path string) error {
	visited := map[string]bool{}
	for queue := []string{path}; len(queue) > 0; queue = queue[1:] {
		folder := queue[0]
		resolved := resolveLinks(folder)
		info, err := os.Stat(resolved)
		if err != nil || !info.IsDir() || visited[resolved] {
			continue
		}
		visited[resolved] = true
		entries, err := os.ReadDir(folder)
		if err != nil {
			return problem.New(problem.BadRequest, "cannot read a folder: %v", err).Try("check its permissions")
		}
		for _, entry := range entries {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			child, err := p.ResolvePath(folders, filepath.Join(folder, entry.Name()))
			if err != nil {
				return err
			}
			if !entry.Type().IsRegular() {
				queue = append(queue, child)
			}
		}
	}
	return nil
}

// resolvePath implements ResolvePath. Inside GW_HOME it accepts only the contents of stateFolders.
func (p *Policy) resolvePath(folders Folders, given string, stateFolders []string) (string, error) {
	path := filepath.Clean(given)
	if !filepath.IsAbs(path) {
		if folders.Work == "" {
			return "", problem.New(problem.BadRequest, "%q is relative, and the caller's folder is not known", given).
				Try("give an absolute path")
		}
		path = filepath.Join(folders.Work, path)
	}
	resolved := resolveLinks(path)
	if names, inside := relativeNames(string(p.base), resolved); inside {
		if !isInStateFolder(names, stateFolders) {
			return "", problem.New(problem.Forbidden, "%s is in Gateway's own folder", given).
				Try("use another place; read_download reads a download")
		}
		return path, nil
	}
	if folders.Typed {
		return path, nil
	}
	if err := checkInFolders(given, resolved, folders.Own(), p.Config().Folders); err != nil {
		return "", err
	}
	return path, nil
}

// isInStateFolder reports whether a path, given as the names below GW_HOME, is inside one of stateFolders. Each
// profile and each isolated session has such folders of its own, two levels further down.
func isInStateFolder(names, stateFolders []string) bool {
	for _, parent := range []string{home.ProfilesFolder, home.IsolatedFolder} {
		if len(names) > 2 && names[0] == parent {
			names = names[2:]
		}
	}
	return len(names) >= 2 && slices.Contains(stateFolders, names[0])
}

// checkInFolders refuses a resolved path unless it is in one of the caller's own folders, or in one that the person has
// listed. Even there it refuses hidden files and key files, unless the path is itself in own or listed, or is inside a
// listed folder that is hidden.
func checkInFolders(given, resolved string, own, listed []string) error {
	folders := slices.Concat(own, listed)
	reason := ""
	for _, folder := range folders {
		names, inside := relativeNames(folder, resolved)
		if !inside {
			continue
		}
		isListedHiddenFolder := slices.Contains(listed, folder) && isHidden(filepath.Base(folder))
		switch {
		case len(names) == 0 || isListedHiddenFolder:
			return nil
		case slices.ContainsFunc(names, isHidden):
			reason = "is hidden, or in a hidden folder"
		case isKeyFile(resolved):
			reason = "is a key file"
		default:
			return nil
		}
	}
	if reason != "" {
		return problem.New(problem.Forbidden, "%s %s", given, reason).
			Try("use another file; the person can list this one under folders in config.toml")
	}
	usable := strings.Join(append(folders, "the downloads"), ", ")
	return problem.New(problem.OutsideFolders, "%s is outside the caller's folders, or leads out of them", given).
		Try("use a path under %s; the person can add folders in config.toml", usable)
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

// resolveLinks resolves the symbolic links in as much of a path as exists.
func resolveLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(resolveLinks(parent), filepath.Base(path))
}

// relativeNames returns the names that lead from a folder down to a resolved path, and reports whether the path is in
// the folder at all. It compares folders by identity, because a file system may ignore case or Unicode form in names.
func relativeNames(folder, path string) (names []string, inside bool) {
	folderInfo, err := os.Stat(folder)
	if err != nil {
		return nil, false
	}
	for {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, folderInfo) {
			return names, true
		}
		parent := filepath.Dir(path)
		if parent == path {
			return nil, false
		}
		names = slices.Insert(names, 0, filepath.Base(path))
		path = parent
	}
}
