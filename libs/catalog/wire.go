package catalog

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
	// IsolatedHeader asks for the session's isolated twin.
	IsolatedHeader = "Gw-Isolated"
	// LeavingHeader marks the answer of a host that is ending, and has done nothing for the call.
	LeavingHeader = "Gw-Leaving"
	// ProgressHeader, in a request, asks for "102 Processing" responses. In those it holds a percent-encoded line of progress.
	ProgressHeader = "Gw-Progress"
	// ListeningHeader says that the caller cancels by closing its side of the connection, and then reads what the call has to show.
	ListeningHeader = "Gw-Listening"

	DefaultSession = "default"
)

const longestSessionName = 64

// CheckSessionName refuses a name that could not go in a header or a file name.
func CheckSessionName(name string) error {
	valid := name != "" && len(name) <= longestSessionName
	for _, r := range name {
		valid = valid && SessionNameRune(r)
	}
	if !valid {
		return bad(
			"%.80q is not a session name",
			name,
		).Try("use 1 to %d letters, digits, dots, dashes or underscores", longestSessionName)
	}
	return nil
}

// SessionNameRune reports whether r may be part of a session's name.
func SessionNameRune(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '.' || r == '-' || r == '_'
}

// LargestArgs is the limit on a call's arguments, in bytes.
const LargestArgs = 8 << 20

// ErrTooLarge is the failure for more.
var ErrTooLarge = bad("the arguments are over the limit of %d MiB", LargestArgs>>20).Try("send less at a time")

// Retired is the answer of RetireRoute.
type Retired struct {
	Status
	Retired bool `json:"retired"`
}
