package chrome

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Settings are the person's settings for Gateway's own browser: the table [browser] in config.toml.
type Settings struct {
	// Flags are added to the browser's command line.
	Flags []string `toml:"flags"`
	// Sandbox is nil unless the person has switched the browser's sandbox on or off.
	Sandbox *bool `toml:"sandbox"`
	// Extensions are the folders of unpacked extensions.
	Extensions []string `toml:"extensions"`
	// CertificateAuthorities are files with certificates that the browser trusts besides the system's.
	CertificateAuthorities []string `toml:"certificate_authorities"`
}

// The browser would take an argument of any other form for a page to open, or would ignore it.
var flagPattern = regexp.MustCompile(`^(--[A-Za-z0-9][\w.-]*)(?:=.*)?$`)

// reservedFlags are the flags that Gateway must decide itself, each with what to do instead.
var reservedFlags = map[string]string{
	"--user-data-dir":         "use --profile or GW_HOME, or gw-browser attach for a browser of your own",
	"--profile-directory":     "use --profile",
	"--headless":              "set GW_HEADLESS=1",
	"--remote-debugging-pipe": "leave it out",
	"--load-extension":        "list the folder in browser.extensions",
}

// Validate checks the flags. The files are checked when the browser starts.
func (s Settings) Validate() error {
	for _, flag := range s.Flags {
		match := flagPattern.FindStringSubmatch(flag)
		if match == nil {
			return fmt.Errorf(`browser.flags: %q is not one flag, such as "--disable-gpu" or "--lang=de"`, flag)
		}
		if instead, isReserved := reservedFlags[match[1]]; isReserved {
			return fmt.Errorf("browser.flags: Gateway sets %s itself: %s", match[1], instead)
		}
		_, value, _ := strings.Cut(flag, "=")
		if strings.Contains(value, " --") {
			return fmt.Errorf("browser.flags: %q is several flags: give each its own entry in the list", flag)
		}
	}
	if s.Sandbox != nil && *s.Sandbox && slices.Contains(s.Flags, "--no-sandbox") {
		return fmt.Errorf("browser.sandbox is true, but browser.flags has %q", "--no-sandbox")
	}
	return nil
}
