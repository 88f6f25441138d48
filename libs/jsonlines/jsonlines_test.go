package jsonlines

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// readAll describes each line that is not empty as "number: text" or "number! problem".
func readAll(source io.Reader) []string {
	var described []string
	for line, err := range Read(source, 1) {
		switch {
		case err != nil:
			described = append(described, err.Message)
		case line.Problem != nil:
			described = append(described, fmt.Sprintf("%d! %s", line.Number, line.Problem.Message))
		case line.Text != "":
			described = append(described, fmt.Sprintf("%d: %s", line.Number, line.Text))
		}
	}
	return described
}

func TestRead(t *testing.T) {
	tests := []struct {
		name, input string
		want        []string
	}{
		{"no final line break", "{}\n1", []string{"1: {}", "2: 1"}},
		{"empty lines are counted", "\n \n{}\n", []string{"3: {}"}},
		{"Windows line ends and a byte order mark", "\ufeff{}\r\n{}\r\n", []string{"1: {}", "2: {}"}},
		{"two files joined, each with a mark", "\ufeff{}\n\ufeff{}\n", []string{"1: {}", "2: {}"}},
		{"UTF-16", "\xff\xfe{\x00}\x00\n\x00\xe9\x00", []string{"1: {}", "2: é"}},
		{"an array", "\n[\n{}", []string{"2! " + ErrArray.Message, "3: {}"}},
		{"an array on a later line is left to the caller", "{}\n[]", []string{"1: {}", "2: []"}},
		{
			"a long line is skipped",
			strings.Repeat("x", 3<<20) + "\n{}",
			[]string{"1! it is over the limit of 1 MiB", "2: {}"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := readAll(strings.NewReader(test.input)); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestReadReportsAFailingSource(t *testing.T) {
	source := io.MultiReader(strings.NewReader("{}\n"), iotest.ErrReader(errors.New("disk gone")))
	want := []string{"1: {}", "cannot read line 2: disk gone"}
	if got := readAll(source); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnmarshalNamesTheCause(t *testing.T) {
	for line, want := range map[string]string{
		`{"url": 1}`: "url cannot be a JSON number",
		`"text"`:     "it is not a JSON object",
		`{"url"`:     "it is not JSON with an object on each line",
	} {
		var page struct {
			URL string `json:"url"`
		}
		if err := Unmarshal(line, &page); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}
