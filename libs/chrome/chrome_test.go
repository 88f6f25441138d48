package chrome

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gateway/libs/home"
)

func TestWhereBrowsersAreLookedFor(t *testing.T) {
	for name, c := range map[string]struct {
		goos        string
		environment map[string]string
		want        string
	}{
		"Edge, with what an MCP client passes": {
			"windows",
			map[string]string{"SystemDrive": "D:", "ProgramFiles": `D:\Program Files`},
			`D:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`,
		},
		"Chrome, with no variables": {"windows", nil, `C:\Program Files\Google\Chrome\Application\chrome.exe`},
		"one user's Chrome": {
			"windows", map[string]string{"LOCALAPPDATA": `C:\Ann`}, `C:\Ann\Google\Chrome\Application\chrome.exe`,
		},
		"a Mac user's Edge": {
			"darwin",
			map[string]string{"HOME": "/Users/ann"},
			"/Users/ann/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
		},
		"one user's Flatpak": {
			"linux", map[string]string{"HOME": "/home/ann"}, "/home/ann/.local/share/flatpak/exports/bin/com.google.Chrome",
		},
	} {
		got := locations(c.goos, func(name string) string { return c.environment[name] })
		hasNoDrive := func(place string) bool { return strings.HasPrefix(place, `\`) }
		if !slices.Contains(got, c.want) || slices.ContainsFunc(got, hasNoDrive) {
			t.Errorf("%s: got %q, want %s among them, and each with its drive", name, got, c.want)
		}
	}
}

func TestAConfinedBrowserGetsAFolderThatItCanReach(t *testing.T) {
	const hidden = "/home/ann/.local/state/gateway"
	const ubuntuLauncher = "#!/bin/sh\nif ! [ -x /snap/bin/chromium ]; then exit 1; fi\nexec /snap/bin/chromium \"$@\"\n"
	for name, c := range map[string]struct{ program, script, stateFolder, want string }{
		"a package":           {"/usr/bin/chromium", "#!/bin/sh\nexec /usr/lib/chromium/chromium", hidden, ""},
		"a mention of a snap": {"/usr/bin/chromium", "#!/bin/sh\n# unlike /snap/bin/chromium\nexec chrome", hidden, ""},
		"a snap":              {"/snap/bin/brave", "/usr/bin/snap", hidden, "/home/ann/snap/brave/common/gateway/"},
		"a snap on Fedora":    {"/var/lib/snapd/snap/bin/chromium", "", hidden, "/home/ann/snap/chromium/common/gateway/"},
		"Ubuntu's launcher":   {"/usr/bin/chromium-browser", ubuntuLauncher, hidden, "/home/ann/snap/chromium/common/gateway/"},
		"outside the home":    {"/snap/bin/chromium", "", "/tmp/gateway", "/home/ann/snap/chromium/common/gateway/"},
		"a visible folder":    {"/snap/bin/chromium", "", "/home/ann/gateway", ""},
		"a Flatpak": {
			"/var/lib/flatpak/exports/bin/org.chromium.Chromium", "", "/home/ann/gateway",
			"/home/ann/.var/app/org.chromium.Chromium/data/gateway/",
		},
		"a script for a Flatpak": {
			"/home/ann/bin/chrome", "#!/bin/sh\nexec flatpak run --branch=stable com.google.Chrome \"$@\"", hidden,
			"/home/ann/.var/app/com.google.Chrome/data/gateway/",
		},
	} {
		got := confinedFolder(c.program, c.script, c.stateFolder, "/home/ann")
		if parent := got[:strings.LastIndex(got, "/")+1]; parent != c.want {
			t.Errorf("%s: got %q, want a folder in %q", name, got, c.want)
		}
	}
	if confinedFolder(
		"/snap/bin/chromium",
		"",
		"/a",
		"/home/ann",
	) == confinedFolder(
		"/snap/bin/chromium",
		"",
		"/b",
		"/home/ann",
	) {
		t.Error("two state folders share a profile")
	}
}

func TestTheOrderOfBrowsers(t *testing.T) {
	candidates := []Browser{
		{Program: "snap", IsConfined: true},
		{Program: "default", GetsPersonsLinks: true},
		{Program: "plain"},
	}
	for want, c := range map[string]struct {
		known      []knownBrowser
		hasProfile bool
	}{
		"plain snap default": {},
		"default plain snap": {hasProfile: true},
		"snap plain default": {known: []knownBrowser{{Program: "gone"}, {Program: "snap"}}},
	} {
		sorted := slices.Clone(candidates)
		sortCandidates(sorted, knownBrowsers{Browsers: c.known}, c.hasProfile)
		if got := sorted[0].Program + " " + sorted[1].Program + " " + sorted[2].Program; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestThePersonsDefaultBrowserOnMacOS(t *testing.T) {
	handler := parseLinkHandler([]byte(`{"LSHandlers": [
		{"LSHandlerURLScheme": "mailto", "LSHandlerRoleAll": "com.microsoft.edgemac"},
		{"LSHandlerURLScheme": "https", "LSHandlerRoleAll": "com.google.chrome"}]}`))
	for program, want := range map[string]bool{
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome":                  true,
		"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge":                false,
		"/state/Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing": false,
	} {
		if got := belongsToApp(program, handler); got != want {
			t.Errorf("%s gets the person's links: %v", program, got)
		}
	}
}

func TestAProfileStaysWithItsBrowser(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := home.Dir(t.TempDir())
	// This profile is from before browsers were remembered.
	_, err := dir.Make("profile")
	must(err)
	must(os.WriteFile(filepath.Join(dir.Path("profile"), "Local State"), nil, 0o600))
	must(Prefer(dir, "downloaded"))
	must(Remember(dir, Browser{Program: "named", IsNamed: true}))
	for _, program := range []string{"chromium", "edge", "chromium"} {
		must(Remember(dir, Browser{Program: program}))
	}
	must(Prefer(dir, "edge"))
	want := []knownBrowser{{"edge", "profile-3"}, {"downloaded", "profile-2"}, {"chromium", "profile"}}
	if got := readKnown(dir).Browsers; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWrongFlagsAreRefused(t *testing.T) {
	for flag, want := range map[string]string{
		"--disable-gpu":                  "",
		"--host-rules=MAP * 127.0.0.1":   "",
		"disable-gpu":                    "is not one flag",
		"–disable-gpu":                   "is not one flag",
		"--lang de":                      "is not one flag",
		"":                               "is not one flag",
		"--lang=de --disable-gpu":        "several flags",
		"--user-data-dir=/home/ann/mine": "--profile",
		"--headless=new":                 "GW_HEADLESS",
		"--no-sandbox":                   "browser.sandbox is true",
	} {
		err := Settings{Flags: []string{flag}, Sandbox: new(true)}.Validate()
		if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %v, want %q", flag, err, want)
		}
	}
}
