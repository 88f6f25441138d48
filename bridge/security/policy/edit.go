package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"

	"gateway/libs/home"
	"gateway/libs/problem"
	"gateway/libs/textfile"
)

// This file reads and edits config.toml for the HUD's settings page. Settings are addressed by dotted keys, such as
// "domains.deny".

var (
	settingKey = regexp.MustCompile(`^[a-z_]+(?:\.[a-z_]+)?$`)
	linePrefix = regexp.MustCompile(`^line \d+: `)
)

// readConfigText returns the path and the text of the config file. A missing file reads as a new, empty one.
func (p *Policy) readConfigText() (path, text string, err error) {
	path = p.base.Path(home.ConfigFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return path, fmt.Sprintf("version = %d\n", formatVersion), nil
	}
	text, err = textfile.Open(path, maxConfigMiB)
	return path, text, err
}

// Settings returns the path of the config file and the values that are written in it, without the defaults.
func (p *Policy) Settings() (path string, values map[string]any, err error) {
	path, text, err := p.readConfigText()
	if err != nil {
		return path, nil, err
	}
	values, isValid := decodeFlat(text)
	if !isValid {
		return path, nil, problem.New(problem.BadConfig, "%s is not valid TOML", path).
			Try("correct it in an editor; gw-browser doctor names the line")
	}
	return path, values, nil
}

// UpdateSettings writes edited values into the config file, unless the result would be invalid. The rest of the file,
// comments included, stays as the person wrote it. The values in shown are those that the person saw while editing;
// see mergeEdit.
func (p *Policy) UpdateSettings(edited, shown map[string]any) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	path, text, err := p.readConfigText()
	if err != nil {
		return notSaved(err)
	}
	changed, err := withValidSettings(text, edited, shown)
	if err != nil {
		return blameEdit(text, edited, shown, err)
	}
	return home.WriteFile(resolveLinks(path), []byte(changed))
}

// blameEdit returns the error for edits that together fail with cause. If one of them fails alone, and not because the
// file was wrong already, the error names its key.
func blameEdit(text string, edited, shown map[string]any, cause error) error {
	_, oldErr := parseConfig(text)
	for _, key := range slices.Sorted(maps.Keys(edited)) {
		_, err := withValidSettings(text, map[string]any{key: edited[key]}, shown)
		if err != nil && (oldErr == nil || notSaved(err).Message != notSaved(oldErr).Message) {
			return notSaved(err).About(key)
		}
	}
	return notSaved(cause)
}

func notSaved(cause error) *problem.Error {
	// A line number would refer to a text that the person never sees.
	message := linePrefix.ReplaceAllString(problem.From(cause).Message, "")
	return problem.New(problem.BadRequest, "%s", message).Try("nothing was saved")
}

// withValidSettings is like withSettings, but also fails if the result is no valid config file.
func withValidSettings(text string, edited, shown map[string]any) (string, error) {
	text, err := withSettings(text, edited, shown)
	if err != nil {
		return "", err
	}
	_, err = parseConfig(text)
	return text, err
}

// withSettings returns the text of the config file with the edits merged into it.
func withSettings(text string, edited, shown map[string]any) (string, error) {
	current, _ := decodeFlat(text) // If the text is invalid, so is the result, which the caller rejects.
	for _, key := range slices.Sorted(maps.Keys(edited)) {
		if !settingKey.MatchString(key) {
			return "", fmt.Errorf("there is no setting %.40q", key)
		}
		value, err := mergeEdit(key, shown[key], edited[key], current[key])
		if err != nil {
			return "", err
		}
		text, err = setKey(text, key, value)
		if err != nil {
			return "", err
		}
	}
	return text, nil
}
