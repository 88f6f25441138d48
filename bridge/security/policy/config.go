package policy

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"gateway/libs/catalog"
	"gateway/libs/chrome"
)

const (
	formatVersion    = 1
	defaultIdle      = 30 * time.Minute
	defaultModelIdle = 2 * time.Minute
)

// Config is the content of config.toml, which docs/security.md describes.
//
// One entry of a list in the file may name several items; see lists.go. A list of domains is therefore decoded into an
// Entries field first, and parseConfig fills in the field that has the items.
type Config struct {
	Version int      `toml:"version"`
	Idle    duration `toml:"idle_stop"`
	// Folders are folders that tools may use besides the caller's own.
	Folders []string `toml:"folders"`
	// Pace is the default pace of input: "instant", "human" or "".
	Pace     string  `toml:"pace"`
	Domains  Domains `toml:"domains"`
	Switches struct {
		Evaluation switchValue `toml:"evaluation"`
		Uploads    switchValue `toml:"uploads"`
		Downloads  switchValue `toml:"downloads"`
		Recording  switchValue `toml:"recording"`
	} `toml:"switches"`
	// Confirm lists what needs the person's confirmation.
	Confirm struct {
		// Controls are phrases that are looked for in the names of controls; see hasPhrase.
		Controls []string `toml:"controls"`
		Domains  []Domain `toml:"-"`
		Tools    []string `toml:"tools"`

		DomainEntries []domainEntry `toml:"domains"`
	} `toml:"confirm"`
	Video struct {
		Interval duration `toml:"interval"`
		FPS      int      `toml:"fps"`
	} `toml:"recording"`
	Memory struct {
		Enabled bool     `toml:"enabled"`
		Exclude []Domain `toml:"-"`
		// ModelIdle is how long a local model stays loaded without being used.
		ModelIdle duration `toml:"model_idle"`

		ExcludeEntries []domainEntry `toml:"exclude"`
	} `toml:"memory"`
	Terminal struct {
		Enabled bool     `toml:"enabled"`
		Command []string `toml:"command"`
	} `toml:"terminal"`
	Browser chrome.Settings `toml:"browser"`
	Update  struct {
		// URL is the address of the release manifest that gw-browser update reads.
		URL string `toml:"url"`
	} `toml:"update"`
	Models
}

// IdleStop returns how long a headless host waits for a call before it stops. Zero means that it never stops.
func (c *Config) IdleStop() time.Duration { return c.Idle.Duration }

// ExcludesFromMemory reports whether the memory may neither store nor show pages from a URL. That is so for the domains
// under memory.exclude, and for any network address that the browser may not visit.
func (c *Config) ExcludesFromMemory(url string) bool {
	target, isNetwork := parseEndpoint(url)
	return isNetwork && (anyCovers(c.Memory.Exclude, target) || c.Domains.Refusal(url) != "")
}

// These are the names of the features that have a switch.
const (
	Evaluation = "evaluation"
	Uploads    = "uploads"
	Downloads  = "downloads"
	Recording  = "recording"
)

// Switch is the setting of a feature: "allow", "confirm" or "deny". The zero value allows the feature.
type Switch string

const (
	switchAllow   Switch = "allow"
	switchConfirm Switch = "confirm"
	switchDeny    Switch = "deny"
)

// UnmarshalText also accepts true for "allow" and false for "deny".
func (s *Switch) UnmarshalText(text []byte) error {
	switch strings.ToLower(string(text)) {
	case "allow", "true":
		*s = switchAllow
	case "confirm":
		*s = switchConfirm
	case "deny", "false":
		*s = switchDeny
	default:
		return fmt.Errorf(`%q is not "allow", "confirm" or "deny"`, text)
	}
	return nil
}

// switchValue wraps a Switch in a struct, because the decoder would assign to a string without calling UnmarshalText.
type switchValue struct{ Switch }

// switchFor returns the setting of a feature. An unknown name, such as "", is allowed.
func (c *Config) switchFor(name string) Switch {
	switch name {
	case Evaluation:
		return c.Switches.Evaluation.Switch
	case Uploads:
		return c.Switches.Uploads.Switch
	case Downloads:
		return c.Switches.Downloads.Switch
	case Recording:
		return c.Switches.Recording.Switch
	}
	return switchAllow
}

// duration wraps a time.Duration in a struct, because the decoder would read a bare number as nanoseconds.
type duration struct{ time.Duration }

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed < 0 {
		return fmt.Errorf(`%q is not a duration: give a number and a unit, such as "5s", "30m" or "2h"`, text)
	}
	d.Duration = parsed
	return nil
}

func defaultConfig() *Config {
	config := &Config{Idle: duration{defaultIdle}, Models: defaultModels}
	config.Memory.Enabled = true
	config.Memory.ModelIdle.Duration = defaultModelIdle
	config.Video.Interval.Duration = time.Second
	config.Video.FPS = 15
	return config
}

// parseConfig decodes and validates the text of config.toml. An unknown key is an error, because a misspelt limit
// would otherwise be silently ignored.
func parseConfig(text string) (*Config, error) {
	config := defaultConfig()
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(config)
	// A newer version comes first, since it would explain any unknown key.
	if config.Version > formatVersion {
		return nil, fmt.Errorf("it is version %d, for a newer Gateway", config.Version)
	}
	if err != nil {
		return nil, explainDecodeError(err)
	}
	config.splitLists()
	if err := config.validate(); err != nil {
		return nil, err
	}
	return config, nil
}

// wrongType matches the decoder's error for a value of the wrong type, and captures a key of typeAdvice.
var wrongType = regexp.MustCompile(
	`^toml: cannot decode TOML [\w ]+ into .* of type (\[\]|int$|float64$|bool$|string$)`,
)

// typeAdvice says how to write a value of each Go type.
var typeAdvice = map[string]string{
	"[]":      `a list: write it in square brackets, such as ["one", "two"]`,
	"int":     "a whole number: write it without quotes, such as 15",
	"float64": "a number: write it without quotes, such as 0.8",
	"bool":    "true or false, without quotes",
	"string":  "text: write it in quotes",
}

// explainDecodeError adds the line to an error of the TOML decoder. It rewords the error for a value of the wrong
// type, which the decoder describes in Go's types.
func explainDecodeError(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("line %d: there is no setting %s", line, strings.Join(first.Key(), "."))
	}
	located, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err
	}
	line, _ := located.Position()
	if match := wrongType.FindStringSubmatch(located.Error()); match != nil {
		return fmt.Errorf("line %d: this setting is %s", line, typeAdvice[match[1]])
	}
	return fmt.Errorf("line %d: %s", line, strings.TrimPrefix(located.Error(), "toml: "))
}

// validate checks the values that their types do not, and replaces the names of removed tools in confirm.tools.
func (c *Config) validate() error {
	for _, folder := range c.Folders {
		if !filepath.IsAbs(folder) {
			return fmt.Errorf("the folder %q is not an absolute path", folder)
		}
	}
	if !slices.Contains([]string{"", "instant", "human"}, c.Pace) {
		return fmt.Errorf(`pace is %q, not "instant" or "human"`, c.Pace)
	}
	if c.Video.FPS < 1 || c.Video.FPS > 60 {
		return errors.New("recording.fps must be from 1 to 60")
	}
	if c.Video.Interval.Duration < 10*time.Millisecond {
		return errors.New(`recording.interval must be at least "10ms"`)
	}
	for i, name := range c.Confirm.Tools {
		c.Confirm.Tools[i] = migrateToolName(name)
		if _, err := catalog.Lookup(c.Confirm.Tools[i]); err != nil {
			return fmt.Errorf("confirm.tools: there is no tool %q", name)
		}
	}
	if err := c.Browser.Validate(); err != nil {
		return err
	}
	return c.Models.validate()
}
