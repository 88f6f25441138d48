// Package logfile opens logs that rotate, so that they cannot fill the disk.
package logfile

import (
	"io"

	"gopkg.in/natefinch/lumberjack.v2"
)

const (
	maxSizeMiB = 5
	maxBackups = 2
)

// Open returns a log that only its owner can read. When the file is full, it is renamed with a timestamp and a new
// file is started. The two latest renamed files are kept.
func Open(path string) io.WriteCloser {
	return &lumberjack.Logger{Filename: path, MaxSize: maxSizeMiB, MaxBackups: maxBackups}
}
