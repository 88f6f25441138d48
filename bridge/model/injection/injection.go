// Package injection scores pages' text with the classifier that the person has chosen.
package injection

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"gateway/bridge/model"
	"gateway/bridge/security/policy"
	"gateway/libs/problem"
)

const (
	// A passage is short enough for any such model to read whole, and overlaps the next, so that no order falls between two.
	passageWords, overlapWords = 100, 20
	longestWord                = 8
	mostPassages               = 200
	atOnce                     = 8
	remembered                 = 4096
)

var (
	harmful = regexp.MustCompile(`(?i)inject|jailbreak|malicious|unsafe|attack`)
	// A long run of letters, as in a script with no spaces, counts as several words.
	word = regexp.MustCompile(fmt.Sprintf(`\S{1,%d}\s*`, longestWord))
)

// Classifier is safe for concurrent use.
type Classifier struct {
	Runner model.Runner

	mu     sync.Mutex
	scores *lru.Cache[[32]byte, []float32]
	// of is the model that has given the scores.
	of string
}

// Score is the highest of a text's passages.
type Score struct {
	Value float64
	// Partial is set if the text was too long to be scored to its end.
	Partial bool
}

func passages(text string) (all []string) {
	words := word.FindAllString(text, -1)
	for from := 0; from == 0 || from+overlapWords < len(words); from += passageWords - overlapWords {
		all = append(all, strings.Join(words[from:min(len(words), from+passageWords)], ""))
	}
	return all
}

func labelOf(folder, wanted string) (int, error) {
	labels, err := model.Labels(folder)
	at := slices.IndexFunc(labels, func(label string) bool {
		return strings.EqualFold(label, wanted) || wanted == "" && harmful.MatchString(label)
	})
	switch {
	case err != nil || at >= 0:
		return at, err
	case wanted == "" && (len(labels) == 1 || slices.Equal(labels, []string{"LABEL_0", "LABEL_1"})):
		return len(labels) - 1, nil
	}
	return 0, problem.New(problem.NotConfigured, "injection.label must be one of %s", strings.Join(labels, ", "))
}

// Score scores a text.
func (c *Classifier) Score(settings policy.Injection, text string) (score Score, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.scores == nil || c.of != settings.Model {
		c.scores, _ = lru.New[[32]byte, []float32](remembered) // The size is valid.
		c.of = settings.Model
	}
	if settings.Model == "" {
		return score, problem.New(problem.NotConfigured, "injection.model is not set")
	}
	folder := c.Runner.Folder.Classifier(settings.Model)
	label, err := labelOf(folder, settings.Label)
	if err != nil {
		return score, err
	}
	all := passages(text)
	all, score.Partial = all[:min(len(all), mostPassages)], len(all) > mostPassages
	key := func(passage string) [32]byte { return sha256.Sum256([]byte(passage)) }
	fresh := slices.DeleteFunc(
		slices.Clone(all),
		func(passage string) bool { _, known := c.scores.Get(key(passage)); return known },
	)
	for some := range slices.Chunk(fresh, atOnce) {
		scores, err := c.Runner.Infer(folder, some)
		if err != nil {
			return score, err
		}
		for i, passage := range some {
			c.scores.Add(key(passage), scores[i])
		}
	}
	for _, passage := range all {
		scores, _ := c.scores.Get(key(passage))
		if label >= len(scores) {
			return score, problem.New(problem.Unreadable, "the model gives fewer scores than it has labels")
		}
		score.Value = max(score.Value, float64(scores[label]))
	}
	return score, nil
}

// Status says what is running, and no more.
func (c *Classifier) Status(settings policy.Injection) string {
	if !settings.Enabled {
		return "off"
	}
	if _, err := c.Score(settings, "a trial"); err != nil {
		return "not running: " + problem.From(err).Message
	}
	return fmt.Sprintf(
		"on, with %s: it logs from %.2f, warns from %.2f and withholds from %.2f",
		settings.Model,
		settings.Log,
		settings.Warn,
		settings.Withhold,
	)
}
