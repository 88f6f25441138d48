package policy

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"
)

// These are the values of Service.Backend.
const (
	Auto      = "auto"
	Builtin   = "builtin"
	Local     = "local"
	Typesafe  = "typesafe"
	OpenAI    = "openai"
	Anthropic = "anthropic"
	noBackend = "none"
)

// Models is the part of Config that chooses the models. docs/decide.md describes it.
type Models struct {
	Decide    Service   `toml:"decide"`
	Tasks     Tasks     `toml:"tasks"`
	Injection Injection `toml:"injection"`
}

// Service chooses a model, and says how to reach it.
type Service struct {
	Backend string `toml:"backend"`
	URL     string `toml:"url"`
	Model   string `toml:"model"`
	// KeyEnv and KeyFile name the environment variable or the file that has the API key. The key itself is never in
	// config.toml.
	KeyEnv  string   `toml:"key_env"`
	KeyFile string   `toml:"key_file"`
	Timeout duration `toml:"timeout"`
	// MaxOutputTokens limits one reply of a language model, including its reasoning. 0 means the back end's default.
	MaxOutputTokens int `toml:"max_output_tokens"`
}

// Tasks configures the language model that runs tasks. The budgets apply to each message that a task is sent.
type Tasks struct {
	Service
	MaxSteps  int `toml:"max_steps"`
	MaxTokens int `toml:"max_tokens"`
	// Idle is how long a task that has ended is kept.
	Idle duration `toml:"idle"`
}

// Injection configures the classifier that scores the text of pages for prompt injection.
type Injection struct {
	Enabled bool   `toml:"enabled"`
	Model   string `toml:"model"`
	// Label is the model's label for harmful text. It is needed only if the labels' names do not tell.
	Label string `toml:"label"`
	// Log, Warn and Withhold are the scores, between 0 and 1, from which a text is logged, gets a warning, or is
	// withheld.
	Log      float64 `toml:"log"`
	Warn     float64 `toml:"warn"`
	Withhold float64 `toml:"withhold"`
}

var defaultModels = Models{
	Decide: Service{Backend: Auto, Timeout: duration{30 * time.Second}},
	Tasks: Tasks{
		Service:   Service{Backend: noBackend, Timeout: duration{2 * time.Minute}},
		MaxSteps:  50,
		MaxTokens: 1_000_000,
		Idle:      duration{time.Hour},
	},
	Injection: Injection{Log: 0.40, Warn: 0.75, Withhold: 0.92},
}

// Hosted reports whether the model is reached over HTTP.
func (s Service) Hosted() bool {
	return slices.Contains([]string{Typesafe, OpenAI, Anthropic}, s.Backend)
}

// IsSameModel reports whether two services name the same model on the same server.
func (s Service) IsSameModel(other Service) bool {
	return s.Backend == other.Backend && s.URL == other.URL && s.Model == other.Model
}

func (m Models) validate() error {
	if m.Tasks.MaxSteps < 1 || m.Tasks.MaxTokens < 1 {
		return errors.New("tasks.max_steps and tasks.max_tokens must be at least 1")
	}
	thresholds := []float64{m.Injection.Log, m.Injection.Warn, m.Injection.Withhold}
	if slices.Min(thresholds) < 0 || slices.Max(thresholds) > 1 {
		return errors.New("injection.log, warn and withhold must be from 0 to 1")
	}
	if err := m.Decide.validate("decide", Auto, Builtin, Local, Typesafe, OpenAI); err != nil {
		return err
	}
	return m.Tasks.validate("tasks", noBackend, Anthropic, OpenAI)
}

// validate checks the service of one table of the file, which supports the given backends.
func (s Service) validate(table string, backends ...string) error {
	switch {
	case !slices.Contains(backends, s.Backend):
		return fmt.Errorf("%s.backend is %q, not one of %q", table, s.Backend, backends)
	case s.URL != "" && !isHTTPWithoutUser(s.URL):
		return fmt.Errorf("%s.url must begin with http:// or https://, and have no password in it", table)
	case s.Timeout.Duration == 0:
		return fmt.Errorf("%s.timeout cannot be 0", table)
	case s.MaxOutputTokens < 0:
		return fmt.Errorf("%s.max_output_tokens cannot be negative", table)
	}
	return nil
}

func isHTTPWithoutUser(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.User != nil {
		return false
	}
	return parsed.Scheme == "http" || parsed.Scheme == "https"
}
