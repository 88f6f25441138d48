package format

import (
	"slices"
	"testing"
)

func TestWrite(t *testing.T) {
	table := Table{Headers: []string{"b", "a"}, Rows: [][]string{{"x|y", "1,2"}, {"<p>", "c\nd"}}}
	for format, want := range map[string]string{
		"markdown": "| b | a |\n| --- | --- |\n| x\\|y | 1,2 |\n| \\<p> | c<br>d |",
		"text":     "b\ta\nx|y\t1,2\n<p>\tc d",
		"csv":      "b,a\nx|y,\"1,2\"\n<p>,\"c\nd\"",
		"jsonl":    `{"b":"x|y","a":"1,2"}` + "\n" + `{"b":"<p>","a":"c\nd"}`,
		"json":     `[{"b":"x|y","a":"1,2"},` + "\n" + `{"b":"<p>","a":"c\nd"}]`,
	} {
		if got := table.Write(format); got != want {
			t.Errorf("%s:\n got %q\nwant %q", format, got, want)
		}
	}
}

func TestHeadersBecomeUnique(t *testing.T) {
	got := Table{Headers: []string{"a", "a_2", "a", "", "a"}}.WithUniqueHeaders().Headers
	if want := []string{"a", "a_2", "a_3", "col3", "a_4"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTruncate(t *testing.T) {
	// As CSV, the header takes 1 character and each row 3.
	table := Table{Headers: []string{"h"}, Rows: [][]string{{"aa"}, {"bb"}, {"cc"}}}
	for budget, want := range map[int]int{0: 3, 1: 1, 6: 1, 7: 2, 9: 2, 10: 3} {
		if got := len(table.Truncate("csv", budget).Rows); got != want {
			t.Errorf("a budget of %d keeps %d rows, want %d", budget, got, want)
		}
	}
}
