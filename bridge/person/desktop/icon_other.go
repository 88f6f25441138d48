//go:build !linux && !windows

package desktop

import "io"

// ServeTray does nothing on this platform: a tray icon on macOS needs cgo, and the host is built without it.
func ServeTray(io.Reader, io.Writer) {}
