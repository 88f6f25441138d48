package cli

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"gateway/libs/home"
	"gateway/libs/textfile"
)

const largestInputMiB = 4

// ReadText returns a file, or standard input for "-", as text.
func (e *Env) ReadText(path string) (string, error) {
	if path == "-" {
		return textfile.Read(e.Stdin, "standard input", largestInputMiB)
	}
	return textfile.Open(path, largestInputMiB)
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
		flag := flags.Lookup(name)
		if len(name) == 2 && name[0] == '-' && flags.ShorthandLookup(name[1:]) != nil {
			flag, isFlag = flags.ShorthandLookup(name[1:]), true
		} else if !isFlag {
			flag = nil
		}
		switch {
		case args[i] == "--":
			return slices.Concat(named, args[i:i+1], words, args[i+1:])
		case isFlag && flag != nil && flag.NoOptDefVal == "":
			if i++; i == len(args) {
				return append(named, args[i-1])
			}
			named = append(named, args[i-1], args[i])
		case isFlag:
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

// Deliver writes data to a file, in one step, or for "" to standard output.
func (e *Env) Deliver(data io.Reader, path string) error {
	out := e.Stdout
	if info, absent := os.Stat(path); path != "" && (absent != nil || info.Mode().IsRegular()) {
		return home.WriteStream(path, data)
	} else if path != "" {
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		defer device.Close()
		out = device
	}
	_, err := io.Copy(out, data)
	return err
}
