package chrome

import (
	"cmp"
	"path"
	"slices"
)

// commandNames are the names under which a browser may be on the PATH.
var commandNames = []string{
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
	"microsoft-edge", "microsoft-edge-stable", "brave-browser", "brave",
}

// locations lists the paths and command names under which a browser may be installed on an operating system, in order
// of preference.
func locations(goos string, getenv func(string) string) []string {
	switch goos {
	case "darwin":
		return append(macLocations(getenv("HOME")), commandNames...)
	case "windows":
		return append(windowsLocations(getenv), commandNames...)
	}
	return slices.Concat(commandNames, linuxLocations(getenv))
}

// macApps are the browsers' application names on macOS, each with its bundle identifier.
var macApps = []struct{ name, bundleID string }{
	{"Chromium", "org.chromium.Chromium"},
	{"Google Chrome", "com.google.Chrome"},
	{"Microsoft Edge", "com.microsoft.edgemac"},
	{"Brave Browser", "com.brave.Browser"},
}

func macLocations(userHome string) []string {
	var paths []string
	for _, folder := range []string{"/Applications", path.Join(userHome, "Applications")} {
		for _, app := range macApps {
			paths = append(paths, path.Join(folder, app.name+".app", "Contents", "MacOS", app.name))
		}
	}
	return paths
}

// windowsLocations does not rely on the variables for the program folders, because MCP clients pass only some of them.
func windowsLocations(getenv func(string) string) []string {
	drive := cmp.Or(getenv("SystemDrive"), "C:")
	var folders []string
	if userFolder := getenv("LOCALAPPDATA"); userFolder != "" {
		folders = append(folders, userFolder)
	}
	folders = append(folders,
		cmp.Or(getenv("ProgramFiles"), drive+`\Program Files`),
		cmp.Or(getenv("ProgramFiles(x86)"), drive+`\Program Files (x86)`),
	)
	var paths []string
	for _, program := range []string{
		`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`,
		`Microsoft\Edge\Application\msedge.exe`, `BraveSoftware\Brave-Browser\Application\brave.exe`,
	} {
		for _, folder := range folders {
			paths = append(paths, folder+`\`+program)
		}
	}
	return paths
}

var flatpakIDs = []string{"org.chromium.Chromium", "com.google.Chrome", "com.microsoft.Edge", "com.brave.Browser"}

// linuxLocations lists the launchers of snaps and Flatpaks, whose folders are often not on the PATH.
func linuxLocations(getenv func(string) string) []string {
	paths := []string{"/snap/bin/chromium", "/snap/bin/brave"}
	dataFolder := cmp.Or(getenv("XDG_DATA_HOME"), path.Join(getenv("HOME"), ".local/share"))
	for _, installation := range []string{path.Join(dataFolder, "flatpak"), "/var/lib/flatpak"} {
		for _, id := range flatpakIDs {
			paths = append(paths, path.Join(installation, "exports/bin", id))
		}
	}
	return paths
}
