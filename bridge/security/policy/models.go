package policy

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"
)

// The back ends of a Service.
const (
	Auto      = "auto"
	Builtin   = "builtin"
	Local     = "local"
	Typesafe  = "typesafe"
	OpenAI    = "openai"
	Anthropic = "anthropic"
)

// Service says which model to ask. Its key is never in the file.
type Service struct {
	Backend string   `toml:"backend"`
	URL     string   `toml:"url"`
	Model   string   `toml:"model"`
	KeyEnv  string   `toml:"key_env"`
	KeyFile string   `toml:"key_file"`
	Timeout duration `toml:"timeout"`
}

// Hosted reports whether it is reached over HTTP.
func (s Service) Hosted() bool {
	return slices.Contains([]string{Typesafe, OpenAI, Anthropic}, s.Backend)
}

func (s Service) check(table string, backends ...string) error {
	address, err := url.Parse(s.URL)
	switch {
	case !slices.Contains(backends, s.Backend):
		return fmt.Errorf("%s.backend is %q, not one of %q", table, s.Backend, backends)
	case s.URL != "" && (err != nil || address.Host == "" || address.User != nil || address.Scheme != "http" && address.Scheme != "https"):
		return fmt.Errorf("%s.url must begin with http:// or https://, and have no password in it", table)
	case s.Timeout.Duration == 0:
		return fmt.Errorf("%s.timeout cannot be 0", table)
	}
	return nil
}

// Tasks has the language model, and the budgets of each message to a task.
type Tasks struct {
	Service
	MaxSteps  int      `toml:"max_steps"`
	MaxTokens int      `toml:"max_tokens"`
	Idle      duration `toml:"idle"`
}

// Injection has the classifier that scores pages' text.
type Injection struct {
	Enabled  bool    `toml:"enabled"`
	Model    string  `toml:"model"`
	Label    string  `toml:"label"`
	Log      float64 `toml:"log"`
	Warn     float64 `toml:"warn"`
	Withhold float64 `toml:"withhold"`
}

// Models is the part of Config that docs/decide.md describes.
type Models struct {
	Decide    Service   `toml:"decide"`
	Tasks     Tasks     `toml:"tasks"`
	Injection Injection `toml:"injection"`
}

var usualModels = Models{
	Decide:    Service{Backend: Auto, Timeout: duration{30 * time.Second}},
	Tasks:     Tasks{Service{Backend: "none", Timeout: duration{2 * time.Minute}}, 50, 1_000_000, duration{time.Hour}},
	Injection: Injection{Log: 0.40, Warn: 0.75, Withhold: 0.92},
}

func (m Models) check() error {
	switch in := m.Injection; {
	case m.Tasks.MaxSteps < 1 || m.Tasks.MaxTokens < 1:
		return errors.New("tasks.max_steps and tasks.max_tokens must be at least 1")
	case min(in.Log, in.Warn, in.Withhold) < 0 || max(in.Log, in.Warn, in.Withhold) > 1:
		return errors.New("injection.log, warn and withhold must be from 0 to 1")
	}
	return cmp.Or(
		m.Decide.check("decide", Auto, Builtin, Local, Typesafe, OpenAI),
		m.Tasks.check("tasks", "none", Anthropic, OpenAI),
	)
}
