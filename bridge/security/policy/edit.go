package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"gateway/libs/home"
	"gateway/libs/problem"
	"gateway/libs/textfile"
)

func (p *Policy) configText() (path, text string, err error) {
	path = p.base.Path(home.ConfigFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return path, fmt.Sprintf("version = %d\n", configVersion), nil
	}
	text, err = textfile.Open(path, largestConfigMiB)
	return path, text, err
}

// Settings returns what the file says, by dotted keys.
func (p *Policy) Settings() (path string, values map[string]any, err error) {
	path, text, err := p.configText()
	if err != nil {
		return path, nil, err
	}
	if values, valid := flat(text); valid {
		return path, values, nil
	}
	return path, nil, problem.New(problem.BadConfig, "%s is not valid TOML", path).
		Try("correct it in an editor; gw-browser doctor names the line")
}

// flat decodes TOML into dotted keys. An empty table is one too.
func flat(text string) (values map[string]any, valid bool) {
	var tree map[string]any
	values, valid = map[string]any{}, toml.Unmarshal([]byte(text), &tree) == nil
	var add func(prefix string, table map[string]any)
	add = func(prefix string, table map[string]any) {
		for key, value := range table {
			if inner, _ := value.(map[string]any); len(inner) > 0 {
				add(prefix+strings.ToLower(key)+".", inner)
			} else {
				values[prefix+strings.ToLower(key)] = value
			}
		}
	}
	add("", tree)
	return values, valid
}

var settingName = regexp.MustCompile(`^[a-z_]+(?:\.[a-z_]+)?$`)

// Change sets some keys in the file, if it is then valid, and keeps all else in it as the person has written it.
// shown has the values that the person was looking at when they made their edits.
func (p *Policy) Change(values, shown map[string]any) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	path, text, err := p.configText()
	if err == nil {
		text, err = withSettings(text, values, shown)
	}
	if err == nil {
		_, err = parseConfig(text)
	}
	if err != nil {
		return problem.New(problem.BadRequest, "%s", regexp.MustCompile(`^line \d+: `).ReplaceAllString(problem.From(err).Message, "")).
			Try("nothing was saved")
	}
	return home.WriteFile(resolveLinks(path), []byte(text))
}

func withSettings(text string, values, shown map[string]any) (string, error) {
	current, _ := flat(text) // The caller refuses a text that is not valid.
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !settingName.MatchString(key) {
			return "", fmt.Errorf("there is no setting %.40q", key)
		}
		value, err := merged(key, shown[key], values[key], current[key])
		if err != nil {
			return "", err
		}
		text, err = withSetting(text, key, value)
		if err != nil {
			return "", err
		}
	}
	return text, nil
}

// withSetting finds the statements by the parser's own judgement: each is the fewest lines that are valid alone.
func withSetting(text, key string, value any) (string, error) {
	if number, isNumber := value.(float64); isNumber && number == float64(int64(number)) {
		value = int64(number)
	}
	encoded, err := toml.Marshal(map[string]any{"v": value})
	if err != nil {
		return "", err
	}
	assignment := strings.TrimSpace(strings.TrimPrefix(string(encoded), "v"))
	wanted, name := "", key
	if at := strings.LastIndex(key, "."); at >= 0 {
		wanted = key[:at+1]
		name = key[at+1:]
	}
	text = strings.TrimSuffix(text, "\n") + "\n"
	table := ""
	start := 0
	end := 0
	insertAt := -len(wanted)
	for line := range strings.Lines(text) {
		end += len(line)
		values, valid := flat(text[start:end])
		if !valid {
			continue
		}
		for found := range values {
			if strings.HasPrefix(strings.TrimSpace(text[start:end]), "[") {
				table = found + "."
			} else if table+found == key && len(values) == 1 {
				statement := text[start:end]
				if list, isList := value.([]string); isList {
					assignment = cmp.Or(commentedList(statement, list), assignment)
				}
				return text[:start] + found + " " + assignment + commentOf(statement) + text[end:], nil
			}
			if table == wanted {
				insertAt = end
			} else if table == "" && strings.HasPrefix(found, wanted) && !strings.HasPrefix(key, found) {
				// A table that dotted keys have begun can only go on that way.
				insertAt, name = end, key
			}
		}
		start = end
	}
	if insertAt < 0 {
		text += "\n[" + strings.TrimSuffix(wanted, ".") + "]\n"
		insertAt = len(text)
	}
	return text[:insertAt] + name + " " + assignment + "\n" + text[insertAt:], nil
}

// commentedList returns the assignment of a list that keeps the comments inside the statement that it replaces,
// or "" if there are none. A comment beside an item goes only when that item does.
func commentedList(statement string, items []string) string {
	lines := strings.Split(strings.TrimRight(statement, "\r\n"), "\n")
	var kept []string
	remaining := slices.Clone(items)
	hasComments := false
	for i, line := range lines[:len(lines)-1] {
		if i == 0 {
			_, line, _ = strings.Cut(line, "[")
		}
		values, valid := flat("v = [" + line + "\n]")
		if !valid {
			return ""
		}
		entries := entriesOf(values["v"])
		staying := slices.DeleteFunc(
			slices.Clone(entries),
			func(entry string) bool { return !slices.Contains(remaining, entry) },
		)
		remaining = slices.DeleteFunc(remaining, func(item string) bool { return slices.Contains(staying, item) })
		comment := commentInList(line)
		hasComments = hasComments || comment != ""
		if len(staying) > 0 || len(entries) == 0 && comment != "" {
			kept = append(kept, strings.TrimSpace(listLine(staying)+" "+comment))
		}
	}
	if !hasComments {
		return ""
	}
	for _, item := range remaining {
		kept = append(kept, listLine([]string{item}))
	}
	return "= [\n  " + strings.Join(kept, "\n  ") + "\n]"
}

// listLine writes items as one line of a TOML array, each with its comma.
func listLine(items []string) string {
	var written []string
	for _, item := range items {
		encoded, _ := toml.Marshal(map[string]string{"v": item}) // A string always encodes.
		written = append(written, strings.TrimSpace(strings.TrimPrefix(string(encoded), "v = "))+",")
	}
	return strings.Join(written, " ")
}

// commentInList returns the comment on one line of an array, or "".
func commentInList(line string) string {
	for at, r := range line {
		if r != '#' {
			continue
		}
		if _, whole := flat("v = [" + line[:at] + "]"); whole {
			return strings.TrimSpace(line[at:])
		}
	}
	return ""
}

// commentOf returns what follows a statement's value.
func commentOf(statement string) string {
	for at, r := range statement {
		if r != '#' {
			continue
		}
		if _, whole := flat(statement[:at]); whole {
			return " " + statement[at:]
		}
	}
	return "\n"
}
