package catalog

import (
	"slices"

	"gateway/libs/problem"
)

// Result is what a tool answers. Every result embeds Status.
type Result interface {
	// Text is the form that commands and the MCP server print, without the error.
	Text() string
	Outcome() *Status
}

// Status says whether a call succeeded.
type Status struct {
	OK bool `json:"ok"`
	// Success is the same as OK. Both fields are part of the JSON that callers read.
	Success bool           `json:"success"`
	Error   *problem.Error `json:"error,omitempty"`
	// Evidence is set when a call has failed, but the result's other fields are filled in and show what happened.
	Evidence bool `json:"evidence,omitempty"`
	// UsedTab is the tab that a page tool has used.
	UsedTab string `json:"used_tab,omitempty"`
	// Notices report events in the session since its last call, and warnings about this one.
	Notices []string `json:"notices,omitempty"`
	// Pictures are the pages of a PDF whose files the reply's text names.
	Pictures []Picture `json:"pictures,omitempty"`
}

// Outcome implements Result.
func (s *Status) Outcome() *Status { return s }

// Text implements Result for a failure that has no evidence.
func (s *Status) Text() string { return "" }

// Remarks returns the lines that go to standard error: the notices, and then the error.
func (s *Status) Remarks() []string {
	var remarks []string
	for _, notice := range s.Notices {
		remarks = append(remarks, "note: "+notice)
	}
	if s.Error != nil {
		remarks = append(remarks, s.Error.Text())
	}
	return remarks
}

// Note adds the notices that the reply does not have yet.
func (s *Status) Note(notes ...string) { s.Notices = appendNew(s.Notices, notes) }

// appendNew appends the items that a list does not have yet.
func appendNew[T comparable](list, items []T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// SetError marks the call as successful if err is nil, and else as failed.
func (s *Status) SetError(err error) {
	s.OK = err == nil
	s.Success = err == nil
	if err != nil {
		s.Error = problem.From(err)
	}
}

// MessageResult is a result that consists of one sentence.
type MessageResult struct {
	Status
	Message string `json:"message"`
}

// Text implements Result.
func (s *MessageResult) Text() string { return s.Message }

// Deleted is the result of a tool that removes something stored.
type Deleted struct {
	MessageResult
	Deleted bool `json:"deleted"`
}
