package catalog

import "fmt"

// Updated is the result of gw-browser update, which is a command and no tool.
type Updated struct {
	Status
	// Installed is the version from before the command, and Latest is that of the release's manifest.
	Installed string `json:"installed,omitempty"`
	Latest    string `json:"latest,omitempty"`
	// IsNewer reports whether Latest comes after Installed.
	IsNewer bool `json:"newer"`
	// Changed reports whether the commands were replaced.
	Changed bool `json:"updated"`
	// Notes say what is left to do.
	Notes []string `json:"notes,omitempty"`
}

// Text says what was found or done.
func (u *Updated) Text() string {
	var text string
	switch {
	case u.Error != nil:
		return ""
	case u.Changed:
		text = fmt.Sprintf("updated from %s to %s", u.Installed, u.Latest)
	case u.IsNewer:
		text = fmt.Sprintf("%s is available, and %s is installed", u.Latest, u.Installed)
	default:
		text = fmt.Sprintf("%s is up to date: the latest release is %s", u.Installed, u.Latest)
	}
	for _, note := range u.Notes {
		text += "\n" + note
	}
	return text
}
