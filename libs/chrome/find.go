// Package chrome finds the browsers that Gateway can drive, and remembers which of them have started.
package chrome

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"gateway/libs/home"
	"gateway/libs/problem"
)

// DownloadFolder is where, in GW_HOME, a downloaded browser is unpacked.
const DownloadFolder = "browser"

// Browser is a browser that is on this machine.
type Browser struct {
	// Program is the absolute path of its executable.
	Program string
	// Folder is a folder that it can write to. That is the state folder, unless the browser is confined.
	Folder string
	// Profile is the path of its profile, inside Folder.
	Profile string
	// IsConfined is set for a snap or a Flatpak that cannot reach the state folder.
	IsConfined bool
	// IsNamed is set if GW_CHROME names the browser.
	IsNamed bool
	// GetsPersonsLinks is set if macOS may deliver the links that the person opens in other apps to this browser.
	GetsPersonsLinks bool
}

// Find returns the path of the browser that is tried first.
func Find(dir home.Dir) (string, error) {
	candidates, err := Candidates(dir)
	if err != nil {
		return "", err
	}
	return candidates[0].Program, nil
}

// Candidates returns the browsers to try, in order. There is at least one. If GW_CHROME is set, there is no other.
func Candidates(dir home.Dir) ([]Browser, error) {
	known := readKnown(dir)
	describe := describer(dir, known)
	if named := os.Getenv("GW_CHROME"); named != "" {
		program, err := lookUp(named)
		if err != nil {
			return nil, problem.New(problem.NoBrowser, "GW_CHROME is not a program: %v", err).
				Try("correct it, or unset it and run gw-browser install")
		}
		browser := describe(program)
		browser.IsNamed = true
		if known.rank(program) == len(known.Browsers) {
			browser.Profile = filepath.Join(browser.Folder, mainProfile)
		}
		return []Browser{browser}, nil
	}

	var places []string
	for _, browser := range known.Browsers {
		places = append(places, browser.Program)
	}
	places = slices.Concat(places, locations(runtime.GOOS, os.Getenv), Downloaded(dir.Base().Path(DownloadFolder)))
	var candidates []Browser
	for _, program := range distinctPrograms(places) {
		candidates = append(candidates, describe(program))
	}
	if len(candidates) == 0 {
		return nil, problem.New(problem.NoBrowser, "no Chromium, Chrome, Edge or Brave was found").
			Try("run gw-browser install, or set GW_CHROME to a browser's executable")
	}
	sortCandidates(candidates, known, hasMainProfile(dir))
	return candidates, nil
}

// sortCandidates puts the browsers that have started before first, and those with a drawback last.
func sortCandidates(candidates []Browser, known knownBrowsers, hasProfile bool) {
	drawbacks := func(browser Browser) int {
		// A profile that is not in the list was made by the first browser found, which must keep it.
		if browser.IsConfined || (browser.GetsPersonsLinks && !hasProfile) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(candidates, func(a, b Browser) int {
		return cmp.Or(
			cmp.Compare(known.rank(a.Program), known.rank(b.Program)),
			cmp.Compare(drawbacks(a), drawbacks(b)),
		)
	})
}

// describer returns a function that finds out how a program is to be run on this machine.
func describer(dir home.Dir, known knownBrowsers) func(program string) Browser {
	userHome, _ := os.UserHomeDir() // Without a home folder, neither a snap nor a Flatpak starts.
	handler := ""
	if runtime.GOOS == "darwin" {
		handler = linkHandler(userHome)
	}
	return func(program string) Browser {
		confined := ""
		if runtime.GOOS == "linux" {
			confined = confinedFolder(program, readLauncher(program), string(dir), userHome)
		}
		folder := cmp.Or(confined, string(dir))
		return Browser{
			Program:          program,
			Folder:           folder,
			Profile:          filepath.Join(folder, known.profileOf(program)),
			IsConfined:       confined != "",
			GetsPersonsLinks: belongsToApp(program, handler),
		}
	}
}

// distinctPrograms returns the programs that exist at the places. It leaves out further names of the same file.
func distinctPrograms(places []string) []string {
	var programs []string
	seen := map[string]bool{}
	for _, place := range places {
		program, err := lookUp(place)
		if err != nil {
			continue
		}
		file, err := filepath.EvalSymlinks(program)
		if err != nil {
			continue
		}
		// Every snap's command is a link to the same program, which acts on the link's name.
		if filepath.Base(file) == "snap" {
			file = program
		}
		if !seen[file] {
			seen[file] = true
			programs = append(programs, program)
		}
	}
	return programs
}

// lookUp returns the absolute path of a program, given its path or its name on the PATH.
func lookUp(place string) (string, error) {
	path, err := exec.LookPath(place)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

var downloadedPrograms = []string{
	"chrome",
	"chrome.exe",
	"Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
}

// Downloaded lists the executables of Chrome for Testing that are unpacked in folder.
func Downloaded(folder string) []string {
	builds, _ := os.ReadDir(folder) // A folder that cannot be read holds no browser.
	var paths []string
	for _, build := range builds {
		for _, program := range downloadedPrograms {
			if path, err := exec.LookPath(filepath.Join(folder, build.Name(), program)); err == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
