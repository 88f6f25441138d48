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

// download fetches the stable build of Chrome for Testing, and returns its executable. It unpacks into a temporary
// folder and then renames that, so that a failure leaves nothing behind.
func download(ctx context.Context, dir home.Dir, options Options) (string, error) {
	url, err := buildURL(ctx, options.Index)
	if err != nil {
		return "", err
	}
	if _, err := dir.Make(); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(dir.Path(), "download-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	archive, err := os.Create(filepath.Join(draft, "chrome.zip"))
	if err != nil {
		return "", err
	}
	defer archive.Close()
	fmt.Fprintln(options.Progress, "downloading:", url)
	var size int64
	err = fetch(ctx, url, func(body io.Reader) (err error) {
		size, err = io.Copy(archive, body)
		return err
	})
	if err != nil {
		return "", err
	}
	unpacked := filepath.Join(draft, "unpacked")
	final := dir.Base().Path(chrome.DownloadFolder)
	if err := unzip(archive, size, unpacked); err != nil {
		return "", fmt.Errorf("unpacking %s: %w", url, err)
	}
	if len(chrome.Downloaded(unpacked)) == 0 {
		return "", fmt.Errorf("%s holds no browser", url)
	}
	if err := errors.Join(os.RemoveAll(final), os.Rename(unpacked, final)); err != nil {
		return "", err
	}
	return chrome.Downloaded(final)[0], nil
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
