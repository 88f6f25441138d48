package chrome

import "gateway/libs/problem"

// TrialCommand is the hidden subcommand of gw-host that starts a browser once, and prints a Trial as JSON. Its one
// argument is the browser's program, or "" for the browser that the host would choose.
const TrialCommand = "try-browser"

// Trial is the outcome of starting a browser to see whether it works.
type Trial struct {
	Program string `json:"program,omitempty"`
	// Notes are what the person should know about how the browser runs.
	Notes []string       `json:"notes,omitempty"`
	Error *problem.Error `json:"error,omitempty"`
}
