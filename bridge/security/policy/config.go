package policy

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"gateway/libs/catalog"
)

const (
	configVersion    = 1
	defaultIdle      = 30 * time.Minute
	defaultModelIdle = 2 * time.Minute
)

// Switch is allow, confirm or deny.
type Switch string

// UnmarshalText also takes true and false.
func (s *Switch) UnmarshalText(text []byte) error {
	word := strings.ToLower(string(text))
	*s = map[string]Switch{"true": "allow", "allow": "allow", "false": "deny", "deny": "deny", "confirm": "confirm"}[word]
	if *s == "" {
		return fmt.Errorf(`%q is not "allow", "confirm" or "deny"`, text)
	}
	return nil
}

// The things that have a switch.
const (
	Evaluation = "evaluation"
	Uploads    = "uploads"
	Downloads  = "downloads"
	Recording  = "recording"
)

// duration is a struct so that the decoder cannot take a bare number for nanoseconds.
type duration struct{ time.Duration }

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	d.Duration = parsed
	if err != nil || parsed < 0 {
		return fmt.Errorf(`%q is not a duration such as "30m", or "0" for never`, text)
	}
	return nil
}

// Config is what the person has written. docs/security.md describes the file.
type Config struct {
	Version  int      `toml:"version"`
	Idle     duration `toml:"idle_stop"`
	Folders  []string `toml:"folders"`
	Pace     string   `toml:"pace"`
	Domains  Domains  `toml:"domains"`
	Switches struct {
		Evaluation switchValue `toml:"evaluation"`
		Uploads    switchValue `toml:"uploads"`
		Downloads  switchValue `toml:"downloads"`
		Recording  switchValue `toml:"recording"`
	} `toml:"switches"`
	Confirm struct {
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
		Enabled   bool     `toml:"enabled"`
		Exclude   []Domain `toml:"-"`
		ModelIdle duration `toml:"model_idle"`

		ExcludeEntries []domainEntry `toml:"exclude"`
	} `toml:"memory"`
	Terminal struct {
		Enabled bool     `toml:"enabled"`
		Command []string `toml:"command"`
	} `toml:"terminal"`
	Models
}

func defaults() *Config {
	config := &Config{Idle: duration{defaultIdle}, Models: usualModels}
	config.Memory.Enabled = true
	config.Memory.ModelIdle.Duration = defaultModelIdle
	config.Video.Interval.Duration = time.Second
	config.Video.FPS = 15
	return config
}

// Withholds reports whether the memory may neither store nor show what is from an address.
func (c *Config) Withholds(url string) bool {
	to, networked := placeOf(url)
	return networked && (anyCovers(c.Memory.Exclude, to) || c.Domains.Refusal(url) != "")
}

// switchValue is a struct so that the decoder cannot take a string for it unchecked.
type switchValue struct{ Switch }

// IdleStop is how long a headless host waits for a call before it ends, or 0 for ever.
func (c *Config) IdleStop() time.Duration { return c.Idle.Duration }

func (c *Config) switchFor(name string) Switch {
	s := c.Switches
	return map[string]switchValue{Evaluation: s.Evaluation, Uploads: s.Uploads, Downloads: s.Downloads, Recording: s.Recording}[name].Switch
}

// parseConfig refuses a key that it does not know, since a misspelt limit would be none.
func parseConfig(text string) (*Config, error) {
	config := defaults()
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(config)
	if config.Version > configVersion {
		return nil, fmt.Errorf("it is version %d, for a newer Gateway", config.Version)
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return nil, fmt.Errorf("line %d: there is no setting %s", line, strings.Join(unknown.Errors[0].Key(), "."))
	} else if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		return nil, fmt.Errorf("line %d: %s", line, plainDecodeError(located))
	} else if err != nil {
		return nil, err
	}
	config.readLists()
	if at := slices.IndexFunc(config.Folders, func(folder string) bool { return !filepath.IsAbs(folder) }); at >= 0 {
		return nil, fmt.Errorf("the folder %q is not an absolute path", config.Folders[at])
	}
	if !slices.Contains([]string{"", "instant", "human"}, config.Pace) {
		return nil, fmt.Errorf(`pace is %q, not "instant" or "human"`, config.Pace)
	}
	if video := config.Video; video.FPS < 1 || video.FPS > 60 || video.Interval.Duration < 10*time.Millisecond {
		return nil, errors.New(`recording.fps must be from 1 to 60, and recording.interval at least "10ms"`)
	}
	for i, name := range config.Confirm.Tools {
		config.Confirm.Tools[i] = migrateToolName(name)
		if _, err := catalog.Lookup(config.Confirm.Tools[i]); err != nil {
			return nil, fmt.Errorf("confirm.tools: there is no tool %q", name)
		}
	}
	if err := config.check(); err != nil {
		return nil, err
	}
	return config, nil
}
