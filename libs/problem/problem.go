// Package problem defines the coded errors that every tool answers with.
package problem

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"syscall"
)

// Code is the kind of a failure. Scripts branch on it, so a code keeps its meaning.
type Code string

// docs/errors.md says when each code is given.
const (
	BadRequest       Code = "BAD_REQUEST"
	UnknownTool      Code = "UNKNOWN_TOOL"
	Unauthorized     Code = "UNAUTHORIZED"
	Forbidden        Code = "FORBIDDEN"
	NoHost           Code = "NO_HOST"
	NoBrowser        Code = "NO_BROWSER"
	NoTab            Code = "NO_TAB"
	StaleRef         Code = "STALE_REF"
	NoTarget         Code = "NO_TARGET"
	Ambiguous        Code = "AMBIGUOUS"
	NotVisible       Code = "NOT_VISIBLE"
	Disabled         Code = "DISABLED"
	Covered          Code = "COVERED"
	Moving           Code = "MOVING"
	NotEditable      Code = "NOT_EDITABLE"
	NoOption         Code = "NO_OPTION"
	NoEffect         Code = "NO_EFFECT"
	TypeNoEffect     Code = "TYPE_NO_EFFECT"
	ValueMismatch    Code = "VALUE_MISMATCH"
	DialogOpen       Code = "DIALOG_OPEN"
	NoDialog         Code = "NO_DIALOG"
	NavigationFailed Code = "NAVIGATION_FAILED"
	Unmet            Code = "CONDITION_UNMET"
	ScriptError      Code = "SCRIPT_ERROR"
	TabCrashed       Code = "TAB_CRASHED"
	Timeout          Code = "TIMEOUT"
	Cancelled        Code = "CANCELLED"
	NotSupported     Code = "NOT_SUPPORTED"
	NotConfigured    Code = "NOT_CONFIGURED"
	NotFound         Code = "NOT_FOUND"
	Unreadable       Code = "UNREADABLE"
	DownloadFailed   Code = "DOWNLOAD_FAILED"
	NoLLMSurface     Code = "NO_LLM_SURFACE"
	FetchBlocked     Code = "FETCH_BLOCKED"
	OutsideFolders   Code = "OUTSIDE_FOLDERS"
	BadConfig        Code = "BAD_CONFIG"
	PageBusy         Code = "PAGE_BUSY"
	DiskFull         Code = "DISK_FULL"
	Unhealthy        Code = "UNHEALTHY"
	HumanRequired    Code = "HUMAN_REQUIRED"
	HumanInProgress  Code = "HUMAN_IN_PROGRESS"
	RecordingFailed  Code = "RECORDING_FAILED"
	RecordingOff     Code = "RECORDING_TOOLS_DISABLED"
	StepRefused      Code = "STEP_REFUSED"
	RowsFailed       Code = "ROWS_FAILED"
	ModelFailed      Code = "MODEL_FAILED"
	NotDone          Code = "NOT_DONE"
	OverBudget       Code = "OVER_BUDGET"
	Busy             Code = "BUSY"
	Pending          Code = "PENDING"
	Withheld         Code = "WITHHELD"
	NodeLost         Code = "NODE_LOST"
	Internal         Code = "INTERNAL"
)

// Error says what happened and what to try next.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	// Field names the argument or the setting that is wrong, where a form can show the error beside it.
	Field string `json:"field,omitempty"`
}

// New returns an error without a hint.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Try returns a copy of e with a hint, which says what the caller can do next.
func (e *Error) Try(format string, args ...any) *Error {
	hinted := *e
	hinted.Hint = fmt.Sprintf(format, args...)
	return &hinted
}

// About returns a copy of e that names the field which is wrong.
func (e *Error) About(field string) *Error {
	named := *e
	named.Field = field
	return &named
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// Text is the error as commands and the MCP server print it.
func (e *Error) Text() string {
	if e.Hint == "" {
		return e.Error()
	}
	return e.Error() + "\nhint: " + e.Hint
}

// From returns the coded error that err wraps. Any other error gets the code that fits it, by default Internal.
func From(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return New(Timeout, "the page did not answer in time").Try("it may be busy: try again, or close its tab")
	case errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG):
		return New(DiskFull, "there is no room to write: %v", err).
			Try("what was stored before is intact: free some space and try again")
	case errors.Is(err, context.Canceled):
		return New(Cancelled, "the call was cancelled").Try("view the page to see how far it got")
	}
	return New(Internal, "%v", err).Try("try again; host.log in GW_HOME may say more")
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool {
	coded, ok := errors.AsType[*Error](err)
	return ok && coded.Code == code
}

// ExitStatus returns a command's exit status for the code.
func (c Code) ExitStatus() int {
	switch c {
	case BadRequest, UnknownTool:
		return 2
	case NoHost, NoBrowser, Unauthorized:
		return 3
	case HumanRequired, HumanInProgress:
		return 4
	default:
		return 1
	}
}

// HTTPStatus returns the host's HTTP status for the code. A check that ran and came out negative is still a 200.
func (c Code) HTTPStatus() int {
	switch c {
	case Unmet, TypeNoEffect, NotDone:
		return http.StatusOK
	case Unauthorized:
		return http.StatusUnauthorized
	case Forbidden, OutsideFolders, RecordingOff:
		return http.StatusForbidden
	case UnknownTool:
		return http.StatusNotFound
	case HumanRequired, HumanInProgress, DialogOpen:
		return http.StatusConflict
	case ModelFailed:
		return http.StatusBadGateway
	case NoBrowser:
		return http.StatusServiceUnavailable
	case Internal:
		return http.StatusInternalServerError
	default:
		return http.StatusBadRequest
	}
}
