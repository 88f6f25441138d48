package selfupdate

import (
	"regexp"
	"strings"
)

// manager is a package manager. It keeps records of its files, which replacing them would make wrong.
type manager struct {
	name string
	// advice says how to update with it.
	advice string
	// folders matches the paths of the folders that it installs into, written with slashes.
	folders *regexp.Regexp
}

// managerOf returns the package manager that owns a folder of commands, if one does.
func managerOf(folder string) (manager, bool) {
	// The patterns are compiled here so that starting the host does not pay for them.
	managers := []manager{
		{
			"npm", "use npm update, or npm install with the newer release's .tgz file; add -g if it was installed so",
			regexp.MustCompile(`/node_modules/`),
		},
		{"Homebrew", "use brew upgrade", regexp.MustCompile(`/(Cellar|Caskroom)/`)},
		{"Nix", "update it with Nix", regexp.MustCompile(`^/nix/store/`)},
		{"Snap", "use snap refresh", regexp.MustCompile(`^(/var/lib/snapd)?/snap/`)},
		{"mise", "use mise upgrade", regexp.MustCompile(`/mise/installs/`)},
		{"asdf", "use asdf install", regexp.MustCompile(`/\.asdf/installs/`)},
		{"Scoop", "use scoop update", regexp.MustCompile(`(?i)/scoop/apps/`)},
		{"WinGet", "use winget upgrade", regexp.MustCompile(`(?i)/WinGet/Packages/`)},
		{"Chocolatey", "use choco upgrade", regexp.MustCompile(`(?i)/chocolatey/lib/`)},
		{
			"the system's package manager", "update it with that manager, such as apt, dnf or pacman",
			regexp.MustCompile(`^/(usr/)?(s?bin|lib|lib64|libexec|share)/`),
		},
	}
	path := strings.ReplaceAll(folder, `\`, "/") + "/"
	for _, candidate := range managers {
		if candidate.folders.MatchString(path) {
			return candidate, true
		}
	}
	return manager{}, false
}
