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

// Folders are where a caller's files are.
type Folders struct {
	// Work is where relative paths start, or "". Roots are others that the caller has.
	Work  string
	Roots []string
	// Typed is set if the call's paths were typed on a command line, and so are the caller's wherever they are.
	Typed bool
}

// Own lists them. A client that has no folder of its own starts its servers at the root or in the home folder,
// so neither of those counts.
func (f Folders) Own() []string {
	if f.Work == "" || filepath.Dir(f.Work) == f.Work || holdsHome(f.Work) {
		return f.Roots
	}
	return append(slices.Clip(f.Roots), f.Work)
}

// outputs are the folders of GW_HOME that hold what tools have made.
var outputs = []string{"downloads", "saved", "screenshots", "recordings"}

// resolveLinks resolves the symbolic links in as much of a path as exists.
func resolveLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolveLinks(parent), filepath.Base(path))
	}
	return path
}

// below returns the names that lead from a folder down to a real path, or false if it is not in it.
// Folders are compared as files, since names may differ in case or in form.
func below(folder, path string) (names []string, inside bool) {
	top, err := os.Stat(folder)
	for ; err == nil; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, top) {
			return names, true
		} else if filepath.Dir(path) == path {
			break
		}
		names = slices.Insert(names, 0, filepath.Base(path))
	}
	return nil, false
}

// Path makes a caller's path absolute, or refuses it.
func (p *Policy) Path(folders Folders, given string) (string, error) {
	return p.admit(folders, given, outputs)
}

// CheckContents refuses a folder if Path would refuse anything in it or below it, also behind links.
// A path that is no folder has no contents.
func (p *Policy) CheckContents(ctx context.Context, folders Folders, path string) error {
	visited := map[string]bool{}
	for waiting := []string{path}; len(waiting) > 0; waiting = waiting[1:] {
		folder := waiting[0]
		resolved := resolveLinks(folder)
		if info, err := os.Stat(resolved); err != nil || !info.IsDir() || visited[resolved] {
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
			inner, err := p.Path(folders, filepath.Join(folder, entry.Name()))
			if err != nil {
				return err
			}
			if !entry.Type().IsRegular() {
				waiting = append(waiting, inner)
			}
		}
	}
	return nil
}

// admit refuses all of GW_HOME but some of its folders.
func (p *Policy) admit(folders Folders, given string, open []string) (string, error) {
	path := filepath.Clean(given)
	if !filepath.IsAbs(path) && folders.Work == "" {
		return "", problem.New(problem.BadRequest, "%q is relative, and the caller's folder is not known", given).
			Try("give an absolute path")
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(folders.Work, path)
	}
	resolved := resolveLinks(path)
	if names, inside := below(string(p.base), resolved); inside {
		for _, holder := range []string{home.ProfilesFolder, home.IsolatedFolder} {
			if len(names) > 2 && names[0] == holder {
				names = names[2:]
			}
		}
		if len(names) < 2 || !slices.Contains(open, names[0]) {
			return "", problem.New(problem.Forbidden, "%s is in Gateway's own folder", given).
				Try("use another place; read_download reads a download")
		}
		return path, nil
	}
	if folders.Typed {
		return path, nil
	}
	if err := checkReach(given, resolved, folders.Own(), p.Config().Folders); err != nil {
		return "", err
	}
	return path, nil
}

// checkReach refuses a real path that is outside the caller's own folders and those that the person has listed.
// Inside them it refuses what is hidden and key files, unless that file or its hidden folder is itself listed.
func checkReach(given, resolved string, own, listed []string) error {
	all := slices.Concat(own, listed)
	why := ""
	for _, folder := range all {
		names, inside := below(folder, resolved)
		isListedHiddenFolder := slices.Contains(listed, folder) && isHidden(filepath.Base(folder))
		switch {
		case !inside:
		case len(names) == 0 || isListedHiddenFolder:
			return nil
		case slices.ContainsFunc(names, isHidden):
			why = "is hidden, or in a hidden folder"
		case isKeyFile(resolved):
			why = "is a key file"
		default:
			return nil
		}
	}
	if why != "" {
		return problem.New(problem.Forbidden, "%s %s", given, why).
			Try("use another file; the person can list this one under folders in config.toml")
	}
	return problem.New(problem.OutsideFolders, "%s is outside the caller's folders, or leads out of them", given).
		Try("use a path under %s; the person can add folders in config.toml", strings.Join(append(all, "the downloads"), ", "))
}

// CheckRequest returns the failure for a URL that the browser may not load for a caller.
func (p *Policy) CheckRequest(folders Folders, address string) error {
	if !strings.HasPrefix(strings.ToLower(address), "file:") {
		return p.CheckURL(address)
	}
	path, local := home.FilePath(address)
	if !local {
		return problem.New(problem.Forbidden, "%.200s is not a file of this machine", address).
			Try("give the file's path")
	}
	_, err := p.admit(folders, path, nil)
	return err
}
