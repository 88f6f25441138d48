// Package jsonlines reads JSON Lines that users supply. A bad line does not stop the reading: it is reported with its
// number, so that the caller can process the other lines and name the bad ones.
package jsonlines

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gateway/libs/problem"
	"gateway/libs/textfile"
)

// Line is one line of the input.
type Line struct {
	// Number counts from 1, and includes empty lines.
	Number int
	// Text is the decoded line, without surrounding white space. It is empty if Problem is set.
	Text string
	// Problem says why the line cannot be used. Its message does not repeat the line's number.
	Problem *problem.Error
	// IsLastBuffered is true if reading the next line may block, so the caller should process the lines that it holds.
	IsLastBuffered bool
}

// ErrArray is the Problem of a first line that begins with a bracket.
var ErrArray = problem.New(problem.BadRequest, "this is a JSON array, and not JSON Lines").
	Try("put one object on each line, as jq -c '.[]' does")

// Read yields each line of source as it arrives, empty lines too. A line over maxMiB is skipped, with a Problem.
// If source itself fails, Read yields the error and stops.
func Read(source io.Reader, maxMiB int) iter.Seq2[Line, *problem.Error] {
	return func(yield func(Line, *problem.Error) bool) {
		// UTF-16 cannot be split at the byte of a line break, so it is converted first.
		converted := transform.NewReader(source, unicode.BOMOverride(transform.Nop))
		input := bufio.NewReaderSize(converted, maxMiB<<20)
		isFirst := true
		for number := 1; ; number++ {
			line, err := readLine(input, maxMiB)
			if err != nil && !errors.Is(err, io.EOF) {
				failure := problem.New(problem.BadRequest, "cannot read line %d: %v", number, err)
				yield(Line{}, failure.Try("check the file"))
				return
			}
			if isFirst && strings.HasPrefix(line.Text, "[") {
				line = Line{Problem: ErrArray}
			}
			if line != (Line{}) {
				isFirst = false
			}
			line.Number = number
			line.IsLastBuffered = input.Buffered() == 0
			if !yield(line, nil) || err != nil {
				return
			}
		}
	}
}

// readLine reads and decodes the next line. It returns io.EOF together with the last one.
func readLine(input *bufio.Reader, maxMiB int) (Line, error) {
	data, err := input.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = input.ReadSlice('\n')
		}
		tooLong := problem.New(problem.BadRequest, "it is over the limit of %d MiB", maxMiB)
		return Line{Problem: tooLong.Try("shorten the line")}, err
	}
	text, decodeErr := textfile.Decode(data, "it")
	if decodeErr != nil {
		return Line{Problem: problem.From(decodeErr)}, err
	}
	return Line{Text: strings.TrimSpace(text)}, err
}

// Unmarshal decodes a line into the struct that target points to. Its errors speak of JSON, and not of Go's types.
func Unmarshal(line string, target any) error {
	err := json.Unmarshal([]byte(line), target)
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil:
		return nil
	case !isMistyped:
		return fmt.Errorf("it is not JSON with an object on each line: %w", err)
	case mistyped.Field == "":
		return errors.New("it is not a JSON object")
	}
	return fmt.Errorf("%s cannot be a JSON %s", mistyped.Field, mistyped.Value)
}
