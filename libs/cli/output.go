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

// watched is a stream that remembers its first failure.
type watched struct {
	io.Writer
	failure error
}

func (w *watched) Write(data []byte) (int, error) {
	count, err := w.Writer.Write(data)
	w.failure = cmp.Or(w.failure, err)
	return count, err
}

// Print writes data to standard output and remarks to standard error. It returns an error if the reply is a failure.
func (e *Env) Print(reply client.Reply) error {
	status := reply.Result.Outcome()
	if e.JSON {
		fmt.Fprintf(e.Stdout, "%s\n", reply.JSON)
	} else {
		if text := reply.Result.Text(); text != "" {
			fmt.Fprintln(e.Stdout, text)
		}
		if status.Error != nil {
			status.Error = e.inShellWords(status.Error)
		}
		for _, remark := range status.Remarks() {
			fmt.Fprintln(e.Stderr, remark)
		}
	}
	if status.Error != nil {
		return printed{status.Error.Code}
	}
	return nil
}

// PrintResult prints a result that the command made or changed itself.
func (e *Env) PrintResult(result catalog.Result) error {
	if result.Outcome().Error == nil {
		result.Outcome().Conclude(nil)
	}
	data, err := json.Marshal(result)
	if err != nil {
		return problem.From(err)
	}
	return e.Print(client.Reply{JSON: data, Result: result})
}

// IsStdout reports whether a path that was given for output means standard output.
func IsStdout(path string) bool {
	named, absent := os.Stat(path)
	own, closed := os.Stdout.Stat()
	return path == "-" || absent == nil && closed == nil && os.SameFile(named, own) && path != os.DevNull
}

// Deliver writes data to a file, in one step, or for "" to standard output.
func (e *Env) Deliver(data io.Reader, path string) *problem.Error {
	if err := e.deliver(data, path); err != nil {
		return notWritten(cmp.Or(path, "standard output"), err)
	}
	return nil
}

func (e *Env) deliver(data io.Reader, path string) error {
	out := e.Stdout
	if info, absent := os.Stat(path); path != "" && (absent != nil || info.Mode().IsRegular()) {
		// A link stays, and what it leads to is replaced.
		linked, _ := filepath.EvalSymlinks(path)
		return home.WriteStream(cmp.Or(linked, path), data)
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

func notWritten(what string, err error) *problem.Error {
	if full := problem.From(err); full.Code == problem.DiskFull {
		return full
	}
	return Usage(
		"cannot write %s: %v",
		what,
		cmp.Or(errors.Unwrap(err), err),
	).Try("give a path in a folder that exists and can be written")
}

// Move is Deliver for a file that the host has written, which stays if that fails.
func (e *Env) Move(kept, path string) *problem.Error {
	file, err := os.Open(kept)
	if err != nil {
		return problem.From(err)
	}
	failure := e.Deliver(file, path)
	_ = file.Close()
	if failure != nil {
		return failure.Try("the data is in %s", kept)
	}
	_ = os.Remove(kept) // The host clears away old ones too.
	return nil
}
