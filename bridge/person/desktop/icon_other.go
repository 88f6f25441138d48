//go:build !linux && !windows

package desktop

import "io"

// ServeTray shows nothing: an icon on macOS needs C code, which the host has none of.
func ServeTray(io.Reader, io.Writer) {}
