package catalog

import (
	"fmt"
	"slices"
	"strings"

	"gateway/libs/textfmt"
)

// The types of Dialog that are no JavaScript dialogs.
const (
	PrintDialog = "print"
	// PersonsPrintDialog is the browser's own print dialog, which the person has opened and only they can close.
	PersonsPrintDialog = "print-preview"
)

// Dialog is an alert, confirm, prompt, beforeunload warning or print dialog. It stops the page until it is answered.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"default,omitempty"`
}

func (d *Dialog) String() string {
	switch d.Type {
	case "beforeunload":
		return "a leave-page warning"
	case PrintDialog:
		return "the print dialog"
	case PersonsPrintDialog:
		return "the person's print dialog"
	}
	text := d.Type + " " + quotePageText(textfmt.Truncate(d.Message, 1000))
	if d.Default != "" {
		text += " with the default " + quotePageText(textfmt.Truncate(d.Default, 200))
	}
	return text
}

// Hint says how to answer the dialog.
func (d *Dialog) Hint() string {
	switch d.Type {
	case PrintDialog:
		return "answer it with handle_dialog (gw-act dialog accept to download a PDF, or gw-act dialog dismiss)"
	case PersonsPrintDialog:
		return "wait until they have closed it in the browser's window"
	}
	return "answer it with handle_dialog (gw-act dialog accept [TEXT], or gw-act dialog dismiss)"
}

// Effect describes how the page responded to an action or a navigation.
type Effect struct {
	// Changes are the lines of the view that came (+), went (-) or changed (~).
	Changes []string `json:"changes,omitempty"`
	// Earlier are lines with new marks that appeared after the caller's last view, but before the action.
	Earlier []string `json:"earlier,omitempty"`
	// Unchanged is set when the view was compared and nothing at all followed.
	Unchanged bool `json:"unchanged,omitempty"`
	// View is given instead of Changes when there is a new page.
	View *ViewPart `json:"view,omitempty"`
	// Brief is printed in place of View or Changes, if it is set. It leaves out what is no news to the caller.
	Brief  *string `json:"brief,omitempty"`
	Dialog *Dialog `json:"dialog,omitempty"`
	// Prompts are the browser's own prompts that have opened.
	Prompts        Prompts  `json:"prompts,omitempty"`
	NewTabs        []Tab    `json:"new_tabs,omitempty"`
	Downloads      []string `json:"downloads,omitempty"`
	PageErrors     []string `json:"page_errors,omitempty"`
	FailedRequests []string `json:"failed_requests,omitempty"`
	// Repeated are those of the page errors and failed requests that an earlier reply has listed. They are printed as a
	// count, unless they are all that the page has answered.
	Repeated []string `json:"repeated,omitempty"`
	// Pending lists the activity, such as requests, that had not finished when settling stopped waiting.
	Pending []string `json:"pending,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Gate is set if a CAPTCHA or an age check has appeared without a navigation.
	Gate *Gate `json:"gate,omitempty"`
	MissedMessages
}

// Events writes every field except the view and its changes, such as dialogs, new tabs, errors and missed messages.
func (e *Effect) Events() string {
	parts := append([]string{e.Gate.Line()}, e.Notes...)
	if e.Dialog != nil {
		parts = append(parts, fmt.Sprintf("dialog open: %s; %s", e.Dialog, e.Dialog.Hint()))
	}
	parts = append(parts, e.Prompts.Lines())
	for _, tab := range e.NewTabs {
		parts = append(parts, "new tab: "+tab.String())
	}
	add := func(label string, items []string) {
		for _, item := range items {
			parts = append(parts, label+": "+textfmt.EscapeMarks(item))
		}
	}
	add("download", e.Downloads)
	addNew := func(label string, items []string) {
		hasChanged := e.View != nil || len(e.Changes) > 0
		isRepeated := func(item string) bool { return hasChanged && slices.Contains(e.Repeated, item) }
		fresh := slices.DeleteFunc(slices.Clone(items), isRepeated)
		add(label, e.withOtherHostsJoined(fresh))
		if repeated := len(items) - len(fresh); repeated > 0 {
			parts = append(parts, fmt.Sprintf("%s: %d as before", label, repeated))
		}
	}
	addNew("page error", e.PageErrors)
	addNew("failed request", e.FailedRequests)
	add("still pending", withRestCounted(e.Pending, maxPendingPrinted, ""))
	return lines(append(parts, e.MessageLines())...)
}

// maxPendingPrinted is how many pieces of unfinished work are named.
const maxPendingPrinted = 3

// withRestCounted returns the first items of a list. The last of those says how many more there are.
func withRestCounted(items []string, count int, which string) []string {
	if len(items) <= count {
		return items
	}
	kept := slices.Clone(items[:count])
	kept[count-1] += fmt.Sprintf(", and %d more%s", len(items)-count, which)
	return kept
}

// withOtherHostsJoined gives the failed reads of a new page from other hosts as one item. They are mostly fonts,
// advertisements and trackers.
func (e *Effect) withOtherHostsJoined(failures []string) []string {
	if e.View == nil {
		return failures
	}
	var own, others []string
	for _, failure := range failures {
		address, isRead := strings.CutPrefix(failure, "GET ")
		if isRead && hostOf(address) != hostOf(e.View.URL) {
			others = append(others, failure)
		} else {
			own = append(own, failure)
		}
	}
	return append(own, withRestCounted(others, 1, " from other hosts")...)
}

// hostOf returns the host and port of the URL with which a text begins.
func hostOf(text string) string {
	_, rest, _ := strings.Cut(text, "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}

// Text writes the events, followed by the new view or the changes.
func (e *Effect) Text() string {
	changes := strings.Join(e.Changes, "\n")
	switch {
	case e.Brief != nil:
		changes = *e.Brief
	case e.View != nil:
		return lines(e.Events(), e.View.Printed())
	case e.Unchanged:
		changes = "nothing changed"
	}
	if len(e.Earlier) > 0 {
		return lines(e.Events(), changes, "came before this action:", strings.Join(e.Earlier, "\n"))
	}
	return lines(e.Events(), changes)
}

// Unprinted returns the changed lines if Text prints Brief in their place. The JSON form still gives them to a caller.
func (e *Effect) Unprinted() string {
	if e.Brief == nil {
		return ""
	}
	return strings.Join(e.Changes, "\n")
}
