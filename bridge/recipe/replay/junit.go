package replay

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

type junitReport struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Seconds  string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`

	durationMs int
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Seconds float64      `xml:"time,attr"`
	Failure *junitReason `xml:"failure"`
	Error   *junitReason `xml:"error"`
	Skipped *junitReason `xml:"skipped"`
	Output  string       `xml:"system-out,omitempty"`
}

// junitReason says why a case has not passed.
type junitReason struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

var markNumber = regexp.MustCompile(`\[#\d+ `)

// JUnit returns a JUnit XML report for CI systems. It has a test case for each row of a batch, or for each step of a
// single run. The failure is the error of the run, and redact removes secrets from the texts of steps.
func JUnit(name string, result *catalog.RecipeResult, failure error, redact func(string) string) ([]byte, error) {
	suite := junitSuite{Name: name}
	whereItStopped := func(stop *catalog.Stop) []string {
		if stop == nil || result.Trace == "" {
			return stop.Lines()
		}
		return append(stop.Lines(), result.TraceLine())
	}
	for _, row := range result.Rows {
		caseName := fmt.Sprintf("row %d: %s", row.Row, row.Label)
		suite.addCase(caseName, row.State, row.Error, row.DurationMs, append(whereItStopped(row.Stop), row.Changed...))
	}
	for _, step := range result.Steps {
		reason, output := "", step.Changed
		if step.State == catalog.Failed {
			reason, output = problem.From(failure).Text(), whereItStopped(result.Stop)
		}
		title, _, _ := strings.Cut(step.Summary, "\n")
		// CI systems follow a case from run to run by its name, so the name must not have a mark in it.
		caseName := "step " + step.Step + ": " + markNumber.ReplaceAllString(title, "[")
		suite.addCase(redact(caseName), step.State, redact(reason), step.DurationMs, output)
	}
	suite.Seconds = fmt.Sprintf("%.3f", float64(suite.durationMs)/1000)
	data, err := xml.MarshalIndent(junitReport{Suite: suite}, "", "  ")
	return []byte(xml.Header + string(data) + "\n"), err
}

func (s *junitSuite) addCase(name, state, reason string, durationMs int, output []string) {
	added := junitCase{
		Name:    name,
		Class:   s.Name,
		Seconds: float64(durationMs) / 1000,
		Output:  strings.Join(output, "\n"),
	}
	firstLine, _, _ := strings.Cut(reason, "\n")
	switch state {
	case catalog.Failed:
		added.Failure = &junitReason{Message: firstLine, Text: reason}
		s.Failures++
	case catalog.CutShort:
		added.Error = &junitReason{Message: firstLine, Text: reason}
		s.Errors++
	case catalog.Skipped, catalog.NotRun:
		added.Skipped = &junitReason{Message: state}
		s.Skipped++
	}
	s.Cases = append(s.Cases, added)
	s.Tests++
	s.durationMs += durationMs
}
