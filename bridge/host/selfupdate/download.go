package selfupdate

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/creativeprojects/go-selfupdate/update"

	"gateway/libs/problem"
)

const (
	archiveTimeout  = time.Hour
	maxArchiveBytes = 512 << 20
)

// download fetches a release's archive, verifies its checksum, and unpacks it into a new folder.
func download(ctx context.Context, latest release, folder string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	path := filepath.Join(folder, "archive.tar.gz")
	data, err := get(ctx, latest.archive, maxArchiveBytes, archiveTimeout)
	if err == nil {
		err = apply(data, update.Options{TargetPath: path, TargetMode: 0o600, Checksum: latest.checksum})
	}
	if err == nil {
		err = unpack(path, folder)
	}
	if _, isAboutTheDisk := errors.AsType[*fs.PathError](err); err == nil || isAboutTheDisk {
		return err
	}
	return problem.New(problem.DownloadFailed, "the download of %s failed: %v", latest.archive.Redacted(), err).
		Try("nothing was changed; run gw-browser update again")
}

// apply is update.Apply for a file that need not exist yet.
func apply(data []byte, options update.Options) error {
	if !exists(options.TargetPath) {
		if err := os.WriteFile(options.TargetPath, nil, 0o600); err != nil {
			return err
		}
	}
	return update.Apply(bytes.NewReader(data), options)
}

// unpack writes the regular files of an archive into folder, without the archive's top folder.
func unpack(path, folder string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	stream, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	archive := tar.NewReader(stream)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		_, name, _ := strings.Cut(header.Name, "/")
		if !filepath.IsLocal(name) {
			return fmt.Errorf("it holds %q, which is outside its top folder", header.Name)
		}
		if err := writeFile(filepath.Join(folder, name), archive, header.FileInfo().Mode().Perm()); err != nil {
			return err
		}
	}
}

// writeFile creates a file and its folders.
func writeFile(path string, content io.Reader, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if isProgram := mode&0o100 != 0; isProgram && err == nil {
		// A power cut after the swap must not leave empty commands.
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}
