package catalog

import (
	"strings"
	"unicode"
)

// The host's routes, and the headers that say who is calling.
const (
	HealthRoute = "/health"
	ToolsRoute  = "/v1/tools/"
	StopRoute   = "/v1/stop"
	// RetireRoute ends the host only if it is idle, and keeps its state for the next one.
	RetireRoute = "/v1/retire"
	PersonRoute = "/v1/person/"

	// SessionHeader names the session; DefaultSession if absent.
	SessionHeader = "Gw-Session"
	// FolderHeader holds the caller's working directory, percent-encoded. Relative paths start there.
	FolderHeader = "Gw-Folder"
	// RootHeader, which may be repeated, holds another of the caller's folders, percent-encoded.
	RootHeader = "Gw-Root"
	// TypedHeader says that the call's paths were typed on a command line.
	TypedHeader = "Gw-Typed"
	// IsolatedHeader selects the isolated session of that name, which has no sign-ins and stores nothing.
	IsolatedHeader = "Gw-Isolated"
	// LeavingHeader marks the answer of a host that is ending, and has done nothing for the call.
	LeavingHeader = "Gw-Leaving"
	// ProgressHeader, in a request, asks for "102 Processing" responses.
	// In each of those responses it holds a percent-encoded line of progress.
	ProgressHeader = "Gw-Progress"
	// ListeningHeader says that the caller cancels by closing its side of the connection,
	// and then still reads the partial result.
	ListeningHeader = "Gw-Listening"

	DefaultSession = "default"
)

const maxSessionName = 64

// CheckSessionName refuses a name that could not go in a header or a file name.
func CheckSessionName(name string) error {
	isForbidden := func(r rune) bool { return !SessionNameRune(r) }
	if name == "" || len(name) > maxSessionName || strings.ContainsFunc(name, isForbidden) {
		return bad("%.80q is not a session name", name).
			Try("use 1 to %d letters, digits, dots, dashes or underscores", maxSessionName)
	}
	return nil
}

// SessionNameRune reports whether r may be part of a session's name.
func SessionNameRune(r rune) bool {
	isAlphanumeric := r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
	return isAlphanumeric || strings.ContainsRune(".-_", r)
}

// MaxArgsBytes is the limit on a call's arguments, in bytes.
const MaxArgsBytes = 8 << 20

// ErrTooLarge is the error for arguments over that limit.
var ErrTooLarge = bad("the arguments are over the limit of %d MiB", MaxArgsBytes>>20).Try("send less at a time")

// Retired is the answer of RetireRoute.
type Retired struct {
	Status
	Retired bool `json:"retired"`
}
