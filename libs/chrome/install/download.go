package install

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"

	"gateway/libs/chrome"
	"gateway/libs/home"
)

// DefaultIndex is Google's list of the latest builds of Chrome for Testing.
const DefaultIndex = "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json"

var platforms = map[string]string{
	"linux/amd64": "linux64", "linux/arm64": "linux-arm64", "darwin/amd64": "mac-x64", "darwin/arm64": "mac-arm64",
	"windows/386": "win32", "windows/amd64": "win64", "windows/arm64": "win64",
}

// download fetches the stable build of Chrome for Testing, and makes it the preferred browser. It works in a temporary
// folder until the browser has started from there, so that a failure changes nothing.
func download(ctx context.Context, dir home.Dir, options Options) (chrome.Trial, error) {
	url, err := buildURL(ctx, options.Index)
	if err != nil {
		return chrome.Trial{}, err
	}
	if _, err := dir.Make(); err != nil {
		return chrome.Trial{}, err
	}
	draft, err := os.MkdirTemp(dir.Path(), "download-")
	if err != nil {
		return chrome.Trial{}, err
	}
	defer os.RemoveAll(draft)
	fmt.Fprintln(options.Progress, "downloading:", url)
	unpacked, err := fetchAndUnpack(ctx, url, draft)
	if err != nil {
		return chrome.Trial{}, err
	}
	trial, err := try(ctx, chrome.Downloaded(unpacked)[0])
	if err != nil {
		return trial, err
	}
	final := dir.Base().Path(chrome.DownloadFolder)
	if err := replaceFolder(final, unpacked, filepath.Join(draft, "replaced")); err != nil {
		return trial, err
	}
	trial.Program = chrome.Downloaded(final)[0]
	return trial, chrome.Prefer(dir, trial.Program)
}

// fetchAndUnpack downloads an archive into folder, and returns the subfolder with its content, which holds a browser.
func fetchAndUnpack(ctx context.Context, url, folder string) (string, error) {
	archive, err := os.Create(filepath.Join(folder, "chrome.zip"))
	if err != nil {
		return "", err
	}
	defer archive.Close()
	var size int64
	err = fetch(ctx, url, func(body io.Reader) (err error) {
		size, err = io.Copy(archive, body)
		return err
	})
	if err != nil {
		return "", err
	}
	unpacked := filepath.Join(folder, "unpacked")
	if err := unzip(archive, size, unpacked); err != nil {
		return "", fmt.Errorf("unpacking %s: %w", url, err)
	}
	if len(chrome.Downloaded(unpacked)) == 0 {
		return "", fmt.Errorf("%s holds no browser", url)
	}
	return unpacked, nil
}

// replaceFolder moves replacement to path. What was at path moves to aside, and back again after a failure.
func replaceFolder(path, replacement, aside string) error {
	if err := os.Rename(path, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err := os.Rename(replacement, path)
	if err != nil {
		_ = os.Rename(aside, path) // There may have been nothing.
	}
	return err
}

func fetch(ctx context.Context, url string, read func(io.Reader) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", url, response.Status)
	}
	if err := read(response.Body); err != nil {
		return fmt.Errorf("reading %s: %w", url, err)
	}
	return nil
}

// buildURL looks up the stable build for this platform in the index.
func buildURL(ctx context.Context, indexURL string) (string, error) {
	var index struct {
		Channels map[string]struct {
			Downloads map[string][]struct{ Platform, URL string }
		}
	}
	err := fetch(ctx, indexURL, func(body io.Reader) error { return json.NewDecoder(body).Decode(&index) })
	if err != nil {
		return "", err
	}
	machine := runtime.GOOS + "/" + runtime.GOARCH
	for _, build := range index.Channels["Stable"].Downloads["chrome"] {
		if build.Platform == platforms[machine] {
			return build.URL, nil
		}
	}
	return "", fmt.Errorf("there is no build for %s", machine)
}

// unzip keeps modes and links, which the macOS build needs, and writes nothing outside the folder.
func unzip(archive io.ReaderAt, size int64, folder string) error {
	files, err := zip.NewReader(archive, size)
	if err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files.File {
		if file.Mode().IsDir() {
			continue
		}
		if err := extract(root, file); err != nil {
			return err
		}
	}
	return nil
}

func extract(root *os.Root, file *zip.File) error {
	if err := root.MkdirAll(filepath.Dir(file.Name), 0o755); err != nil {
		return err
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if file.Mode()&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(content)
		return errors.Join(err, root.Symlink(string(target), file.Name))
	}
	out, err := root.OpenFile(file.Name, os.O_CREATE|os.O_WRONLY|os.O_EXCL, file.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Close())
}
