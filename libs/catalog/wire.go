package catalog

// The host's routes, and the headers that say who is calling.
const (
	HealthRoute = "/health"
	ToolsRoute  = "/v1/tools/"
	StopRoute   = "/v1/stop"

	// SessionHeader names the session; DefaultSession if absent.
	SessionHeader = "Gw-Session"
	// FolderHeader holds the caller's working directory, percent-encoded. Relative paths start there.
	FolderHeader = "Gw-Folder"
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
		return bad("%.80q is not a session name", name).Try("use 1 to %d letters, digits, dots, dashes or underscores", longestSessionName)
	}
	return nil
}

// SessionNameRune reports whether r may be part of a session's name.
func SessionNameRune(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '.' || r == '-' || r == '_'
}
