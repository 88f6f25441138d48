package pull

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	// stallTimeout is how long a download may take over one chunk.
	stallTimeout = 2 * time.Minute
	chunkSize    = 1 << 20
	// partSuffix is added to a file's name until the file is complete and verified.
	partSuffix = ".part"
)

// file is a download whose size and checksum are known in advance, so that no mirror has to be trusted.
type file struct {
	name, sha256 string
	size         int64
}

// checksum returns the SHA-256 of a file in hexadecimal, or "" if the file cannot be read.
func checksum(path string) string {
	content, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer content.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, content); err != nil {
		return ""
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// get requests a URL from a byte offset onwards. Any status other than 200 or 206 is an error.
func get(ctx context.Context, url string, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusPartialContent {
		response.Body.Close()
		return nil, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	return response, nil
}

// downloadError gives a failed download its code and hint. A full disk keeps its own code.
func downloadError(name string, cause error) error {
	if problem.From(cause).Code == problem.DiskFull {
		return problem.From(cause)
	}
	return problem.New(problem.DownloadFailed, "%s cannot be fetched: %v", name, cause).
		Try("run it again to resume; HF_ENDPOINT, PIP_INDEX_URL and HTTPS_PROXY are honoured, " +
			"and --from takes a folder")
}

// fetch downloads a file to path and verifies its checksum, unless path already has the file. It resumes a partial
// download, and retries for as long as each try makes progress.
func (p Puller) fetch(ctx context.Context, url string, wanted file, path string) error {
	if checksum(path) == wanted.sha256 {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	part := path + partSuffix
	for sizeOf(part) < wanted.size {
		sizeBefore := sizeOf(part)
		err := p.resume(ctx, url, wanted, part)
		if err == nil {
			break
		}
		if sizeOf(part) <= sizeBefore || ctx.Err() != nil {
			return downloadError(wanted.name, err)
		}
	}
	if got := checksum(part); got != wanted.sha256 {
		_ = os.Remove(part) // If the file stays, the next pull rejects it again.
		const format = "%s has the wrong checksum: %s, not %s"
		return problem.New(problem.DownloadFailed, format, wanted.name, got, wanted.sha256).
			Try("the download has been deleted: try again, or use another mirror")
	}
	return os.Rename(part, path)
}

// sizeOf returns the size of a file, or 0 if there is no such file.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// resume makes one request for the rest of a file, and appends what arrives to the partial file at part.
func (p Puller) resume(ctx context.Context, url string, wanted file, part string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(fmt.Errorf("nothing came for %v", stallTimeout)) })
	defer stall.Stop()
	have := sizeOf(part)
	mode := os.O_APPEND
	response, err := get(ctx, url, have)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		// The server has ignored the range, and sends the whole file.
		have = 0
		mode = os.O_TRUNC
	}
	out, err := os.OpenFile(part, os.O_CREATE|os.O_WRONLY|mode, 0o600)
	if err != nil {
		return err
	}
	for err == nil && have < wanted.size {
		p.Progress(fmt.Sprintf("%s: %d%% of %s", wanted.name, have*100/wanted.size, textfmt.Size(wanted.size)))
		stall.Reset(stallTimeout)
		var got int64
		got, err = io.CopyN(out, response.Body, min(chunkSize, wanted.size-have))
		have += got
	}
	if errors.Is(err, io.EOF) {
		// The server's file is shorter than expected. The checksum will reject it.
		err = nil
	}
	closeErr := out.Close()
	return cmp.Or(err, closeErr)
}
