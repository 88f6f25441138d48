package chrome

import (
	"encoding/json"
	"os/exec"
	"path"
	"strings"
)

// macOS delivers a link from another app to any running copy of the person's default browser, and that may be the
// agents' copy. Other systems start the default browser with its usual profile.

// linkHandler returns the bundle identifier of the person's default browser on macOS, or "" if that is unknown.
func linkHandler(userHome string) string {
	const preferences = "Library/Preferences/com.apple.LaunchServices/com.apple.launchservices.secure.plist"
	convert := exec.Command("/usr/bin/plutil", "-convert", "json", "-o", "-", path.Join(userHome, preferences))
	converted, _ := convert.Output() // Without the file, Safari opens links.
	return parseLinkHandler(converted)
}

func parseLinkHandler(preferences []byte) string {
	var parsed struct {
		Handlers []struct {
			Scheme   string `json:"LSHandlerURLScheme"`
			BundleID string `json:"LSHandlerRoleAll"`
		} `json:"LSHandlers"`
	}
	_ = json.Unmarshal(preferences, &parsed) // Preferences that cannot be read name no handler.
	for _, handler := range parsed.Handlers {
		if handler.Scheme == "https" {
			return handler.BundleID
		}
	}
	return ""
}

// belongsToApp reports whether a program is that of the macOS application with a bundle identifier.
func belongsToApp(program, bundleID string) bool {
	for _, app := range macApps {
		if strings.EqualFold(app.bundleID, bundleID) {
			return strings.Contains(program, "/"+app.name+".app/")
		}
	}
	return false
}
