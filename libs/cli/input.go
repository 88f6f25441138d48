package cli

import (
	"io"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const largestInput = 4 << 20

// ReadStdin returns standard input as text. A byte order mark, as Windows shells write, decides its encoding.
func (e *Env) ReadStdin() (string, error) {
	decoded := transform.NewReader(e.Stdin, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(decoded, largestInput+1))
	switch {
	case err != nil:
		return "", Usage("cannot read standard input: %v", err)
	case len(data) > largestInput:
		return "", Usage("standard input is over the limit of %d MiB", largestInput>>20).Try("send less at a time")
	}
	return string(data), nil
}

// IfSet returns value if the flag was given and nil otherwise, so that the host's default applies.
func IfSet[T any](flags *pflag.FlagSet, name string, value T) *T {
	if !flags.Changed(name) {
		return nil
	}
	return &value
}

// Millis is IfSet for a duration flag whose argument is in milliseconds.
func Millis(flags *pflag.FlagSet, name string, value time.Duration) *int {
	return IfSet(flags, name, int(value.Milliseconds()))
}
