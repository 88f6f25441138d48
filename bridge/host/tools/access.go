package tools

import (
	"cmp"
	"os"
	"path/filepath"

	"gateway/bridge/security/policy"
	"gateway/bridge/session/supervisor"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// Access checks the URLs and paths in a call's arguments against the person's limits.
type Access struct {
	Supervisor *supervisor.Supervisor
	Policy     *policy.Policy
}

// Path returns the absolute form of a caller's path, or an error if the caller may not use that file.
func (a *Access) Path(call Call, given string) (string, error) {
	if err := call.Session.RefuseIfConfined("a file"); err != nil {
		return "", err
	}
	return a.Policy.ResolvePath(call.Folders, given)
}

// URL turns a caller's address into a URL, or returns an error if the caller may not open it. For a local file, it also
// lets the session's pages load the files around it, which the page needs for its styles and links.
func (a *Access) URL(call Call, given string) (string, error) {
	url, err := ParseAddress(given, call.Folders.Work)
	if err != nil {
		return url, err
	}
	if err := cmp.Or(call.Session.CheckScope(url), a.Policy.CheckRequest(call.Folders, url)); err != nil {
		return url, err
	}
	path, isFile := home.FilePath(url)
	if !isFile {
		return url, nil
	}
	if err := a.RequireLocalBrowser("opening a file"); err != nil {
		return "", err
	}
	if err := allowFile(call, path); err != nil {
		return "", err
	}
	return url, nil
}

// allowFile lets the session's pages load files from the caller's folders. If the person typed the path, the pages may
// also load that file and its neighbours, wherever they are.
func allowFile(call Call, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return problem.New(problem.NavigationFailed, "the file cannot be opened: %v", err).Try("check the path")
	}
	call.Session.AllowFiles(call.Folders.Own()...)
	if !call.Folders.Typed {
		return nil
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		// Allowing only the folder would not cover a hidden file.
		call.Session.AllowFiles(resolved)
		if !info.IsDir() {
			call.Session.AllowFiles(filepath.Dir(resolved))
		}
	}
	return nil
}

// RequireLocalBrowser returns an error if the browser runs on another machine, and so cannot see the host's files.
// purpose names what needs the files, such as "an upload".
func (a *Access) RequireLocalBrowser(purpose string) error {
	if running := a.Supervisor.Running(); running != nil && running.Traits().Remote {
		return problem.New(problem.NotSupported, "%s needs a browser on this machine", purpose).
			Try("run gw-browser detach")
	}
	return nil
}
