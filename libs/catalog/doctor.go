package catalog

import (
	"gateway/libs/problem"
)

// Finding is the outcome of one of doctor's checks. Fix is set if it has failed.
type Finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Checkup is what doctor has found.
type Checkup struct {
	Status
	Findings []Finding `json:"findings"`
	// Notes are not faults, but worth knowing.
	Notes []string `json:"notes,omitempty"`
}

// Add records a check, and reports whether it has passed.
func (c *Checkup) Add(name, detail string, failure error) bool {
	finding := Finding{Name: name, OK: failure == nil, Detail: detail}
	if failure != nil {
		finding.Detail, finding.Fix = problem.From(failure).Message, problem.From(failure).Hint
	}
	c.Findings = append(c.Findings, finding)
	return finding.OK
}

// Text implements Result.
func (c *Checkup) Text() string {
	var parts []string
	for _, finding := range c.Findings {
		if finding.OK {
			parts = append(parts, "ok    "+finding.Name+": "+finding.Detail)
		} else {
			parts = append(parts, "FAULT "+finding.Name+": "+finding.Detail, "      fix: "+finding.Fix)
		}
	}
	for _, note := range c.Notes {
		parts = append(parts, "note  "+note)
	}
	return lines(parts...)
}
