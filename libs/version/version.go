// Package version names this release.
package version

// Version is shared by every binary.
const Version = "0.1.0"
