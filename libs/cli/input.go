package cli

import (
	"gateway/libs/textfile"
)

const maxInputMiB = 4

// ReadText returns a file, or standard input for "-", as text.
func (e *Env) ReadText(path string) (string, error) {
	if path == "-" {
		return textfile.Read(e.Stdin, "standard input", maxInputMiB)
	}
	return textfile.Open(path, maxInputMiB)
}

// TextOrStdin returns an argument as it is, or standard input for "-".
func (e *Env) TextOrStdin(arg string) (string, error) {
	if arg != "-" {
		return arg, nil
	}
	return e.ReadText(arg)
}
