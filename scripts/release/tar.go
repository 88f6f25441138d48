package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

// file is a regular file in an archive. Its name is relative to the archive's top folder.
type file struct {
	name    string
	mode    int64
	content []byte
}

func readArchive(path string) ([]file, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	stream, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	var files []file
	for entries := tar.NewReader(stream); ; {
		header, err := entries.Next()
		if err != nil {
			return files, ignoreEOF(err)
		}
		content, err := io.ReadAll(entries)
		if err != nil {
			return nil, err
		}
		if _, name, _ := strings.Cut(header.Name, "/"); header.Typeflag == tar.TypeReg {
			files = append(files, file{name, header.Mode, content})
		}
	}
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// writeArchive writes a .tar.gz file. The order and the times are fixed, so that the same files give the same bytes.
func writeArchive(path, topFolder string, files []file) error {
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	modified := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	var data bytes.Buffer
	stream := gzip.NewWriter(&data)
	entries := tar.NewWriter(stream)
	for _, f := range files {
		header := tar.Header{
			Name:    topFolder + "/" + f.name,
			Mode:    f.mode,
			Size:    int64(len(f.content)),
			ModTime: modified,
		}
		if err := entries.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := entries.Write(f.content); err != nil {
			return err
		}
	}
	if err := errors.Join(entries.Close(), stream.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o644)
}
