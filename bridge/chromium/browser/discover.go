package browser

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/problem"
)

// discover connects to the first of the person's browsers that has remote debugging switched on. Such a browser writes
// its port and socket path to a file in its data folder. The file outlasts the browser, so each port is tried.
func discover(ctx context.Context) (*cdp.Socket, error) {
	for _, folder := range dataFolders() {
		content, _ := os.ReadFile(filepath.Join(folder, "DevToolsActivePort")) // Most folders have no such file.
		fields := strings.Fields(string(content))
		if len(fields) != 2 {
			continue
		}
		port, path := fields[0], fields[1]
		if socket, err := cdp.Dial(ctx, "ws://127.0.0.1:"+port+path, directClient, nil); err == nil {
			return socket, nil
		}
	}
	return nil, problem.New(problem.NoBrowser, "no browser of yours has remote debugging switched on").
		Try("switch it on in chrome://inspect/#remote-debugging, give its address, or use --extension; " +
			"gw-browser detach goes back to Gateway's own browser")
}

// dataFolders returns the folders in which the common Chromium browsers keep their profiles on this system.
func dataFolders() []string {
	base, _ := os.UserConfigDir() // Without a config folder, no file is found.
	var names []string
	switch runtime.GOOS {
	case "darwin":
		names = []string{
			"Google/Chrome",
			"Google/Chrome Beta",
			"Google/Chrome Canary",
			"Chromium",
			"Microsoft Edge",
			"BraveSoftware/Brave-Browser",
		}
	case "windows":
		base = os.Getenv("LocalAppData")
		names = []string{
			"Google/Chrome/User Data",
			"Chromium/User Data",
			"Microsoft/Edge/User Data",
			"BraveSoftware/Brave-Browser/User Data",
		}
	default:
		names = []string{
			"google-chrome",
			"google-chrome-beta",
			"google-chrome-unstable",
			"chromium",
			"microsoft-edge",
			"BraveSoftware/Brave-Browser",
			"../snap/chromium/common/chromium",
		}
	}
	var folders []string
	for _, name := range names {
		folders = append(folders, filepath.Join(base, name))
	}
	return folders
}
