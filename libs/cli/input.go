package cli

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const largestInput = 4 << 20

// ReadText returns a file, or standard input for "-", as text with Unix line ends. A byte order mark,
// as Windows programs write, decides its encoding.
func (e *Env) ReadText(path string) (string, error) {
	source, name := e.Stdin, "standard input"
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", Usage("%v", err).Try("check the path")
		}
		defer file.Close()
		source, name = file, path
	}
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), largestInput+1))
	switch {
	case err != nil:
		return "", Usage("cannot read %s: %v", name, err)
	case len(data) > largestInput:
		return "", Usage("%s is over the limit of %d MiB", name, largestInput>>20).Try("send less at a time")
	case !utf8.Valid(data) || slices.Contains(data, 0):
		return "", Usage("%s is not UTF-8 text", name).Try("save it as UTF-8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), nil
}

// TextOrStdin returns an argument as it is, or standard input for "-".
func (e *Env) TextOrStdin(arg string) (string, error) {
	if arg != "-" {
		return arg, nil
	}
	return e.ReadText(arg)
}

// FlagsFirst moves a command's flags before its other words, so that text such as -5 or "- item" is not taken for a flag.
func FlagsFirst(flags *pflag.FlagSet, args []string) []string {
	var named, words []string
	for i := 0; i < len(args); i++ {
		name, isFlag := strings.CutPrefix(args[i], "--")
		switch flag := flags.Lookup(name); {
		case args[i] == "--":
			return slices.Concat(named, args[i:i+1], words, args[i+1:])
		case isFlag && flag != nil && flag.NoOptDefVal == "":
			if i++; i == len(args) {
				return append(named, args[i-1])
			}
			named = append(named, args[i-1], args[i])
		case isFlag || args[i] == "-h":
			named = append(named, args[i])
		default:
			words = append(words, args[i])
		}
	}
	return slices.Concat(named, []string{"--"}, words)
}

// IfSet returns value if the flag was given and nil otherwise, so that the host's default applies.
func IfSet[T any](flags *pflag.FlagSet, name string, value T) *T {
	if !flags.Changed(name) {
		return nil
	}
	return &value
}

// Timeout is a flag that takes a duration such as 5s, or bare milliseconds.
type Timeout struct{ Millis *int }

// Set implements pflag.Value.
func (t *Timeout) Set(text string) error {
	duration, err := time.ParseDuration(text)
	if err != nil {
		duration, err = time.ParseDuration(text + "ms")
	}
	if err != nil {
		return errors.New("write a duration such as 5s or 800ms")
	}
	t.Millis = new(int(duration.Milliseconds()))
	return nil
}

func (t *Timeout) String() string { return "" }

// Type implements pflag.Value.
func (t *Timeout) Type() string { return "duration" }
