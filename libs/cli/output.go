package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"gateway/libs/catalog"
	"gateway/libs/client"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// errorTrackingWriter remembers the first failed write, so that a command cannot succeed after losing its output.
type errorTrackingWriter struct {
	io.Writer
	failure error
}

func (w *errorTrackingWriter) Write(data []byte) (int, error) {
	count, err := w.Writer.Write(data)
	w.failure = cmp.Or(w.failure, err)
	return count, err
}

// Print writes a reply's data to standard output, and its notices and error to standard error. It returns an error if
// the reply is a failure.
func (e *Env) Print(reply client.Reply) error {
	status := reply.Result.Outcome()
	if e.JSON {
		fmt.Fprintf(e.Stdout, "%s\n", reply.JSON)
	} else {
		if text := reply.Result.Text(); text != "" {
			fmt.Fprintln(e.Stdout, text)
		}
		if status.Error != nil {
			status.Error = e.translateForShell(status.Error)
		}
		for _, remark := range status.Remarks() {
			fmt.Fprintln(e.Stderr, remark)
		}
	}
	if status.Error != nil {
		return printedError{status.Error.Code}
	}
	return nil
}

// PrintResult prints a result that the command made or changed itself.
func (e *Env) PrintResult(result catalog.Result) error {
	if result.Outcome().Error == nil {
		result.Outcome().SetError(nil)
	}
	data, err := json.Marshal(result)
	if err != nil {
		return problem.From(err)
	}
	return e.Print(client.Reply{JSON: data, Result: result})
}

// IsStdout reports whether an output path means standard output, as "-" and /dev/stdout do.
func IsStdout(path string) bool {
	if path == "-" {
		return true
	}
	named, namedErr := os.Stat(path)
	stdout, stdoutErr := os.Stdout.Stat()
	return namedErr == nil && stdoutErr == nil && os.SameFile(named, stdout) && path != os.DevNull
}

// Deliver writes data to a file atomically. If path is "", it writes to standard output.
func (e *Env) Deliver(data io.Reader, path string) *problem.Error {
	if err := e.deliver(data, path); err != nil {
		return writeError(cmp.Or(path, "standard output"), err)
	}
	return nil
}

func (e *Env) deliver(data io.Reader, path string) error {
	if path == "" {
		_, err := io.Copy(e.Stdout, data)
		return err
	}
	info, err := os.Stat(path)
	if err != nil || info.Mode().IsRegular() {
		// A symbolic link stays, and its target is replaced.
		target, _ := filepath.EvalSymlinks(path)
		return home.WriteStream(cmp.Or(target, path), data)
	}
	// A device or a named pipe is written to, and never replaced.
	device, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer device.Close()
	_, err = io.Copy(device, data)
	return err
}

func writeError(destination string, err error) *problem.Error {
	if coded := problem.From(err); coded.Code == problem.DiskFull {
		return coded
	}
	// The outer error names the temporary file, which would confuse.
	cause := cmp.Or(errors.Unwrap(err), err)
	return Usage("cannot write %s: %v", destination, cause).
		Try("give a path in a folder that exists and can be written")
}

// Move delivers a file that the host has written to path, and deletes the original. After a failure the original stays.
func (e *Env) Move(source, path string) *problem.Error {
	file, err := os.Open(source)
	if err != nil {
		return problem.From(err)
	}
	failure := e.Deliver(file, path)
	_ = file.Close()
	if failure != nil {
		return failure.Try("the data is in %s", source)
	}
	_ = os.Remove(source) // The host also deletes old outputs.
	return nil
}
