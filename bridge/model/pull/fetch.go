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
	stallLimit = 2 * time.Minute
	partEnding = ".part"
)

// file is one whose content is known beforehand, so that no mirror need be trusted.
type file struct {
	name, sha256 string
	size         int64
}

// checksum is "" for a file that cannot be read.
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

func get(ctx context.Context, url string, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := http.DefaultClient.Do(request)
	if err == nil && response.StatusCode != http.StatusOK && response.StatusCode != http.StatusPartialContent {
		return nil, errors.Join(
			fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status),
			response.Body.Close(),
		)
	}
	return response, err
}

func failed(name string, cause error) error {
	if problem.From(cause).Code == problem.DiskFull {
		return problem.From(cause)
	}
	return problem.New(problem.DownloadFailed, "%s cannot be fetched: %v", name, cause).
		Try("run it again to go on from there; HF_ENDPOINT, PIP_INDEX_URL and HTTPS_PROXY are honoured, and --from takes a folder")
}

// fetch goes on from what an earlier try has left, and tries again for as long as that gets further.
func (p Puller) fetch(ctx context.Context, url string, wanted file, path string) error {
	if checksum(path) == wanted.sha256 {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	part := path + partEnding
	for most := sizeOf(part); sizeOf(part) < wanted.size; most = sizeOf(part) {
		err := p.resume(ctx, url, wanted, part)
		if err == nil {
			break
		} else if sizeOf(part) <= most || ctx.Err() != nil {
			return failed(wanted.name, err)
		}
	}
	if got := checksum(part); got != wanted.sha256 {
		_ = os.Remove(part) // If it stays, it is refused again.
		return problem.New(problem.DownloadFailed, "%s has the wrong checksum: %s, not %s", wanted.name, got, wanted.sha256).
			Try("it has been thrown away: try again, or use another mirror")
	}
	return os.Rename(part, path)
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func (p Puller) resume(ctx context.Context, url string, wanted file, part string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(fmt.Errorf("nothing came for %v", stallLimit)) })
	defer stall.Stop()
	have := sizeOf(part)
	mode := os.O_APPEND
	response, err := get(ctx, url, have)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		have, mode = 0, os.O_TRUNC
	}
	out, err := os.OpenFile(part, os.O_CREATE|os.O_WRONLY|mode, 0o600)
	if err != nil {
		return err
	}
	for err == nil && have < wanted.size {
		p.Progress(fmt.Sprintf("%s: %d%% of %s", wanted.name, have*100/wanted.size, textfmt.Size(wanted.size)))
		stall.Reset(stallLimit)
		var got int64
		got, err = io.CopyN(out, response.Body, min(1<<20, wanted.size-have))
		have += got
	}
	if errors.Is(err, io.EOF) {
		// The server has sent all that it has, which the checksum then judges.
		err = nil
	}
	return cmp.Or(err, out.Close())
}
