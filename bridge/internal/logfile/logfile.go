// Package logfile opens logs that cannot fill a disk.
package logfile

import (
	"io"

	"gopkg.in/natefinch/lumberjack.v2"
)

const largestMiB = 5

// Open returns a private log. At its limit it is renamed with the time, and the two latest such files are kept.
func Open(path string) io.WriteCloser {
	return &lumberjack.Logger{Filename: path, MaxSize: largestMiB, MaxBackups: 2}
}
