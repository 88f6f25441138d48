// Package chrome finds the browser to drive.
package chrome

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"gateway/libs/home"
	"gateway/libs/problem"
)

// DownloadFolder is where, in GW_HOME, a downloaded browser is unpacked.
const DownloadFolder = "browser"

// Find returns GW_CHROME, or else an installed Chromium, Chrome, Edge or Brave, or else a downloaded one.
func Find(dir home.Dir) (string, error) {
	if chosen := os.Getenv("GW_CHROME"); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", problem.New(problem.NoBrowser, "GW_CHROME is not a program: %v", err).
				Try("correct it, or unset it and run gw-browser install")
		}
		return filepath.Abs(path)
	}
	for _, candidate := range append(installed(), Downloaded(dir.Base().Path(DownloadFolder))...) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", problem.New(problem.NoBrowser, "no Chromium, Chrome, Edge or Brave was found").
		Try("run gw-browser install, or set GW_CHROME to a browser's executable")
}

// installed lists the paths and command names under which a browser may be installed, in order of preference.
func installed() []string {
	var paths []string
	switch runtime.GOOS {
	case "darwin":
		for _, folder := range []string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")} {
			for _, app := range []string{"Chromium", "Google Chrome", "Microsoft Edge", "Brave Browser"} {
				paths = append(paths, filepath.Join(folder, app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, program := range []string{
			`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`, `BraveSoftware\Brave-Browser\Application\brave.exe`,
		} {
			for _, folder := range []string{"LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"} {
				paths = append(paths, os.Getenv(folder)+`\`+program)
			}
		}
	}
	return append(paths, "chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
		"microsoft-edge", "microsoft-edge-stable", "brave-browser", "brave")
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
