package replay

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

type remark struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type testCase struct {
	Name    string  `xml:"name,attr"`
	Class   string  `xml:"classname,attr"`
	Seconds float64 `xml:"time,attr"`
	Failure *remark `xml:"failure"`
	Error   *remark `xml:"error"`
	Skipped *remark `xml:"skipped"`
	Output  string  `xml:"system-out,omitempty"`
}

type testSuite struct {
	Name     string     `xml:"name,attr"`
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Errors   int        `xml:"errors,attr"`
	Skipped  int        `xml:"skipped,attr"`
	Seconds  string     `xml:"time,attr"`
	Cases    []testCase `xml:"testcase"`

	millis int
}

func (s *testSuite) add(name, state, why string, millis int, output []string) {
	headline, _, _ := strings.Cut(why, "\n")
	one := testCase{Name: name, Class: s.Name, Seconds: float64(millis) / 1000, Output: strings.Join(output, "\n")}
	said := &remark{headline, why}
	switch state {
	case catalog.Failed:
		one.Failure = said
		s.Failures = s.Failures + 1
	case catalog.CutShort:
		one.Error = said
		s.Errors = s.Errors + 1
	case catalog.Skipped, catalog.NotRun:
		one.Skipped, s.Skipped = &remark{Message: state}, s.Skipped+1
	}
	s.Cases = append(s.Cases, one)
	s.Tests = s.Tests + 1
	s.millis = s.millis + millis
}

// JUnit writes a report with a case for each row, or else for each step.
func JUnit(name string, result *catalog.RecipeResult, failure error, clean func(string) string) ([]byte, error) {
	suite := testSuite{Name: name}
	for _, row := range result.Rows {
		suite.add(
			fmt.Sprintf("row %d: %s", row.Row, row.Label),
			row.State,
			row.Error,
			row.DurationMs,
			append(row.Stop.Lines(), row.Changed...),
		)
	}
	for _, step := range result.Steps {
		why, output := "", step.Changed
		if step.State == catalog.Failed {
			why, output = problem.From(failure).Text(), result.Stop.Lines()
		}
		title, _, _ := strings.Cut(step.Summary, "\n")
		// Marks differ from run to run, and a case is followed by its name.
		suite.add(
			clean("step "+step.Step+": "+markNumber.ReplaceAllString(title, "[")),
			step.State,
			clean(why),
			step.DurationMs,
			output,
		)
	}
	suite.Seconds = fmt.Sprintf("%.3f", float64(suite.millis)/1000)
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name  `xml:"testsuites"`
		Suite   testSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	return []byte(xml.Header + string(data) + "\n"), err
}

var markNumber = regexp.MustCompile(`\[#\d+ `)
