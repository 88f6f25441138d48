// Package injection scores page text for prompt injection, with a text classifier that the person has chosen.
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
	// passageWords is the length of the passages that a text is scored in. The classifier reads only the start of a
	// passage that has more tokens than its tokenizer allows (see onnx/tokens.go).
	passageWords = 100
	// overlapWords are shared by consecutive passages, so that a short instruction is whole in at least one of them.
	overlapWords = 20
	// maxWordLength makes a long run of characters, as in a script without spaces, count as several words.
	maxWordLength = 8
	// maxPassages limits the passages of one text that are scored.
	maxPassages = 200
	// batchSize is the number of passages in one request to gw-model.
	batchSize = 8
	// cacheSize is the number of passages whose scores are kept.
	cacheSize = 4096
)

var (
	// harmfulLabel matches the names that classifiers usually give to their label for an attack.
	harmfulLabel = regexp.MustCompile(`(?i)inject|jailbreak|malicious|unsafe|attack`)
	word         = regexp.MustCompile(fmt.Sprintf(`\S{1,%d}\s*`, maxWordLength))
)

// Classifier scores texts, and caches the score of each passage. It is safe for concurrent use.
type Classifier struct {
	Runner model.Runner

	mu sync.Mutex
	// scores maps the cacheKey of a passage to its probability for each label.
	scores *lru.Cache[[sha256.Size]byte, []float32]
	// cachedModel is the model that gave the cached scores.
	cachedModel string
}

func cacheKey(passage string) [sha256.Size]byte { return sha256.Sum256([]byte(passage)) }

// Score is the result of scoring a text.
type Score struct {
	// Value is the highest probability of injection among the text's passages.
	Value float64
	// Partial is set if the text was too long to be scored to its end.
	Partial bool
}

// splitPassages cuts a text into overlapping passages. It always returns at least one.
func splitPassages(text string) (all []string) {
	words := word.FindAllString(text, -1)
	for from := 0; from == 0 || from+overlapWords < len(words); from += passageWords - overlapWords {
		all = append(all, strings.Join(words[from:min(len(words), from+passageWords)], ""))
	}
	return all
}

// labelIndex returns the index of the output that means injection, for the classifier in a folder. wanted is the label
// that the person has configured, or "" to guess from the labels' names.
func labelIndex(folder, wanted string) (int, error) {
	labels, err := model.Labels(folder)
	if err != nil {
		return 0, err
	}
	for i, label := range labels {
		if strings.EqualFold(label, wanted) || (wanted == "" && harmfulLabel.MatchString(label)) {
			return i, nil
		}
	}
	// By convention, the positive class of a classifier with unnamed labels is the last.
	isUnnamed := len(labels) == 1 || slices.Equal(labels, []string{"LABEL_0", "LABEL_1"})
	if wanted == "" && isUnnamed {
		return len(labels) - 1, nil
	}
	return 0, problem.New(problem.NotConfigured, "injection.label must be one of %s", strings.Join(labels, ", "))
}

// Score scores a text with the model that settings names.
func (c *Classifier) Score(settings policy.Injection, text string) (score Score, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.scores == nil || c.cachedModel != settings.Model {
		c.scores, _ = lru.New[[sha256.Size]byte, []float32](cacheSize) // The size is valid.
		c.cachedModel = settings.Model
	}
	if settings.Model == "" {
		return score, problem.New(problem.NotConfigured, "injection.model is not set")
	}
	folder := c.Runner.Folder.Classifier(settings.Model)
	label, err := labelIndex(folder, settings.Label)
	if err != nil {
		return score, err
	}
	passages := splitPassages(text)
	if len(passages) > maxPassages {
		passages = passages[:maxPassages]
		score.Partial = true
	}
	if err := c.fillCache(folder, passages); err != nil {
		return score, err
	}
	for _, passage := range passages {
		scores, _ := c.scores.Get(cacheKey(passage))
		if label >= len(scores) {
			return score, problem.New(problem.Unreadable, "the model gives fewer scores than it has labels")
		}
		score.Value = max(score.Value, float64(scores[label]))
	}
	return score, nil
}

// fillCache runs the classifier on the passages that are not in the cache. The caller must hold c.mu.
func (c *Classifier) fillCache(folder string, passages []string) error {
	var uncached []string
	for _, passage := range passages {
		// Get also marks the passage as recently used, so that the additions below cannot evict it.
		if _, ok := c.scores.Get(cacheKey(passage)); !ok {
			uncached = append(uncached, passage)
		}
	}
	for batch := range slices.Chunk(uncached, batchSize) {
		scores, err := c.Runner.Infer(folder, batch)
		if err != nil {
			return err
		}
		for i, passage := range batch {
			c.scores.Add(cacheKey(passage), scores[i])
		}
	}
	return nil
}

// Status describes the classifier in one line. It reports "on" only after scoring a trial text.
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
