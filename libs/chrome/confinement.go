package chrome

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path"
	"regexp"
	"strings"
)

// A snap or a Flatpak is confined: it cannot write to the state folder, so it gets a folder inside its own data.

// maxLauncherBytes is how much of a launcher script is searched for the snap or the Flatpak that it runs.
const maxLauncherBytes = 8 << 10

var (
	// Each pattern matches a program's path, or the line of a launcher script that runs the program. Ubuntu's
	// chromium-browser is such a script.
	snapPattern    = regexp.MustCompile(`(?m)(?:^\S*|\bexec\s+"?\S*)/snap/bin/([a-z0-9-]+)`)
	flatpakPattern = regexp.MustCompile(`(?:/exports/bin/|\bflatpak run\s(?:\s*-\S+)*\s*)(\w+(?:\.[\w-]+){2,})`)
)

// confinedFolder returns the folder that a confined browser uses in place of the state folder. It returns "" if the
// browser can use the state folder itself. script is the start of the program, if the program is a script.
func confinedFolder(program, script, stateFolder, userHome string) string {
	// Each state folder has a folder of its own, so that two hosts never share a profile.
	digest := sha256.Sum256([]byte(stateFolder))
	name := hex.EncodeToString(digest[:6])
	launcher := program + "\n" + script
	if match := flatpakPattern.FindStringSubmatch(launcher); match != nil {
		return path.Join(userHome, ".var/app", match[1], "data/gateway", name)
	}
	match := snapPattern.FindStringSubmatch(launcher)
	if match == nil {
		return ""
	}
	// A snap may use the home folder, apart from the hidden files and folders at its top.
	inHome, isInHome := strings.CutPrefix(stateFolder, strings.TrimSuffix(userHome, "/")+"/")
	if isInHome && !strings.HasPrefix(inHome, ".") {
		return ""
	}
	return path.Join(userHome, "snap", match[1], "common/gateway", name)
}

// readLauncher returns the start of a program that is a script, or else the target of a program that is a link.
func readLauncher(program string) string {
	target, _ := os.Readlink(program) // Most programs are not links.
	file, err := os.Open(program)
	if err != nil {
		return target
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, maxLauncherBytes)) // What cannot be read names no snap.
	if !strings.HasPrefix(string(start), "#!") {
		return target
	}
	return string(start)
}
